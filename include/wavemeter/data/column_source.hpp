#pragma once

#include <wavemeter/core/result.hpp>
#include <wavemeter/data/row_set.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace wavemeter::detail {

using column_id = std::uint32_t;

/// The rows that the engine takes at a time: a thousand columns of them still fit a core's cache.
inline constexpr std::size_t block_rows = 256;
/// The engine reads a block's values in whole groups of this many, and ignores those past its end.
inline constexpr std::size_t block_lanes = 4;

/// The time between two integer timestamps, which a double would round; missing unless it is positive.
constexpr double time_between(std::uint64_t start, std::uint64_t end) {
  return end > start ? static_cast<double>(end - start) : missing_value;
}

/// Up to `block_rows` rows of a table, in any order.
struct row_block {
  std::span<const row_index> rows;
  bool consecutive = false;
};

/// A reader may give this for a column that is 0 throughout a block, as half of a real profile's counters
/// are. The engine then spares the arithmetic.
alignas(64) inline constexpr std::array<double, block_rows> zero_block{};

/// Room for a block of each of some columns.
class block_buffer {
 public:
  /// Not a power of two, so that one row's values do not all fall in the same cache set.
  static constexpr std::size_t stride = block_rows + 8;

  explicit block_buffer(std::size_t columns = 0)
      : values_(columns == 0 ? 0 : columns * stride + line_values) {}

  /// Grows only as far as a block needs: for a small table, fresh memory costs more than the work.
  void make_room(std::size_t columns, std::size_t rows) {
    if (!values_.empty() && rows <= step_) return;
    step_ = rows < block_rows / 4 ? rows - rows % block_lanes + block_lanes : stride;
    values_.assign(columns * step_ + line_values, 0);
  }

  /// Whole blocks start on a cache line, so that no vector straddles two.
  [[nodiscard]] double* column(std::size_t index) {
    const std::size_t past_line =
        reinterpret_cast<std::uintptr_t>(values_.data()) / sizeof(double) % line_values;
    return values_.data() + (line_values - past_line) % line_values + index * step_;
  }

 private:
  static constexpr std::size_t line_values = 8;

  std::size_t step_ = stride;
  std::vector<double> values_;
};

/// Base of the interfaces below, which live behind pointers and are never copied.
class interface {
 public:
  interface() = default;
  interface(const interface&) = delete;
  interface(interface&&) = delete;
  interface& operator=(const interface&) = delete;
  interface& operator=(interface&&) = delete;
  virtual ~interface() = default;
};

/// One thread's way into some columns of a source.
class block_reader : public interface {
 public:
  /// Points `out[i]` at the block's values of the i-th opened column, NaN where missing. They stay valid
  /// until the next call, and are readable up to a multiple of `block_lanes`.
  virtual void read(row_block block, std::span<const double*> out) = 0;
};

/// Where a table's values come from: memory, or files that are parsed only as far as they are asked.
class column_source : public interface {
 public:
  /// May be called from several threads. The reader does not outlive the source.
  [[nodiscard]] virtual std::unique_ptr<block_reader> open(std::span<const column_id> columns) const = 0;
  /// One value, if the source has it in memory, where its owner may change it.
  [[nodiscard]] virtual std::optional<double> value_in_memory(column_id /*column*/, row_index /*row*/) const {
    return std::nullopt;
  }
};

}  // namespace wavemeter::detail
