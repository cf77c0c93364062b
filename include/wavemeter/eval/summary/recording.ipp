#pragma once

#include <wavemeter/eval/compile/program_builder.hpp>
#include <wavemeter/eval/summary/recording.hpp>
#include <wavemeter/eval/summary/stored_graph.hpp>

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

namespace wavemeter::detail {

/// By node: a hash of what it computes, which does not depend on how a table numbers its columns.
inline std::vector<std::uint64_t> node_hashes(const graph& nodes) {
  std::vector<std::uint64_t> hashes(nodes.size());
  for (node_id id = 0; id < nodes.size(); ++id) {
    const node& n = nodes[id];
    stable_hash hash;
    hash.add(stored_code(n.code));
    hash.add(std::bit_cast<std::uint64_t>(n.number));
    if (n.code == op::name) hash.add(folded_name(nodes.column_name(n)));
    for (const node_id operand : n.inputs()) hash.add(hashes[operand]);
    hashes[id] = hash.value();
  }
  return hashes;
}

/// Summaries of format 1 are recognised by it, so it must never change.
inline std::uint64_t fingerprint_of(const program& code, std::string_view arch) {
  const std::vector<std::uint64_t> hashes = node_hashes(code.nodes());
  stable_hash hash;
  hash.add(arch);
  for (const program_output& output : code.outputs()) hash.add(hashes[output.value]);
  for (const stage& plan : code.stages()) {
    for (const series_plan& series : plan.series) hash.add(hashes[series.source]);
    for (const column_id column : plan.columns) {
      hash.add(folded_name(code.nodes().column_name(column)));
    }
  }
  return hash.value();
}

WAVEMETER_INLINE bool summary_request::differs_only_in_edition(const summary_request& other) const {
  const auto agrees = [&](const auto& spec) {
    const auto found = other.specs.find(spec.first);
    return found == other.specs.end() || found->second == spec.second;
  };
  return edition != other.edition && arch == other.arch && asked == other.asked &&
         std::all_of(specs.begin(), specs.end(), agrees);
}

WAVEMETER_INLINE recording::recording(program compiled, summary_request made_for, std::string report_outline)
    : code{std::move(compiled)}, request{std::move(made_for)}, outline{std::move(report_outline)} {
  const auto stages = code.stages();
  std::unordered_map<column_id, std::uint32_t> place_of;
  for (const stage& pass : stages) {
    std::vector<std::uint32_t>& of_stage = places.emplace_back();
    for (const column_id column : pass.columns) {
      const auto [place, is_new] = place_of.try_emplace(column, static_cast<std::uint32_t>(columns.size()));
      of_stage.push_back(place->second);
      if (is_new) columns.push_back(column);
    }
  }
  shape = {.fingerprint = fingerprint_of(code, request.arch),
           .series = stages.empty() ? 0 : stages.front().series.size(),
           .columns = stages.empty() ? 0 : stages.front().columns.size(),
           .kept_width = stages.size() > 1 ? columns.size() : 0};
}

WAVEMETER_INLINE std::span<const series_plan> recording::series() const {
  return code.stages().empty() ? std::span<const series_plan>{} : code.stages().front().series;
}

WAVEMETER_INLINE std::vector<std::string> recording::column_names(std::size_t count) const {
  std::vector<std::string> names;
  for (const column_id column : std::span{columns}.first(count))
    names.emplace_back(code.nodes().column_name(column));
  return names;
}

inline summary_request request_of(const compile_context& names, const catalog_lineage& lineage,
                                  stable_hash asked) {
  asked.add(name_of(names.per));
  asked.add(name_of(names.average));
  for (const auto& file : lineage.added_files) asked.add(file->text);
  stable_hash edition;
  edition.add(WAVEMETER_VERSION);
  edition.add(lineage.edition);
  summary_request request{std::string{names.schema != nullptr ? names.schema->name : ""}, asked.value(),
                          edition.value()};
  for (const spec_field& field : spec_fields) {
    if (const auto value = names.system->*field.member) request.specs.emplace(field.name, *value);
  }
  return request;
}

WAVEMETER_INLINE std::shared_ptr<const recording> make_recording(program compiled,
                                                                 const compile_context& names,
                                                                 stable_hash asked, program_maker again,
                                                                 std::string outline,
                                                                 std::size_t kernel_outputs) {
  const catalog_lineage lineage = names.keys != nullptr ? names.keys->lineage : catalog_lineage{};
  auto made =
      std::make_shared<recording>(std::move(compiled), request_of(names, lineage, asked), std::move(outline));
  made->kernel_outputs = kernel_outputs;
  if (lineage.first_release == nullptr) return made;
  const auto columns = names.columns->columns();
  // Copies, since a summary outlives what it was made from.
  made->as_first_released = [lineage, again = std::move(again), arch = made->request.arch,
                             system = *names.system,
                             columns = std::vector<column_info>{columns.begin(), columns.end()},
                             per = names.per, average = names.average] {
    const first_release_names released = lineage.first_release(lineage, arch);
    const column_index index{columns};
    return again({&index, &system, released.schema, released.keys.get(), per, average});
  };
  return made;
}

WAVEMETER_INLINE std::shared_ptr<const recording> compile_recording(std::span<const any_formula> formulas,
                                                                    const compile_context& names) {
  stable_hash asked;
  for (const any_formula& formula : formulas) {
    for (const instruction& at : code_of(formula).code) {
      asked.add(stored_code(at.code));
      asked.add(std::bit_cast<std::uint64_t>(at.number));
      asked.add(subscripted(at.name, at.subscript));
    }
  }
  return make_recording(with_formulas(formulas, names).finish(), names, asked,
                        [kept = std::vector<any_formula>{formulas.begin(), formulas.end()}](
                            const compile_context& then) { return with_formulas(kept, then).finish(); });
}

}  // namespace wavemeter::detail
