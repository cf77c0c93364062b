#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/formats/launch_parser.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace wavemeter::detail {

WAVEMETER_INLINE launch_parser::launch_parser(const csv_file& file, const column_roles& roles)
    : file_{&file}, roles_{&roles} {
  constexpr column_role grid = column_role::grid;
  constexpr column_role workgroup = column_role::workgroup;
  // In the order of `read_plain_numbers`; the last two only make up the eight.
  constexpr std::array plain_roles{column_role::id, column_role::gpu,   grid,
                                   workgroup,       column_role::start, column_role::end,
                                   column_role::id, column_role::id};
  const auto has = [&](column_role role) { return roles.has(role); };
  const std::array dimensions{role_after(grid, 1), role_after(grid, 2), role_after(workgroup, 1),
                              role_after(workgroup, 2)};
  if (!std::ranges::all_of(plain_roles, has) || std::ranges::any_of(dimensions, has)) return;
  std::ranges::transform(plain_roles, plain_fields_.emplace().begin(),
                         [&](column_role role) { return static_cast<column_id>(*roles[role]); });
}

WAVEMETER_INLINE std::uint64_t launch_parser::id(const csv_row& row, column_role role) const {
  const auto field = (*roles_)[role];
  if (!field) return 0;
  const std::uint64_t largest = role == column_role::gpu ? std::numeric_limits<std::uint32_t>::max()
                                                         : std::numeric_limits<std::int64_t>::max();
  auto value = static_cast<std::uint64_t>(quick_count(row.field(*field)));
  if (value <= largest) return value;

  // rocprofv3 writes "Agent 2", or by its other numberings "GPU 0".
  std::string_view text = bare_field(row.field(*field));
  for (const std::string_view word : {"Agent", "GPU"}) {
    if (role == column_role::gpu && equal_ignoring_case(text.substr(0, word.size()), word))
      text.remove_prefix(word.size());
  }
  const cell read = read_cell(text, file_->style);
  const bool whole = read.value >= 0 && read.value < 1e18 && read.value == std::floor(read.value);
  value = read.exact.value_or(whole ? static_cast<std::uint64_t>(read.value) : value);
  if (value <= largest) return value;
  const bool header_again = field_text(row.field(*field)) == file_->names[*field];
  throw row_fault{row, *field,
                  header_again
                      ? "the header is repeated; put the parts in separate files of one folder"
                      : fmt::format("column {} holds {}, which is not an id",
                                    shown_field(file_->names[*field]), shown_field(row.field(*field)))};
}

/// Only a trace without dispatch ids needs it, so a faulty one is no error.
[[gnu::noinline]] WAVEMETER_INLINE std::uint32_t launch_parser::correlation(const csv_row& row) const {
  const std::string_view field = row.field((*roles_)[column_role::correlation].value_or(0));
  const std::int64_t count = quick_count(field);
  if (count != not_a_count) return static_cast<std::uint32_t>(count);
  const double value = read_cell(bare_field(field), file_->style).value;
  return value > 0 && value < 1e18 ? static_cast<std::uint32_t>(static_cast<std::uint64_t>(value)) : 0;
}

WAVEMETER_INLINE double launch_parser::number(const csv_row& row, column_role role) const {
  const auto field = (*roles_)[role];
  return field ? file_->number(row, *field) : missing_value;
}

WAVEMETER_INLINE double launch_parser::size(const csv_row& row, column_role first_dimension) const {
  double product = number(row, first_dimension);
  for (const column_role role : {role_after(first_dimension, 1), role_after(first_dimension, 2)}) {
    if (roles_->has(role)) product *= number(row, role);
  }
  return std::isfinite(product) ? product : missing_value;
}

WAVEMETER_INLINE cell launch_parser::timestamp(const csv_row& row, column_role role) const {
  const std::size_t field = *(*roles_)[role];
  const std::int64_t digits = quick_digits(row.field(field));
  if (digits == not_a_count) return file_->checked_cell(row, field);
  return {cell_kind::number, static_cast<double>(digits), static_cast<std::uint64_t>(digits)};
}

/// Like 1.62068E+14. Two of these may differ, but only by their rounding.
inline bool is_rounded_timestamp(std::string_view field, double value) {
  constexpr std::size_t most_digits_shown = 10;
  return value >= 1e11 && bare_field(field).find_first_of("eE") <= most_digits_shown;
}

WAVEMETER_INLINE void launch_parser::read_times(const csv_row& row, launch& into) const {
  const column_roles& roles = *roles_;
  double duration = missing_value;
  if (roles.has_timestamps()) {
    const cell start = timestamp(row, column_role::start);
    const cell end = timestamp(row, column_role::end);
    into.start = start.value;
    into.end = end.value;
    if (start.exact && end.exact) {
      duration = time_between(*start.exact, *end.exact);
    } else if (!is_rounded_timestamp(row.field(*roles[column_role::start]), start.value) ||
               !is_rounded_timestamp(row.field(*roles[column_role::end]), end.value)) {
      duration = end.value - start.value;
    }
  } else {
    duration = number(row, column_role::duration);
  }
  if (duration > 0 && std::isfinite(duration)) into.duration = duration;
}

WAVEMETER_INLINE std::vector<std::uint32_t> launch_parser::parsed_fields(const column_roles& roles) {
  std::vector<std::uint32_t> fields;
  for (column_role role = column_role::id; role <= column_role::duration; role = role_after(role, 1)) {
    if (const auto field = roles[role]) fields.push_back(static_cast<std::uint32_t>(*field));
  }
  for (const column_role role : {column_role::process, column_role::guid, column_role::correlation}) {
    if (const auto field = roles[role]) fields.push_back(static_cast<std::uint32_t>(*field));
  }
  return fields;
}

WAVEMETER_INLINE bool launch_parser::read_plain_numbers(const csv_row& row, launch& into) const {
  std::array<double, 8> numbers;
  if (!plain_fields_ || !all_counts(row, *plain_fields_, numbers, with_)) return false;
  const auto& [dispatch, gpu, grid, workgroup, start, end, spare, other_spare] = numbers;
  constexpr double first_rounded = 0x1p53;
  if (std::max({dispatch, start, end}) >= first_rounded || gpu > std::numeric_limits<std::uint32_t>::max())
    return false;
  into.id = static_cast<std::uint64_t>(static_cast<std::int64_t>(dispatch));
  into.gpu = static_cast<std::uint32_t>(gpu);
  into.grid = grid;
  into.workgroup = workgroup;
  into.start = start;
  into.end = end;
  if (end > start) into.duration = end - start;
  return true;
}

[[gnu::noinline]] WAVEMETER_INLINE void launch_parser::read_any_numbers(const csv_row& row,
                                                                        launch& into) const {
  const bool by_correlation = !roles_->has(column_role::id) && roles_->is_long_form();
  into.id = id(row, by_correlation ? column_role::correlation : column_role::id);
  into.gpu = static_cast<std::uint32_t>(id(row, column_role::gpu));
  into.grid = size(row, column_role::grid);
  into.workgroup = size(row, column_role::workgroup);
  read_times(row, into);
}

[[gnu::flatten]] WAVEMETER_INLINE launch launch_parser::parse(const csv_row& row) {
  const auto text = [&](column_role role) {
    const auto& field = (*roles_)[role];
    return field ? row.field(*field) : std::string_view{};
  };
  if (kernel_fields_.names().empty())
    numbers_gpus_by_type_ = equal_ignoring_case(bare_field(text(column_role::gpu)).substr(0, 3), "GPU");
  launch parsed{.kernel = kernel_fields_.number_of(text(column_role::kernel)),
                .process = processes_.number_of(text(column_role::process), text(column_role::guid)),
                .correlation = roles_->has(column_role::correlation) ? correlation(row) : 0};
  if (!read_plain_numbers(row, parsed)) read_any_numbers(row, parsed);
  return parsed;
}

WAVEMETER_INLINE launch_resources launch_parser::resources(const csv_row& row) const {
  launch_resources values{};
  for (std::size_t i = 0; i < values.size(); ++i) values.at(i) = number(row, role_after(column_role::lds, i));
  return values;
}

WAVEMETER_INLINE std::vector<std::uint32_t> launch_parser::kernel_numbers_in(kernel_pool& all) const {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(kernel_fields_.names().size());
  for (const std::string& field : kernel_fields_.names()) numbers.push_back(all.number_of(field_text(field)));
  return numbers;
}

WAVEMETER_INLINE std::vector<std::uint32_t> launch_parser::process_numbers_in(process_pool& all) const {
  std::vector<std::uint32_t> numbers;
  for (const process_name& name : processes_.names())
    numbers.push_back(all.number_of(bare_field(name.pid), bare_field(name.guid)));
  return numbers;
}

}  // namespace wavemeter::detail
