#pragma once

#include <wavemeter/read/column_names.hpp>
#include <wavemeter/read/csv_file.hpp>
#include <wavemeter/read/kernel_names.hpp>
#include <wavemeter/read/pass.hpp>

#include <vector>

namespace wavemeter::detail {

/// Reads which dispatch a row of a chunk is about. Kernels are numbered within the chunk.
class launch_parser {
 public:
  launch_parser(const csv_file& file, const column_roles& roles) : file_{&file}, roles_{&roles} {}

  /// The fields of a wide file that `parse` looks at.
  static std::vector<std::uint32_t> parsed_fields(const column_roles& roles);

  launch parse(const record& row);
  [[nodiscard]] launch_resources resources(const record& row) const;
  /// The id in the field of `role`, or 0 when the file has none.
  [[nodiscard]] std::uint64_t id(const record& row, column_role role) const;

  /// For each kernel number that `parse` has given, the one in `all`.
  [[nodiscard]] std::vector<std::uint32_t> kernel_numbers_in(kernel_pool& all) const;

 private:
  [[nodiscard]] double number(const record& row, column_role role) const;
  [[nodiscard]] double size(const record& row, column_role first_dimension) const;
  [[nodiscard]] cell timestamp(const record& row, column_role role) const;
  void read_times(const record& row, launch& into) const;

  const csv_file* file_;
  const column_roles* roles_;
  name_pool kernel_fields_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/launch_parser.ipp>
#endif
