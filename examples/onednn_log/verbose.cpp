#include "verbose.hpp"

#include <wavemeter/core/text.hpp>

#include <algorithm>

namespace onednn {
namespace {

namespace text = wavemeter::detail;
using field_list = std::span<const std::string_view>;

void split_fields(std::string_view line, std::vector<std::string_view>& out) {
  out.clear();
  for (auto comma = line.find(','); comma != std::string_view::npos; comma = line.find(',')) {
    out.push_back(line.substr(0, comma));
    line.remove_prefix(comma + 1);
  }
  out.push_back(line);
}

/// Drops the version, the timestamp and the component, each of which only some versions print.
field_list from_operation(field_list fields, bool& is_graph) {
  const auto drop_if = [&](auto matches) {
    if (fields.size() > 1 && matches(fields.front())) fields = fields.subspan(1);
  };
  drop_if(
      [](std::string_view first) { return first.starts_with('v') && text::parse_count(first.substr(1)); });
  drop_if([](std::string_view first) { return !first.empty() && text::is_digit(first.front()); });
  is_graph = fields.front() == "graph";
  drop_if([&](std::string_view first) {
    return is_graph || first == "primitive" || first == "common" || first == "ukernel";
  });
  return fields;
}

bool is_operation(std::string_view word) {
  const auto is_part = [](char c) { return c == ':' || text::is_name_start(c); };
  return !word.empty() && word.size() < 40 && std::all_of(word.begin(), word.end(), is_part);
}

bool is_timed(std::string_view operation) {
  if (operation.ends_with(":check") || operation.ends_with(":dispatch")) return false;
  return operation == "exec" || operation.starts_with("create") || operation.starts_with("compile");
}

std::optional<double> read_time(std::string_view field) {
  // Anything longer is a timestamp that was run into the line.
  constexpr double a_week = 7 * 24 * 3600e3;
  const auto ms = text::parse_number(field);
  return ms && *ms >= 0 && *ms < a_week ? ms : std::nullopt;
}

}  // namespace

void verbose_parser::read_header(field_list names) {
  // A leading `timestamp` stands before the operation, and so moves nothing.
  if (names.front().ends_with(":timestamp")) names = names.subspan(1);
  if (names.empty()) return;
  names = names.subspan(1);
  const auto place = [&](std::string_view name) {
    return static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
  };
  const layout named{names.size(), place("primitive"), place("implementation"), place("prop_kind"),
                     place("problem_desc")};
  const bool has_all =
      std::max({named.kind, named.implementation, named.propagation, named.problem}) < named.fields;
  if (has_all && names.back() == "exec_time") header_ = named;
}

std::optional<verbose_parser::layout> verbose_parser::layout_of(field_list fields, bool is_mkldnn) const {
  if (fields.size() == header_.fields) return header_;
  // 1.0 lacks the attributes, and 0.x the engine too. The count matters: a line that is cut after a
  // problem such as "16" also ends in a number.
  const std::size_t engine = fields.front().starts_with("cpu") || fields.front().starts_with("gpu") ? 1 : 0;
  if (fields.size() < (is_mkldnn ? 7 + engine : 9)) return std::nullopt;
  const std::size_t kind = is_mkldnn ? engine : 1;
  return layout{fields.size(), kind, kind + 1, kind + 2, fields.size() - 2};
}

std::optional<event> verbose_parser::parse(const logs::record& found) {
  split_fields(text::trim(found.text), fields_);
  event line;
  field_list fields = from_operation(fields_, line.is_graph);
  line.operation = fields.front();
  fields = fields.subspan(1);
  if (fields.empty() || !is_operation(line.operation)) return std::nullopt;

  const bool is_header =
      fields.front().starts_with("template:") || fields.front().starts_with("prim_template:");
  if (is_header && !line.is_graph) read_header(fields);
  if (!is_timed(line.operation)) return line;
  line.ms = read_time(fields.back());
  if (line.operation != "exec") return line;
  if (!line.ms) return std::nullopt;

  if (line.is_graph) {
    // The columns after the engine, the partition's id and its kind vary.
    if (fields.size() < 4) return std::nullopt;
    line.kind = fields[2];
    return line;
  }
  const auto places = layout_of(fields, found.marker.starts_with("mkldnn"));
  if (!places) return std::nullopt;
  line.kind = fields[places->kind];
  line.implementation = fields[places->implementation];
  line.propagation = fields[places->propagation];
  line.problem = fields[places->problem];
  return line;
}

}  // namespace onednn
