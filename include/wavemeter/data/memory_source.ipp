#pragma once

#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/data/read_blocks.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

class memory_source::reader final : public block_reader {
 public:
  explicit reader(std::vector<column> columns) : columns_{std::move(columns)}, buffer_{columns_.size()} {}

  void read(row_block block, std::span<const double*> out) override {
    const bool in_place = block.consecutive && block.rows.size() % block_lanes == 0;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const column& from = columns_[i];
      if (from.start) {
        out[i] = buffer_.column(i);
        for (std::size_t at = 0; at < block.rows.size(); ++at)
          buffer_.column(i)[at] = from.at(block.rows[at]);
      } else if (from.integers != nullptr) {
        out[i] = gather(from.integers, block, buffer_.column(i));
      } else {
        out[i] = in_place ? from.reals + block.rows.front() : gather(from.reals, block, buffer_.column(i));
      }
    }
  }

 private:
  template <class Number>
  static const double* gather(const Number* values, row_block block, double* into) {
    for (std::size_t i = 0; i < block.rows.size(); ++i) into[i] = static_cast<double>(values[block.rows[i]]);
    return into;
  }

  std::vector<column> columns_;
  block_buffer buffer_;
};

WAVEMETER_INLINE void memory_source::own(std::vector<double> values) {
  borrow(std::span<const double>{owned_.emplace_back(std::move(values))});
}

WAVEMETER_INLINE void memory_source::borrow(std::span<const double> values) {
  columns_.push_back({{.reals = values.data()}});
}

WAVEMETER_INLINE void memory_source::borrow(std::span<const std::uint64_t> values) {
  columns_.push_back({{.integers = values.data()}});
}

WAVEMETER_INLINE void memory_source::add_times_between(column_id start, column_id end) {
  column times = columns_[end];
  times.start = static_cast<const memory&>(columns_[start]);
  columns_.push_back(times);
}

WAVEMETER_INLINE double memory_source::column::at(row_index row) const {
  if (!start) return memory::at(row);
  if (integers != nullptr && start->integers != nullptr)
    return time_between(start->integers[row], integers[row]);
  const double time = memory::at(row) - start->at(row);
  return time > 0 ? time : missing_value;
}

WAVEMETER_INLINE std::unique_ptr<block_reader> memory_source::open(std::span<const column_id> columns) const {
  std::vector<column> opened;
  opened.reserve(columns.size());
  for (const column_id id : columns) opened.push_back(columns_.at(id));
  return std::make_unique<reader>(std::move(opened));
}

WAVEMETER_INLINE std::vector<std::vector<double>> whole_columns(const column_source& source,
                                                                std::span<const column_id> columns,
                                                                const row_set& rows, std::size_t count) {
  const auto reader = source.open(columns);
  std::vector<std::vector<double>> all(columns.size());
  for (std::vector<double>& values : all) values.reserve(count);
  std::vector<const double*> block(columns.size());
  read_blocks(*reader, rows, 0, count, block, [&](std::span<const row_index> read) {
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i].insert(all[i].end(), block[i], block[i] + read.size());
  });
  return all;
}

}  // namespace wavemeter::detail
