#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/text_table.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

namespace wavemeter::detail {

/// A signature without its result and its parameters. A kernel's result is always void.
inline std::string_view without_signature(std::string_view name) {
  if (name.starts_with("void ")) name.remove_prefix(5);
  if (!name.ends_with(')')) return name;
  int depth = 0;
  for (std::size_t at = name.size(); at-- > 1;) {
    depth += (name[at] == ')' ? 1 : 0) - (name[at] == '(' ? 1 : 0);
    if (depth == 0) return name.substr(0, at);
  }
  return name;
}

/// The standard library leaves a name mangled if it is over 1,024 characters, or uses a newer mangling. Its
/// scopes and its own name can still be read from the start; the rest stands in for the template's arguments.
inline std::string with_readable_start(std::string_view name) {
  if (!name.starts_with("_Z")) return std::string{name};
  std::string_view rest = name.substr(name.starts_with("_ZN") ? 3 : 2);
  std::vector<std::string> parts;
  while (!rest.empty()) {
    const std::size_t digits = rest.find_first_not_of("0123456789");
    const auto length = parse_count(rest.substr(0, digits));
    if (!length || digits == std::string_view::npos || *length > rest.size() - digits) break;
    parts.emplace_back(rest.substr(digits, *length));
    rest.remove_prefix(digits + *length);
  }
  return parts.empty() ? std::string{name} : concat(join(parts, "::"), '<', rest, '>');
}

WAVEMETER_INLINE std::string shortened_kernel_name(std::string_view whole, unsigned level) {
  if (level >= full_kernel_name) return std::string{whole};
  const std::string name = with_readable_start(whole);
  std::string out;
  unsigned depth = 0;
  for (const char c : replace_all(level <= 1 ? without_signature(name) : std::string_view{name},
                                  "(anonymous namespace)::", "")) {
    const bool opens = c == '<' || c == '(';
    const bool closes = depth > 0 && (c == '>' || c == ')');
    if (closes) --depth;
    const bool kept = depth < level && (level > 1 || (!opens && !closes));
    if (kept) out += c;
    if (opens && ++depth == level && kept) out += "…";
  }
  return out.empty() ? name : out;
}

/// Instances of one template often differ only at the end.
inline std::string cut_in_the_middle(std::string_view name, std::size_t width) {
  if (display_width(name) <= width) return std::string{name};
  std::size_t tail = name.size() - width / 4;
  while (tail < name.size() && !first_character(name.substr(tail)).valid) ++tail;
  return cut_to(name, width - width / 4).append(name.substr(tail));
}

WAVEMETER_INLINE std::vector<std::string> fitting_kernel_names(std::span<const std::string_view> names,
                                                               std::size_t width) {
  const auto each_as = [&](auto form) {
    std::vector<std::string> shown;
    shown.reserve(names.size());
    for (const std::string_view name : names) shown.push_back(terminal_safe(form(name)));
    return shown;
  };
  const auto fit = [&](const std::vector<std::string>& shown) {
    return std::ranges::all_of(shown, [&](const std::string& name) { return display_width(name) <= width; });
  };
  const auto distinct = [](const std::vector<std::string>& shown) {
    return std::set<std::string_view>(shown.begin(), shown.end()).size();
  };
  if (auto whole = each_as([](std::string_view name) { return name; }); fit(whole)) return whole;
  auto shown = each_as(
      [](std::string_view name) { return std::string{without_signature(with_readable_start(name))}; });
  if (fit(shown)) return shown;
  auto bare = each_as([](std::string_view name) { return shortened_kernel_name(name, 1); });
  if (fit(bare) && distinct(bare) == distinct(shown)) return bare;
  for (std::string& name : shown) name = cut_in_the_middle(name, width);
  return shown;
}

WAVEMETER_INLINE std::string compact_number(double value) {
  constexpr std::array<std::string_view, 6> prefixes{"", "k", "M", "G", "T", "P"};
  std::size_t prefix = 0;
  for (; std::abs(value) >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
  std::array<char, 32> text{};
  char* const end =
      std::to_chars(text.data(), text.data() + text.size(), value + 0.0, std::chars_format::general, 3).ptr;
  return std::string{text.data(), end}.append(prefixes.at(prefix));
}

WAVEMETER_INLINE std::string run_summary(const report& found) {
  const system_info& system = found.system;
  const bool has_both = !system.gpu_model.empty() && !system.gpu_arch.empty();
  const std::string gpu =
      has_both ? concat(system.gpu_model, " (", system.gpu_arch, ')') : system.gpu_model + system.gpu_arch;
  const std::string launches = counted(found.dispatches, "dispatch", "dispatches");
  return concat(gpu, gpu.empty() ? "" : ", ", launches,
                found.kernels == 0 ? "" : " of " + counted(found.kernels, "kernel", "kernels"));
}

WAVEMETER_INLINE std::string run_label(std::size_t run) {
  return run == 0 ? "Baseline" : concat("Run ", run + 1);
}

WAVEMETER_INLINE std::string group_label(const report_group& group) {
  if (const auto& launch = group.launch; launch && !launch->dispatch) {
    return concat('#', launch->kernel.value, ' ', launch->grid_size ? exact_number(*launch->grid_size) : "?",
                  launch->workgroup_size ? '/' + exact_number(*launch->workgroup_size) : "");
  }
  return group.kernel ? concat('#', group.kernel->value) : group.name;
}

WAVEMETER_INLINE std::vector<std::string> short_group_labels(const report& found) {
  std::vector<std::string> labels;
  labels.reserve(found.groups.size());
  for (const report_group& group : found.groups)
    labels.push_back(found.by == grouping::operator_path ? concat('@', labels.size()) : group_label(group));
  return labels;
}

WAVEMETER_INLINE std::vector<std::string> note_lines(
    std::span<const std::pair<std::string_view, std::string_view>> notes) {
  std::map<std::string_view, std::vector<std::string_view>> names_by_note;
  for (const auto& [name, note] : notes) {
    if (!note.empty()) names_by_note[note].push_back(name);
  }
  std::vector<std::string> lines;
  lines.reserve(names_by_note.size());
  for (const auto& [note, names] : names_by_note)
    lines.push_back(fmt::format("Note on {}: {}", fmt::join(names, ", "), note));
  return lines;
}

WAVEMETER_INLINE void launch_span::add(const result& value) {
  const auto launches = value.launches();
  if (!launches) return;
  least_ = most_ == 0 ? *launches : std::min(least_, *launches);
  most_ = std::max(most_, *launches);
}

WAVEMETER_INLINE void launch_span::append_to(std::vector<std::string>& lines) const {
  if (most_ == 0) return;
  lines.push_back(fmt::format("Multiplexed values rest on {}{} each.",
                              least_ == most_ ? "" : fmt::format("{} to ", least_),
                              counted(most_, "launch", "launches")));
}

}  // namespace wavemeter::detail
