#pragma once

#include <wavemeter/data/instruction_sets.hpp>
#include <wavemeter/read/packed/packed_source.hpp>
#include <wavemeter/read/packed/tile_unpacker.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

namespace wavemeter::detail {

using two_words [[gnu::vector_size(16)]] = std::uint64_t;
using four_words [[gnu::vector_size(32)]] = std::uint64_t;

/// Writes a field's value in each of `count` rows. Both are used up to a multiple of the lanes.
template <class Lanes>
[[gnu::always_inline]] inline void unpack_field(const packed_field field, const unsigned char* const* rows,
                                                std::size_t count, double* out) {
  using words = std::conditional_t<lane_count<Lanes> == 2, two_words, four_words>;
  if (field.width == 0) {
    std::fill_n(out, count, field.base);
    return;
  }
  const bool is_word = field.width == packed_field::whole_word;
  const std::uint64_t mask = is_word ? 0 : field.mask();
  for (std::size_t i = 0; i < count; i += lane_count<Lanes>) {
    words found{};
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < lane_count<Lanes>; ++lane)
      found[lane] = word_at(rows[i + lane] + field.byte);
    if (is_word) {
      std::memcpy(out + i, &found, sizeof found);
      continue;
    }
    found = (found >> field.bit & mask) | field.bias_bits();
    Lanes values;
    std::memcpy(&values, &found, sizeof found);
    values = values - field.bias() + field.base;
    std::memcpy(out + i, &values, sizeof values);
  }
}

class packed_reader final : public block_reader {
 public:
  packed_reader(const packed_table& values, std::span<const column_id> columns, instruction_set with)
      : values_{&values}, columns_(columns.begin(), columns.end()), with_{with} {}

  void read(row_block block, std::span<const double*> out) override {
    if (columns_.empty()) return;
    find_rows(block.rows);
    buffer_.make_room(columns_.size(), block.rows.size() + block_lanes);
    unpacked_.clear();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const auto is_zero = [&](const run& each) {
        const packed_field& field = each.layout->fields[columns_[i]];
        return field.width == 0 && differing_bits(field.base, 0) == 0;
      };
      out[i] = zero_block.data();
      if (std::ranges::all_of(runs_, is_zero)) continue;
      out[i] = unpacked_.emplace_back(unpacked_column{columns_[i], buffer_.column(unpacked_.size())}).values;
    }
    if (unpacked_.empty()) return;
    for (run each : runs_) {
      const std::size_t done = unpack_in_tiles(each);
      each = {each.layout, each.first + done, each.count - done};
      with_lanes(run_unpacker{each, rows_.data(), unpacked_}, with_);
    }
  }

 private:
  /// Rows of one layout, as places in `rows_`.
  struct run {
    const row_layout* layout;
    std::size_t first;
    std::size_t count;
  };

  /// Takes as many rows at a time as stay in the nearest cache, and fetches the next ones meanwhile.
  struct run_unpacker {
    packed_reader::run whole;
    const unsigned char* const* all_rows;
    std::span<const unpacked_column> columns;

    template <class Lanes>
    [[gnu::always_inline]] void run() const {
      constexpr std::size_t line_bytes = 64;
      constexpr std::size_t cached_bytes = 16 << 10;
      const std::size_t row_bytes = whole.layout->row_bytes;
      const bool reads_most = columns.size() * line_bytes >= 4 * row_bytes;
      const std::size_t tile =
          std::bit_floor(std::clamp<std::size_t>(cached_bytes / (row_bytes + 1), 16, block_rows));
      std::array<const unsigned char*, block_rows> rows;
      for (std::size_t first = whole.first, end = first + whole.count; first < end; first += tile) {
        const std::size_t count = std::min(tile, end - first);
        for (std::size_t i = 0; i < tile && i < count + block_lanes; ++i)
          rows[i] = all_rows[first + std::min(i, count - 1)];
        std::size_t next_row = reads_most ? first + count : end;
        std::size_t next_byte = 0;
        for (const unpacked_column& each : columns) {
          if (next_row < end) {
            __builtin_prefetch(all_rows[next_row] + next_byte, 0, 2);
            next_byte += line_bytes;
            if (next_byte >= row_bytes)
              std::tie(next_row, next_byte) = std::pair{next_row + 1, std::size_t{0}};
          }
          unpack_field<Lanes>(whole.layout->fields[each.field], rows.data(), count, each.values + first);
        }
      }
    }
  };

  /// Returns how many of the run's first rows it has unpacked.
  std::size_t unpack_in_tiles([[maybe_unused]] const run& whole) {
#ifdef WAVEMETER_X86
    constexpr std::size_t worth_tiles = 64;
    if (with_ != instruction_set::avx512 || !whole.layout->in_bytes || whole.count < worth_tiles ||
        unpacked_.size() < worth_tiles)
      return 0;
    if (!tiles_ || !tiles_->is_for(*whole.layout, unpacked_)) tiles_.emplace(*whole.layout, unpacked_);
    const std::size_t count = whole.count - whole.count % tile_unpacker::tile_rows;
    tiles_->unpack(std::span{rows_}.subspan(whole.first, count), whole.first);
    return count;
#else
    return 0;
#endif
  }

  void find_rows(std::span<const row_index> rows) {
    runs_.clear();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      latest_block_ = values_->block_of(rows[i], latest_block_);
      const auto [layout, bytes] = values_->view(latest_block_);
      if (runs_.empty() || runs_.back().layout != layout) runs_.push_back({layout, i, 0});
      const std::size_t first = values_->first_row(latest_block_);
      const std::size_t count = values_->first_row(latest_block_ + 1) - first;
      for (;; ++i) {
        rows_.at(i) = bytes + (rows[i] - first) * layout->row_bytes;
        ++runs_.back().count;
        if (i + 1 == rows.size() || rows[i + 1] - first >= count) break;
      }
    }
  }

  const packed_table* values_;
  std::vector<column_id> columns_;
  instruction_set with_;
  std::array<const unsigned char*, block_rows> rows_{};
  std::size_t latest_block_ = 0;
  std::vector<run> runs_;
  /// The columns that are not 0 throughout the block.
  std::vector<unpacked_column> unpacked_;
  block_buffer buffer_;
#ifdef WAVEMETER_X86
  std::optional<tile_unpacker> tiles_;
#endif
};

WAVEMETER_INLINE std::unique_ptr<block_reader> open_packed(const packed_table& values,
                                                           std::span<const column_id> columns,
                                                           instruction_set with) {
  return std::make_unique<packed_reader>(values, columns, with);
}

class packed_source final : public column_source {
 public:
  explicit packed_source(packed_table values) : values_{std::move(values)} {}

  [[nodiscard]] std::unique_ptr<block_reader> open(std::span<const column_id> columns) const override {
    return open_packed(values_, columns);
  }

 private:
  packed_table values_;
};

WAVEMETER_INLINE std::shared_ptr<const column_source> as_source(packed_table values) {
  return std::make_shared<packed_source>(std::move(values));
}

}  // namespace wavemeter::detail
