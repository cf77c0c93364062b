#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/data/column_source.hpp>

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

  [[nodiscard]] std::unique_ptr<block_reader> open(std::span<const column_id> columns) const override;

 private:
  struct column {
    const double* reals = nullptr;
    const std::uint64_t* integers = nullptr;
  };
  class reader;

  std::vector<column> columns_;
  std::vector<std::vector<double>> owned_;
};

/// The values of some columns in all `rows` of a source.
std::vector<std::vector<double>> whole_columns(const column_source& source,
                                               std::span<const column_id> columns, std::size_t rows);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/data/memory_source.ipp>
#endif
