#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/data/column_source.hpp>
#include <wavemeter/data/row_set.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// Columns in memory, numbered in the order added. Each holds a value for every row.
class memory_source final : public column_source {
 public:
  void own(std::vector<double> values);
  /// The caller keeps borrowed memory alive.
  void borrow(std::span<const double> values);
  void borrow(std::span<const std::uint64_t> values);
  /// Adds a column of the times between two earlier ones.
  void add_times_between(column_id start, column_id end);

  [[nodiscard]] std::unique_ptr<block_reader> open(std::span<const column_id> columns) const override;
  [[nodiscard]] std::optional<double> value_in_memory(column_id id, row_index row) const override {
    return columns_[id].at(row);
  }

 private:
  struct memory {
    const double* reals = nullptr;
    const std::uint64_t* integers = nullptr;

    [[nodiscard]] double at(row_index row) const {
      return integers != nullptr ? static_cast<double>(integers[row]) : reals[row];
    }
  };
  struct column : memory {
    /// If it is set, the column is the time since this.
    std::optional<memory> start{};

    [[nodiscard]] double at(row_index row) const;
  };
  class reader;

  std::vector<column> columns_;
  std::vector<std::vector<double>> owned_;
};

/// The values of some columns in the first `count` of some rows of a source.
std::vector<std::vector<double>> whole_columns(const column_source& source,
                                               std::span<const column_id> columns, const row_set& rows,
                                               std::size_t count);

/// The same for all of its `rows`.
inline std::vector<std::vector<double>> whole_columns(const column_source& source,
                                                      std::span<const column_id> columns, std::size_t rows) {
  return whole_columns(source, columns, row_set{0, rows}, rows);
}

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/data/memory_source.ipp>
#endif
