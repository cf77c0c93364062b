#include "verbose.hpp"

#include "../logs/fields.hpp"

#include <wavemeter/core/numbers.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace onednn {
namespace {

using field_list = std::span<const std::string_view>;

/// Drops the version, the timestamp and the component, each of which only some versions print.
field_list from_operation(field_list fields, bool& is_graph) {
  const auto drop_if = [&](auto matches) {
    if (fields.size() > 1 && matches(fields.front())) fields = fields.subspan(1);
  };
  drop_if([](std::string_view first) {
    return first.starts_with('v') && wavemeter::parse_count(first.substr(1));
  });
  // With a decimal comma, the timestamp is two fields.
  for (int part = 0; part < 2; ++part)
    drop_if([](std::string_view first) { return !first.empty() && logs::is_digit(first.front()); });
  is_graph = fields.front() == "graph";
  drop_if([&](std::string_view first) {
    return is_graph || first == "primitive" || first == "common" || first == "ukernel";
  });
  return fields;
}

bool is_operation(std::string_view word) {
  const auto is_part = [](char c) { return c == ':' || logs::is_letter(c); };
  return !word.empty() && word.size() < 40 && std::all_of(word.begin(), word.end(), is_part);
}

bool is_timed(std::string_view operation) {
  if (operation.ends_with(":check") || operation.ends_with(":dispatch")) return false;
  return operation == "exec" || operation.starts_with("create") || operation.starts_with("compile");
}

std::optional<double> read_time(std::string_view field) {
  // Anything longer is a timestamp that was run into the line.
  constexpr double a_week = 7 * 24 * 3600e3;
  const auto ms = wavemeter::parse_number(field);
  return ms && *ms >= 0 && *ms < a_week ? ms : std::nullopt;
}

bool has_engine(field_list fields) {
  return fields.front().starts_with("cpu") || fields.front().starts_with("gpu");
}

/// 1.0 lacks the attributes, and 0.x the engine too.
std::size_t usual_field_count(field_list fields, bool is_mkldnn) {
  if (!is_mkldnn) return 9;
  return has_engine(fields) ? 8 : 7;
}

bool ends_in_two_numbers(field_list fields) {
  return fields.size() > 1 && wavemeter::parse_number(fields.back()) &&
         wavemeter::parse_number(fields[fields.size() - 2]);
}

/// Reads the time of a line that has `extra` fields too many, and returns the fields with the time as one.
field_list take_time(field_list fields, std::size_t extra, event& line) {
  line.ms = read_time(fields.back());
  if (extra == 0 || !line.ms) return fields;
  line.extra = surplus::before_time;
  if (!ends_in_two_numbers(fields)) return fields;
  line.ms =
      extra == 1 ? read_time(fmt::format("{}.{}", fields[fields.size() - 2], fields.back())) : std::nullopt;
  line.extra = line.ms ? surplus::decimal_comma : surplus::unclear_time;
  return fields.first(fields.size() - 1);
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

std::size_t verbose_parser::fields_expected(field_list fields, bool is_mkldnn) const {
  // MKL-DNN prints no template, so one in the log is another library's.
  return header_.fields != 0 && !is_mkldnn ? header_.fields : usual_field_count(fields, is_mkldnn);
}

std::optional<verbose_parser::layout> verbose_parser::layout_of(field_list fields, bool is_mkldnn) const {
  if (fields.size() == header_.fields) return header_;
  // The count matters: a line that is cut after a problem such as "16" also ends in a number.
  if (fields.size() < usual_field_count(fields, is_mkldnn)) return std::nullopt;
  const std::size_t kind = is_mkldnn && !has_engine(fields) ? 0 : 1;
  return layout{fields.size(), kind, kind + 1, kind + 2, fields.size() - 2};
}

[[gnu::flatten]] std::optional<event> verbose_parser::parse(const logs::record& found) {
  fields_.clear();
  logs::for_each_record_field(logs::without_blanks(found.text), ',', [this](std::string_view field) {
    fields_.emplace_back(field.data(), field.size());
  });
  event line;
  field_list fields = from_operation(fields_, line.is_graph);
  // Under its own marker, the graph API printed no component.
  line.is_graph = line.is_graph || found.marker.starts_with("onednn_graph");
  line.operation = fields.front();
  fields = fields.subspan(1);
  if (fields.empty() || !is_operation(line.operation)) return std::nullopt;

  const bool is_header =
      fields.front().starts_with("template:") || fields.front().starts_with("prim_template:");
  if (is_header && !line.is_graph) read_header(fields);
  if (!is_timed(line.operation)) return line;
  const bool is_mkldnn = found.marker.starts_with("mkldnn");
  // A graph line's columns can disagree with its template, but no number stands before its time.
  const std::size_t expected = line.is_graph ? fields.size() - (ends_in_two_numbers(fields) ? 1 : 0)
                                             : std::min(fields.size(), fields_expected(fields, is_mkldnn));
  fields = take_time(fields, fields.size() - expected, line);
  if (line.operation != "exec" || line.extra == surplus::unclear_time) return line;
  if (!line.ms) return std::nullopt;

  if (line.is_graph) {
    // The columns after the engine, the partition's id and its kind vary.
    if (fields.size() < 4) return std::nullopt;
    line.kind = fields[2];
    return line;
  }
  const auto places = layout_of(fields, is_mkldnn);
  if (!places) return std::nullopt;
  line.kind = fields[places->kind];
  line.implementation = fields[places->implementation];
  line.propagation = fields[places->propagation];
  line.problem = fields[places->problem];
  return line;
}

}  // namespace onednn
