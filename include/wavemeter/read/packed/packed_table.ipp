#pragma once

#include <wavemeter/read/packed/packed_table.hpp>

#include <array>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE void packed_table::add_block(std::span<const double> values, std::size_t columns,
                                              common_layout* common) {
  if (values.empty()) return;
  auto layout = common != nullptr ? common->fitting(values, columns) : tightest_layout(values, columns);
  const packed_block& added =
      *blocks_.emplace_back(std::make_shared<const packed_block>(values, std::move(layout)));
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

/// Writes a field's value in each of `rows`, and one more if they are an odd number.
inline void unpack_field(const packed_field field, std::span<const unsigned char* const> rows, double* out) {
  using two_words [[gnu::vector_size(16)]] = std::uint64_t;
  using two_values [[gnu::vector_size(16)]] = double;
  if (field.width == 0) {
    std::fill_n(out, rows.size(), field.base);
  } else if (field.width == packed_field::whole_word) {
    for (const unsigned char* row : rows) *out++ = std::bit_cast<double>(word_at(row + field.byte));
  } else {
    const auto unpack_two = [&](const unsigned char* first, const unsigned char* second, double* into) {
      const two_words words{word_at(first + field.byte), word_at(second + field.byte)};
      const two_values values =
          std::bit_cast<two_values>((words >> field.bit & field.mask()) | field.bias_bits()) - field.bias() +
          field.base;
      std::memcpy(into, &values, sizeof values);
    };
    for (std::size_t i = 0; i + 1 < rows.size(); i += 2) unpack_two(rows[i], rows[i + 1], out + i);
    if (rows.size() % 2 != 0) unpack_two(rows.back(), rows.back(), out + rows.size() - 1);
  }
}

class packed_reader final : public block_reader {
 public:
  packed_reader(const packed_table& values, std::span<const column_id> columns)
      : values_{&values}, columns_(columns.begin(), columns.end()) {}

  void read(row_block block, std::span<const double*> out) override {
    static constexpr std::array<double, block_rows> zeros{};
    if (columns_.empty()) return;
    find_rows(block.rows);
    buffer_.make_room(columns_.size(), block.rows.size());
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      // Half of a real profile's counters are 0 throughout.
      const auto is_zero = [&](const run& each) {
        const packed_field& field = each.layout->fields[columns_[i]];
        return field.width == 0 && std::bit_cast<std::uint64_t>(field.base) == 0;
      };
      out[i] = std::ranges::all_of(runs_, is_zero) ? zeros.data() : buffer_.column(i);
      if (out[i] == zeros.data()) continue;
      for (const run& each : runs_) {
        unpack_field(each.layout->fields[columns_[i]], std::span{rows_}.subspan(each.first, each.count),
                     buffer_.column(i) + each.first);
      }
    }
  }

 private:
  /// Rows of one layout, as places in `rows_`.
  struct run {
    const row_layout* layout;
    std::size_t first;
    std::size_t count;
  };

  void find_rows(std::span<const row_index> rows) {
    runs_.clear();
    const packed_block* block = nullptr;
    std::size_t first = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (block == nullptr || rows[i] - first >= block->rows()) {
        const std::size_t index = values_->block_of(rows[i]);
        block = &values_->block(index);
        first = values_->first_row(index);
        if (runs_.empty() || runs_.back().layout != &block->layout())
          runs_.push_back({&block->layout(), i, 0});
      }
      rows_.at(i) = block->row_at(rows[i] - first);
      ++runs_.back().count;
    }
  }

  const packed_table* values_;
  std::vector<column_id> columns_;
  std::array<const unsigned char*, block_rows> rows_{};
  std::vector<run> runs_;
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
