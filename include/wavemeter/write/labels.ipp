#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/labels.hpp>
#include <wavemeter/write/text_table.hpp>

#include <array>
#include <charconv>
#include <cmath>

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

WAVEMETER_INLINE std::string shortened_kernel_name(std::string_view name, unsigned level) {
  if (level >= full_kernel_name) return std::string{name};
  std::string out;
  unsigned depth = 0;
  for (const char c :
       replace_all(level <= 1 ? without_signature(name) : name, "(anonymous namespace)::", "")) {
    const bool opens = c == '<' || c == '(';
    const bool closes = depth > 0 && (c == '>' || c == ')');
    if (closes) --depth;
    const bool kept = depth < level && (level > 1 || (!opens && !closes));
    if (kept) out += c;
    if (opens && ++depth == level && kept) out += "…";
  }
  return out.empty() ? std::string{name} : out;
}

WAVEMETER_INLINE std::string fitting_kernel_name(std::string_view name, std::size_t width) {
  std::string whole = terminal_safe(name);
  if (display_width(whole) <= width) return whole;
  const std::string_view bare = without_signature(whole);
  if (display_width(bare) <= width) return std::string{bare};
  // Instances of one template often differ only at the end.
  std::size_t tail = bare.size() - width / 4;
  while (tail < bare.size() && !first_character(bare.substr(tail)).valid) ++tail;
  return cut_to(bare, width - width / 4).append(bare.substr(tail));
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

WAVEMETER_INLINE std::string group_label(const report_group& group) {
  return group.kernel ? concat('#', group.kernel->value) : group.name;
}

}  // namespace wavemeter::detail
