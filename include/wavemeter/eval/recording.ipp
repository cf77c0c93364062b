#pragma once

#include <wavemeter/eval/recording.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace wavemeter::detail {

/// By node: a hash of what it computes, which does not depend on how a table numbers its columns.
inline std::vector<std::uint64_t> node_hashes(const graph& nodes) {
  std::vector<std::uint64_t> hashes(nodes.size());
  for (node_id id = 0; id < nodes.size(); ++id) {
    const node& n = nodes[id];
    stable_hash hash;
    hash.add(static_cast<std::uint64_t>(n.code));
    hash.add(std::bit_cast<std::uint64_t>(n.number));
    if (n.code == op::name) hash.add(folded_name(nodes.column_name(n)));
    for (const node_id operand : n.inputs()) hash.add(hashes[operand]);
    hashes[id] = hash.value();
  }
  return hashes;
}

inline std::uint64_t fingerprint_of(const program& code, const schema_info* schema) {
  const std::vector<std::uint64_t> hashes = node_hashes(code.nodes());
  stable_hash hash;
  if (schema != nullptr) hash.add(schema->name);
  for (const node_id output : code.outputs()) hash.add(hashes[output]);
  for (const stage& plan : code.stages()) {
    for (const series_plan& series : plan.series) hash.add(hashes[series.source]);
    for (const column_id column : plan.columns) {
      hash.add(folded_name(code.nodes().column_name({.code = op::name, .operands = {column}})));
    }
  }
  return hash.value();
}

WAVEMETER_INLINE recording::recording(std::shared_ptr<const program> compiled, const schema_info* schema,
                                      std::shared_ptr<const report_plan> plan)
    : code{std::move(compiled)}, panels{std::move(plan)} {
  const auto stages = code->stages();
  for (const stage& pass : stages) {
    std::vector<std::uint32_t>& of_stage = places.emplace_back();
    for (const column_id column : pass.columns) {
      const auto found = std::find(columns.begin(), columns.end(), column);
      of_stage.push_back(static_cast<std::uint32_t>(found - columns.begin()));
      if (found == columns.end()) columns.push_back(column);
    }
  }
  shape = {.fingerprint = fingerprint_of(*code, schema),
           .series = stages.empty() ? 0 : stages.front().series.size(),
           .columns = stages.empty() ? 0 : stages.front().columns.size(),
           .kept_width = stages.size() > 1 ? columns.size() : 0};
}

WAVEMETER_INLINE std::shared_ptr<const recording> compile_recording(std::span<const any_formula> formulas,
                                                                    const compile_context& context) {
  compiler names{context};
  std::vector<node_id> outputs;
  outputs.reserve(formulas.size());
  for (const any_formula& formula : formulas)
    outputs.push_back(names.average(names.compile(code_of(formula))));
  auto code = std::make_shared<const program>(std::move(names.nodes()), std::move(outputs));
  return std::make_shared<const recording>(std::move(code), context.schema);
}

}  // namespace wavemeter::detail
