#pragma once

#include <wavemeter/eval/recorder_layout.hpp>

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

}  // namespace wavemeter::detail
