#pragma once

#include <wavemeter/read/csv/count_tile.hpp>
#include <wavemeter/read/csv/csv_file.hpp>
#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/formats/kernel_names.hpp>
#include <wavemeter/read/formats/pass.hpp>
#include <wavemeter/read/formats/process_names.hpp>

#include <optional>
#include <vector>

namespace wavemeter::detail {

/// Reads which dispatch a row of a chunk is about. Kernels and processes are numbered within the chunk.
class launch_parser {
 public:
  launch_parser(const csv_file& file, const column_roles& roles);

  /// The fields of a wide file that `parse` looks at.
  static std::vector<std::uint32_t> parsed_fields(const column_roles& roles);

  launch parse(const csv_row& row);
  [[nodiscard]] launch_resources resources(const csv_row& row) const;
  /// The id in the field of `role`, or 0 when the file has none.
  [[nodiscard]] std::uint64_t id(const csv_row& row, column_role role) const;

  /// For each kernel number that `parse` has given, the one in `all`.
  [[nodiscard]] std::vector<std::uint32_t> kernel_numbers_in(kernel_pool& all) const;
  [[nodiscard]] std::vector<std::uint32_t> process_numbers_in(process_pool& all) const;
  [[nodiscard]] bool numbers_gpus_by_type() const { return numbers_gpus_by_type_; }

 private:
  [[nodiscard]] std::uint32_t correlation(const csv_row& row) const;
  [[nodiscard]] double number(const csv_row& row, column_role role) const;
  [[nodiscard]] double size(const csv_row& row, column_role first_dimension) const;
  [[nodiscard]] cell timestamp(const csv_row& row, column_role role) const;
  void read_times(const csv_row& row, launch& into) const;
  /// The numbers of a row that has them all as counts. False for any other.
  bool read_plain_numbers(const csv_row& row, launch& into) const;
  void read_any_numbers(const csv_row& row, launch& into) const;

  const csv_file* file_;
  const column_roles* roles_;
  std::optional<eight_fields> plain_fields_;
  instruction_set with_ = best_instruction_set();
  name_pool kernel_fields_;
  process_pool processes_;
  bool numbers_gpus_by_type_ = false;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/formats/launch_parser.ipp>
#endif
