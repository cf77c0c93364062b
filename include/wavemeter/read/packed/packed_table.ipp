#pragma once

#include <wavemeter/read/packed/packed_table.hpp>

#include <array>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE void packed_table::add_block(std::span<const double> values, std::size_t columns) {
  if (values.empty()) return;
  const packed_block& added = *blocks_.emplace_back(std::make_shared<const packed_block>(values, columns));
  first_rows_.push_back(size() + added.rows());
  bytes_ += added.bytes();
}

WAVEMETER_INLINE void packed_table::append(const packed_table& later) {
  for (const std::shared_ptr<const packed_block>& added : later.blocks_) {
    blocks_.push_back(added);
    first_rows_.push_back(size() + added->rows());
  }
  bytes_ += later.bytes_;
}

class packed_reader final : public block_reader {
 public:
  packed_reader(const packed_table& values, std::span<const column_id> columns)
      : values_{&values}, columns_(columns.begin(), columns.end()), is_zero_(columns.size()) {}

  void read(row_block block, std::span<const double*> out) override {
    static constexpr std::array<double, block_rows> zeros{};
    buffer_.make_room(columns_.size(), block.rows.size());
    std::ranges::fill(is_zero_, 1);
    for (std::size_t done = 0; done < block.rows.size();) done += read_run(block.rows.subspan(done), done);
    for (std::size_t i = 0; i < columns_.size(); ++i)
      out[i] = is_zero_[i] != 0 ? zeros.data() : buffer_.column(i);
  }

 private:
  /// Reads the first of `rows`, as far as they lie in one block, and returns how many that is.
  std::size_t read_run(std::span<const row_index> rows, std::size_t done) {
    const std::size_t index = values_->block_of(rows.front());
    const packed_block& from = values_->block(index);
    const auto first = static_cast<row_index>(values_->first_row(index));
    const auto end = std::ranges::find_if(rows, [&](row_index row) { return row - first >= from.rows(); });
    const std::span<const row_index> run{rows.begin(), end};
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (is_zero_[i] != 0) {
        // Half of a real profile's counters are 0 throughout.
        if (from.is_constant(columns_[i]) && std::bit_cast<std::uint64_t>(from.at(0, columns_[i])) == 0)
          continue;
        std::fill_n(buffer_.column(i), done, 0.0);
        is_zero_[i] = 0;
      }
      from.read(columns_[i], run, first, buffer_.column(i) + done);
    }
    return run.size();
  }

  const packed_table* values_;
  std::vector<column_id> columns_;
  std::vector<std::uint32_t> is_zero_;
  block_buffer buffer_;
};

WAVEMETER_INLINE std::unique_ptr<block_reader> packed_table::open(std::span<const column_id> columns) const {
  return std::make_unique<packed_reader>(*this, columns);
}

class packed_source final : public column_source {
 public:
  explicit packed_source(packed_table values) : values_{std::move(values)} {}

  [[nodiscard]] std::unique_ptr<block_reader> open(std::span<const column_id> columns) const override {
    return values_.open(columns);
  }

 private:
  packed_table values_;
};

WAVEMETER_INLINE std::shared_ptr<const column_source> as_source(packed_table values) {
  return std::make_shared<packed_source>(std::move(values));
}

}  // namespace wavemeter::detail
