#pragma once

#include <wavemeter/core/numbers.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/column_index.hpp>
#include <wavemeter/read/csv/csv_file.hpp>
#include <wavemeter/read/formats/column_names.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wavemeter::detail {

/// A column of a table whose header is fixed, found in any letter case.
class named_field {
 public:
  named_field(const csv_file& file, std::string_view name)
      : name_{name}, index_{field_named(file.names, header_key(name))} {}

  /// It is an error if the file lacks it.
  static named_field required(const csv_file& file, std::string_view name) {
    const named_field field{file, name};
    if (field.exists()) return field;
    throw file.text.error_at(file.first_row_offset - 1, 0, concat("the header has no column ", name));
  }

  [[nodiscard]] bool exists() const { return index_.has_value(); }
  /// Empty if the file lacks it.
  [[nodiscard]] std::string text(const csv_row& row) const {
    return index_ ? field_text(row.field(*index_)) : "";
  }

  /// Masks and timestamps take all 64 bits, which a double cannot hold.
  [[nodiscard]] std::uint64_t whole_number(const csv_row& row) const {
    const std::size_t index = index_.value_or(0);
    if (const auto number = parse_count(bare_field(row.field(index)))) return *number;
    throw row_fault{
        row, index,
        concat(name_, " is ", shown_field(row.field(index)), ", which is not a whole number of 64 bits")};
  }

 private:
  std::string_view name_;
  std::optional<std::size_t> index_;
};

}  // namespace wavemeter::detail
