#pragma once

#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/system.hpp>
#include <wavemeter/read/wide/column_keeper.hpp>

#include <algorithm>

namespace wavemeter::detail {

WAVEMETER_INLINE void column_keeper::meet(const file_content& content) {
  if (!system_)
    system_ = content.system || content.agents.empty() ? content.system : content.agents.front().system;
}

WAVEMETER_INLINE void column_keeper::ask() {
  try {
    system_info system = system_ ? *system_ : system_info{};
    std::vector<std::string> said_later;
    complete_system(system, {options_->arch, options_->gpu, options_->specs_correction}, said_later);
    const counter_needs needs = options_->needs(system.gpu_arch);
    for (const std::string& name : needs.names) {
      stems_.insert(counter_stem(name));
      if (name.ends_with(']')) with_instances_.insert(counter_stem(name));
    }
    all_up_to_ = needs.all_up_to;
  } catch (const error&) {
    return;  // If it matters, the job meets it again.
  }
}

WAVEMETER_INLINE std::optional<std::vector<column_id>> column_keeper::needed(
    std::span<const column_info> columns, std::string_view file_stem) {
  if (!options_->needs) return std::nullopt;
  std::call_once(asked_, [this] { ask(); });
  if (!all_up_to_) return std::nullopt;
  std::size_t counters = 0;
  for (std::size_t i = 0; i < columns.size() && counters <= *all_up_to_; ++i) {
    if (is_counter_column(columns[i])) ++counters;
  }
  std::unordered_set<std::string> totals;
  for (const column_info& column : columns) {
    if (!column.name.ends_with(']')) totals.insert(counter_stem(column.name));
  }
  const auto is_read = [&](std::string_view name) {
    const std::string stem = counter_stem(name);
    return name.ends_with(']') && totals.contains(stem) ? with_instances_.contains(stem)
                                                        : stems_.contains(stem);
  };
  // Loading itself reads some launch fields, but not from the pass of a level counter, which has a main
  // table.
  const bool has_resources = !file_stem.starts_with(level_counter_prefix);
  std::vector<column_id> fields;
  for (column_id i = 0; i < columns.size(); ++i) {
    const column_info& column = columns[i];
    if (column.name.empty() || column.is_label) continue;
    const std::string level = accumulated_counter(columns, i, file_stem);
    const bool is_wanted =
        std::ranges::count(resource_names, column.name) != 0
            ? has_resources
            : is_read(column.name) || (counters <= *all_up_to_ && is_counter_column(column));
    if (is_wanted || (!level.empty() && is_read(concat(level, accumulator_suffix)))) fields.push_back(i);
  }
  return fields;
}

WAVEMETER_INLINE bool column_keeper::claim(std::int64_t bytes) {
  if (room_.fetch_sub(bytes) >= bytes || bytes <= 0) return true;
  room_ += bytes;
  return false;
}

}  // namespace wavemeter::detail
