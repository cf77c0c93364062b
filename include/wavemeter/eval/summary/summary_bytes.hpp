#pragma once

#include <wavemeter/eval/compile/output_units.hpp>
#include <wavemeter/eval/summary/stored_graph.hpp>
#include <wavemeter/eval/summary/summary_data.hpp>
#include <wavemeter/eval/summary/words.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace wavemeter::detail {

// A serialized summary:
//
//   the tag, the format, whether there is more; if so a description and the kernels; a checksum
//   description in format 1: the shape
//   description in formats 2 and 3, which differ within the outline: the request, the graph, its goals, the
//   layout, the outline of a report,
//     the number of outputs per kernel, the warnings of the profiles, their measured ceilings
//   kernel: name, dispatches, each series (its moments, then its kept values), each column's flag, kept rows

inline constexpr std::string_view summary_tag = "wmsummry";
inline constexpr std::uint64_t summary_format = 3;
/// Between the note of an output and its unit, if it has one.
inline constexpr char unit_mark = '\0';

inline std::uint64_t checksum_of(std::string_view bytes) {
  stable_hash hash;
  hash.add(bytes);
  return hash.value();
}

inline void write_kernel(const kernel_summary& kernel, word_writer& out) {
  const stage_summary& gathered = kernel.first_stage;
  out.text(kernel.name);
  out.word(gathered.dispatches);
  for (std::size_t i = 0; i < gathered.series.size(); ++i) {
    const moments& m = gathered.series[i];
    for (const double value : {m.count, m.sum, m.min, m.max, m.spread}) out.real(value);
    out.reals(gathered.kept[i]);
  }
  for (const std::uint8_t seen : gathered.column_seen) out.word(seen);
  out.reals(kernel.rows);
}

inline kernel_summary read_kernel(word_reader& in, const summary_shape& shape) {
  kernel_summary kernel{in.text(), stage_summary{shape.series, shape.columns}};
  stage_summary& gathered = kernel.first_stage;
  gathered.dispatches = in.word();
  for (std::size_t i = 0; i < gathered.series.size(); ++i) {
    moments& m = gathered.series[i];
    for (double* value : {&m.count, &m.sum, &m.min, &m.max, &m.spread}) *value = in.real();
    gathered.kept[i] = in.reals();
    word_reader::require(std::ranges::none_of(gathered.kept[i], is_missing));
  }
  for (std::uint8_t& seen : gathered.column_seen)
    seen = static_cast<std::uint8_t>(in.word() & (column_has_value | column_is_partial));
  kernel.rows = in.reals();
  const std::uint64_t width = shape.kept_width;
  word_reader::require(width == 0 ? kernel.rows.empty()
                                  : kernel.rows.size() % width == 0 &&
                                        kernel.rows.size() / width <= gathered.dispatches);
  return kernel;
}

inline void write_recording(const recording& plan, word_writer& out) {
  out.text(plan.request.arch);
  out.word(plan.request.asked);
  out.word(plan.request.edition);
  out.list(plan.request.specs, [&](const auto& spec) {
    out.text(spec.first);
    out.real(spec.second);
  });
  write_graph(plan.code.nodes(), out);
  out.list(plan.code.outputs(), [&](const program_output& output) {
    out.word(output.value);
    const remark said = output.note ? *output.note : remark{};
    out.text(said.unit.empty() ? said.text : concat(said.text, unit_mark, said.unit));
  });
  out.list(plan.code.doubts(), [&](const doubt_check& doubt) {
    out.word(doubt.holds);
    out.word(doubt.shown);
    out.text(doubt.counter);
    out.text(doubt.text);
  });
  out.texts(plan.code.warnings());
  out.list(plan.series(), [&](const series_plan& series) {
    out.word(series.source);
    for (const bool has : {series.needs_extremes, series.needs_deviation, !series.fractions.empty()})
      out.choice(has);
  });
  out.texts(plan.column_names(plan.shape.columns));
  out.texts(plan.column_names(plan.shape.kept_width));
  out.text(plan.outline);
  out.word(plan.kernel_outputs);
}

inline program_goals read_goals(word_reader& in, graph_reader& stored) {
  const auto scalar = [&] {
    const node_id id = stored.id();
    word_reader::require(!stored.nodes[id].per_dispatch);
    return id;
  };
  const auto note = [&] {
    const std::string text = in.text();
    const std::size_t mark = std::min(text.rfind(unit_mark), text.size());
    return note_and_unit(mark == 0 ? nullptr : make_remark(missing_cause::none, text.substr(0, mark)),
                         text.substr(std::min(mark + 1, text.size())));
  };
  return {.outputs = in.list([&] { return program_output{scalar(), note()}; }),
          .doubts = in.list([&] { return doubt_check{scalar(), scalar(), in.text(), in.text()}; }),
          .warnings = in.texts()};
}

/// The stored layout is matched with the program's own, which a later release may schedule differently.
inline summary_data read_format_2(word_reader& in) {
  summary_request request{in.text(), in.word(), in.word()};
  for (auto& spec : in.list([&] { return std::pair<std::string, double>{in.text(), in.real()}; }))
    request.specs.insert(std::move(spec));
  graph_reader stored{in};
  program_goals goals = read_goals(in, stored);
  const std::vector<series_plan> series = in.list([&] {
    return series_plan{stored.id(), in.word() != 0, in.word() != 0, std::vector<double>(in.index_below(2))};
  });
  summary_layout layout{stored.nodes, series, in.texts(), in.texts()};
  const summary_shape shape{0, series.size(), layout.columns.size(), layout.row_columns.size()};

  const auto plan = std::make_shared<recording>(program{std::move(stored.nodes), std::move(goals)},
                                                std::move(request), in.text());
  plan->kernel_outputs = in.index_below(plan->code.outputs().size() + 1);
  plan->was_stored = true;
  // Each kernel's bytes then bound the memory that it takes.
  word_reader::require(plan->shape.series <= 2 * shape.series && plan->shape.columns <= 2 * shape.columns);
  const summary_converter converted{std::move(layout), summary_layout{*plan}};
  summary_data data{plan};
  for (std::string& warning : in.texts()) data.warnings.insert(std::move(warning));
  data.ceilings.read(in);
  for (std::uint64_t left = in.word(); left > 0; --left) data.add(converted(read_kernel(in, shape)));
  return data;
}

inline summary_data read_format_1(word_reader& in) {
  const summary_shape shape{in.word(), in.word(), in.word(), in.word()};
  // A summary without kernels has nothing else to bound its sizes.
  constexpr std::uint64_t most = std::uint64_t{1} << 21U;
  word_reader::require(shape.series <= most && shape.columns <= most);
  summary_data data{shape};
  for (std::uint64_t left = in.word(); left > 0; --left) data.add(read_kernel(in, shape));
  return data;
}

/// `data` may be null. One that came from format 1 has no formulas to write, so it stays in that format.
inline std::string summary_to_bytes(const summary_data* data) {
  word_writer out{std::string{summary_tag}};
  out.word(data == nullptr || data->has_plan() ? summary_format : 1);
  out.choice(data != nullptr);
  if (data != nullptr) {
    const summary_shape& shape = data->shape();
    if (data->has_plan()) {
      write_recording(data->plan(), out);
      out.list(data->warnings, [&](const std::string& warning) { out.text(warning); });
      data->ceilings.write(out);
    } else {
      for (const std::uint64_t value : {shape.fingerprint, shape.series, shape.columns, shape.kept_width})
        out.word(value);
    }
    out.list(data->kernels, [&](const kernel_summary& kernel) { write_kernel(kernel, out); });
  }
  out.word(checksum_of(out.bytes));
  return std::move(out.bytes);
}

inline std::optional<summary_data> summary_from_bytes(std::string_view bytes) {
  if (!bytes.starts_with(summary_tag)) throw error{"the bytes are not a wavemeter summary"};
  word_reader in{bytes.substr(summary_tag.size())};
  const std::uint64_t format = in.word();
  if (format == 0 || format > summary_format) {
    throw error{concat("the summary is in format ", format, ", and this wavemeter reads up to format ",
                       summary_format)};
  }
  const std::size_t end = bytes.size() - word_bytes;
  word_reader::require(word_reader{bytes.substr(end)}.word() == checksum_of(bytes.substr(0, end)));
  if (in.word() == 0) return std::nullopt;
  summary_data data = format == 1 ? read_format_1(in) : read_format_2(in);
  word_reader::require(in.words_left() == 1);
  return data;
}

}  // namespace wavemeter::detail
