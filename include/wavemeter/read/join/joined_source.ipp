#pragma once

#include <wavemeter/core/result.hpp>
#include <wavemeter/read/join/joined_source.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

/// Holds the files of one rank open at a time.
class joined_reader final : public block_reader {
 public:
  joined_reader(std::span<const joined_rank> ranks, std::span<const row_index> first_rows,
                std::span<const column_id> columns)
      : ranks_{ranks}, first_rows_{first_rows}, columns_(columns.begin(), columns.end()) {}

  void read(row_block block, std::span<const double*> out) override {
    if (block.rows.empty() || read_in_step(block, out)) return;
    for (std::size_t done = 0; done < block.rows.size();) {
      const auto rest = block.rows.subspan(done);
      open_rank_of(rest.front());
      const auto leaves = std::ranges::find_if_not(rest, [&](row_index row) { return is_in_rank(row); });
      const auto rows = rest.first(static_cast<std::size_t>(leaves - rest.begin()));
      for (open_pass& pass : passes_) {
        const bool has_all = read_pass(pass, rows) == block.rows.size();
        for (std::size_t i = 0; i < pass.outputs.size(); ++i) {
          const std::size_t output = pass.outputs[i];
          out[output] = has_all ? pass.values[i] : scatter(pass.values[i], output, done, rows.size());
        }
      }
      done += rows.size();
    }
  }

 private:
  struct open_pass {
    /// Null for the columns that the rank lacks.
    const joined_pass* pass = nullptr;
    std::unique_ptr<block_reader> reader{};
    std::vector<std::size_t> outputs{};
    std::vector<const double*> values{};
  };

  [[nodiscard]] bool is_in_rank(row_index row) const { return row >= begin_ && row < end_; }

  void open_rank_of(row_index row) {
    if (is_in_rank(row)) return;
    const auto index =
        static_cast<std::size_t>(std::ranges::upper_bound(first_rows_, row) - first_rows_.begin()) - 1;
    const joined_rank& rank = ranks_[index];
    begin_ = end_ = 0;
    passes_.clear();
    passes_.resize(rank.passes.size() + 1);
    std::vector<std::vector<column_id>> wanted(passes_.size());
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const column_place place = columns_[i] < rank.places.size() ? rank.places[columns_[i]] : column_place{};
      const std::size_t pass = std::min<std::size_t>(place.pass, rank.passes.size());
      wanted[pass].push_back(place.column);
      passes_[pass].outputs.push_back(i);
      passes_[pass].values.push_back(nullptr);
    }
    for (std::size_t pass = 0; pass < rank.passes.size(); ++pass) {
      passes_[pass].pass = &rank.passes[pass];
      if (!wanted[pass].empty()) passes_[pass].reader = rank.passes[pass].source->open(wanted[pass]);
    }
    std::erase_if(passes_, [](const open_pass& pass) { return pass.outputs.empty(); });
    begin_ = first_rows_[index];
    end_ = begin_ + static_cast<row_index>(rank.size);
  }

  /// Reads a block that lies in one rank, whose passes all have its rows in its order. False for any other.
  bool read_in_step(row_block block, std::span<const double*> out) {
    open_rank_of(block.rows.front());
    const auto is_in_step = [](const open_pass& open) {
      return open.pass != nullptr && open.pass->rows.empty();
    };
    const auto [lowest, highest] =
        block.consecutive ? std::ranges::minmax_result<row_index>{block.rows.front(), block.rows.back()}
                          : std::ranges::minmax(block.rows);
    if (!std::ranges::all_of(passes_, is_in_step) || !is_in_rank(lowest) || !is_in_rank(highest))
      return false;
    own_rows_.resize(block.rows.size());
    std::ranges::transform(block.rows, own_rows_.begin(), [&](row_index row) { return row - begin_; });
    block.rows = own_rows_;
    for (open_pass& pass : passes_) {
      pass.reader->read(block, pass.values);
      for (std::size_t i = 0; i < pass.outputs.size(); ++i) out[pass.outputs[i]] = pass.values[i];
    }
    return true;
  }

  /// Reads those of `rows` that the pass has, notes their positions, and returns how many they are.
  std::size_t read_pass(open_pass& open, std::span<const row_index> rows) {
    own_rows_.clear();
    positions_.clear();
    bool consecutive = true;
    for (std::size_t i = 0; i < rows.size() && open.pass != nullptr; ++i) {
      const row_index own = open.pass->rows.empty() ? rows[i] - begin_ : open.pass->rows[rows[i] - begin_];
      if (own == absent_row) continue;
      consecutive = consecutive && (own_rows_.empty() || own == own_rows_.back() + 1);
      own_rows_.push_back(own);
      positions_.push_back(i);
    }
    if (!own_rows_.empty()) open.reader->read({.rows = own_rows_, .consecutive = consecutive}, open.values);
    return own_rows_.size();
  }

  /// Spreads what `read_pass` gave over `count` values of a column, from `first` on.
  const double* scatter(const double* values, std::size_t output, std::size_t first, std::size_t count) {
    if (!buffer_) buffer_ = std::make_unique<block_buffer>(columns_.size());
    double* const column = buffer_->column(output);
    std::fill_n(column + first, count, missing_value);
    for (std::size_t i = 0; i < positions_.size(); ++i) column[first + positions_[i]] = values[i];
    return column;
  }

  std::span<const joined_rank> ranks_;
  std::span<const row_index> first_rows_;
  std::vector<column_id> columns_;
  row_index begin_ = 0;
  row_index end_ = 0;
  std::vector<open_pass> passes_;
  std::vector<row_index> own_rows_;
  std::vector<std::size_t> positions_;
  std::unique_ptr<block_buffer> buffer_;
};

class joined_source final : public column_source {
 public:
  explicit joined_source(std::vector<joined_rank> ranks) : ranks_{std::move(ranks)} {
    row_index first = 0;
    for (const joined_rank& rank : ranks_)
      first_rows_.push_back(std::exchange(first, first + static_cast<row_index>(rank.size)));
  }

  [[nodiscard]] std::unique_ptr<block_reader> open(std::span<const column_id> columns) const override {
    return std::make_unique<joined_reader>(ranks_, first_rows_, columns);
  }

 private:
  std::vector<joined_rank> ranks_;
  std::vector<row_index> first_rows_;
};

WAVEMETER_INLINE std::shared_ptr<const column_source> make_joined_source(std::vector<joined_rank> ranks) {
  return std::make_shared<joined_source>(std::move(ranks));
}

}  // namespace wavemeter::detail
