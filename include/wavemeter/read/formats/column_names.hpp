#pragma once

// What the columns of a counter file mean, under the names that each profiler gives them.

#include <wavemeter/data/column_index.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

enum class column_role {
  id,
  kernel,
  gpu,
  grid,  ///< The whole size or its first dimension, followed here by the other two.
  grid_y,
  grid_z,
  workgroup,
  workgroup_y,
  workgroup_z,
  start,
  end,
  duration,
  counter_name,
  counter_value,
  lds,  ///< From here, those of `resource_names`, in its order.
  scratch,
  vgpr,
  accum_vgpr,
  sgpr,
  process,
  guid,  ///< Names one run of one process.
  correlation,
  api_call,     ///< Only in traces of the host's calls.
  pass_marker,  ///< Repeated with a suffix at the start of each pass of a joined file.
  bookkeeping,
  counter,
};

constexpr column_role role_after(column_role role, std::size_t steps) {
  return static_cast<column_role>(static_cast<std::size_t>(role) + steps);
}

/// Which field of a row plays each role.
class column_roles {
 public:
  explicit column_roles(std::span<const std::string> names);

  [[nodiscard]] const std::optional<std::size_t>& operator[](column_role role) const {
    return fields_[static_cast<std::size_t>(role)];
  }
  [[nodiscard]] bool has(column_role role) const { return (*this)[role].has_value(); }
  [[nodiscard]] bool has_timestamps() const { return has(column_role::start) && has(column_role::end); }
  [[nodiscard]] bool has_times() const { return has_timestamps() || has(column_role::duration); }
  [[nodiscard]] bool is_long_form() const {
    return has(column_role::counter_name) && has(column_role::counter_value);
  }

 private:
  std::array<std::optional<std::size_t>, static_cast<std::size_t>(column_role::counter) + 1> fields_{};
};

/// A column for each field of a wide file: today's names, and the passes of a joined file told apart.
/// Those that a `launch` holds, and the leftovers of a join, get no name.
std::vector<column_info> wide_columns(std::span<const std::string> names);

/// The field whose `header_key` is `key`.
std::optional<std::size_t> field_named(std::span<const std::string> names, std::string_view key);

/// Whether some arch has this counter, in any letter case, as a sum or as an instance.
bool is_hardware_counter(std::string_view name);

/// Whether it is neither a launch field, nor a label, nor the profiler's bookkeeping.
bool is_counter_column(const column_info& column);

/// A hash of the counters among `columns`, in any order; 0 when there are none.
std::size_t counter_set_of(std::span<const column_info> columns);

/// The level counter that a column called SQ_ACCUM_PREV_HIRES accumulates; empty for other columns, and
/// when nothing tells. `file_stem` is the name of its file without the extensions.
std::string accumulated_counter(std::span<const column_info> columns, std::size_t index,
                                std::string_view file_stem);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/formats/column_names.ipp>
#endif
