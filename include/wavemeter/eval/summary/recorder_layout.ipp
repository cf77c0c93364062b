#pragma once

#include <wavemeter/arch/system_check.hpp>
#include <wavemeter/eval/summary/recorder_layout.hpp>

namespace wavemeter::detail {

WAVEMETER_INLINE recorder_columns::recorder_columns(const schema_info& schema,
                                                    std::span<const std::string> collected)
    : schema_name_{schema.name},
      collected_{std::make_shared<const std::vector<std::string>>(collected.begin(), collected.end())} {
  for (const launch_field& field : launch_fields) handles_.push_back({.name = field.name});
  handles_.insert(handles_.end(), schema.counters.begin(), schema.counters.end());
  is_collected_.assign(launch_fields.size(), true);
  is_collected_.resize(handles_.size(), collected.empty());
  for (const std::string& name : *collected_) {
    if (const auto handle = handle_of(name)) {
      is_collected_[*handle] = true;
    } else {
      handles_.push_back({.name = name});
      is_collected_.push_back(true);
    }
  }
  for (std::uint32_t handle = 0; handle < handles_.size(); ++handle) add_column(handle, no_subscript);
}

WAVEMETER_INLINE void recorder_columns::add_column(std::uint32_t handle, int instance) {
  if (!is_collected_[handle]) return;
  columns_.push_back({.name = subscripted(handles_[handle].name, instance)});
  sources_.push_back({handle, instance});
}

WAVEMETER_INLINE void recorder_columns::add_instances(std::string_view counter, unsigned first,
                                                      unsigned last) {
  const auto handle = handle_of(counter);
  if (!handle) return;
  for (unsigned i = first; i <= last && i < handles_[*handle].instances; ++i)
    add_column(*handle, static_cast<int>(i));
}

WAVEMETER_INLINE std::optional<std::uint32_t> recorder_columns::handle_of(std::string_view name) const {
  const std::string_view field = launch_field_name(name);
  const counter_info* found = find_counter({.counters = handles_}, field.empty() ? name : field);
  if (found == nullptr) return std::nullopt;
  return static_cast<std::uint32_t>(found - handles_.data());
}

inline bool lacks_figures(const graph& nodes) {
  for (node_id id = 0; id < nodes.size(); ++id) {
    if (nodes[id].code == op::none && nodes.reason(nodes[id])->cause == missing_cause::unknown_spec)
      return true;
  }
  return false;
}

WAVEMETER_INLINE std::shared_ptr<const recorder_layout> lay_out_recorder(const schema_info& schema,
                                                                         recorder_columns columns,
                                                                         const system_info& system,
                                                                         const recorder_compiler& compile) {
  require_system_of(schema, system);
  const column_index index = columns.index();
  const std::shared_ptr<const recording> plan = compile(index, system);
  std::vector<std::uint32_t> needed;
  std::vector<bool> is_listed(columns.handles().size());
  const auto list_counters = [&](const recording& reader) {
    for (const column_id column : reader.columns) {
      const std::uint32_t handle = columns.source_of(column).handle;
      if (handle >= launch_fields.size() && !is_listed[handle]) needed.push_back(handle);
      is_listed[handle] = true;
    }
  };
  list_counters(*plan);
  // A formula without its figures reads nothing, but a profiler may ask what to collect before it knows the
  // GPU.
  if (lacks_figures(plan->code.nodes())) {
    system_info any_system = system;
    for (const spec_field& field : spec_fields) any_system.*field.member = (system.*field.member).value_or(1);
    list_counters(*compile(index, any_system));
  }
  return std::make_shared<const recorder_layout>(
      recorder_layout{std::move(columns), plan, std::move(needed), system});
}

}  // namespace wavemeter::detail
