#pragma once

#include <wavemeter/core/missing.hpp>
#include <wavemeter/read/packed/packed_table.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// A dispatch, as one pass saw it.
struct launch {
  std::uint64_t id = 0;
  std::uint32_t kernel = 0;  ///< An index into the pass's `kernel_names`.
  std::uint32_t gpu = 0;
  std::uint32_t process = 0;      ///< An index into the pass's `processes`, if it has several.
  std::uint32_t correlation = 0;  ///< The low bits of Correlation_Id, or 0.
  double grid = missing_value;
  double workgroup = missing_value;
  double start = missing_value;
  double end = missing_value;
  double duration = missing_value;
};

inline void copy_times(const launch& from, launch& to) {
  to.start = from.start;
  to.end = from.end;
  to.duration = from.duration;
}

/// What the numbers that one chunk of a file gave its kernels and processes stand for in the whole.
struct chunk_numbering {
  std::vector<std::uint32_t> kernels{};
  std::vector<std::uint32_t> processes{};
};

/// The columns of `launch_table::as_columns`.
enum class launch_column : column_id { id, gpu, grid, workgroup, duration, start, end, kernel };

/// A list of launches, in about 8 bytes each. Copies share most of that.
class launch_table {
 public:
  /// Reads rows in any order, and fastest those near the one before. Only the members that the caller uses
  /// are unpacked.
  class walker {
   public:
    walker() = default;
    explicit walker(const launch_table& of) : table_{&of} {}

    [[gnu::always_inline]] launch operator[](std::size_t row) {
      if (row - first_ >= count_) seek(row);
      return block_ != nullptr ? unpack(*block_, row - first_, numbering_) : table_->open_[row - first_];
    }

   private:
    void seek(std::size_t row);

    const launch_table* table_ = nullptr;
    const packed_block* block_ = nullptr;
    const chunk_numbering* numbering_ = nullptr;
    std::size_t index_ = 0;
    std::size_t first_ = 0;
    std::size_t count_ = 0;
  };

  class iterator {
   public:
    using value_type = launch;
    using difference_type = std::ptrdiff_t;

    iterator() = default;
    iterator(const launch_table& of, std::size_t row) : launches_{of}, row_{row} {}

    [[gnu::always_inline]] launch operator*() const { return launches_[row_]; }
    iterator& operator++() {
      ++row_;
      return *this;
    }
    void operator++(int) { ++row_; }
    bool operator==(const iterator& other) const { return row_ == other.row_; }

   private:
    mutable walker launches_;
    std::size_t row_ = 0;
  };

  [[nodiscard]] std::size_t size() const { return packed_.size() + open_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] iterator begin() const { return {*this, 0}; }
  [[nodiscard]] iterator end() const { return {*this, size()}; }
  [[nodiscard]] launch at(std::size_t row) const { return walker{*this}[row]; }
  [[nodiscard]] launch back() const { return at(size() - 1); }

  /// Whether no id is below the one before.
  [[nodiscard]] bool is_in_id_order() const { return is_in_id_order_; }
  [[nodiscard]] bool is_of_one_gpu() const { return is_of_one_gpu_; }
  /// Whether some id is that of the launch before.
  [[nodiscard]] bool repeats_ids() const { return repeats_ids_; }
  [[nodiscard]] bool has_all_durations() const { return has_all_durations_; }

  /// One member of the launches from row `first` on, several times as fast as a walker.
  void read(launch_column column, std::size_t first, std::span<double> out) const;
  /// A double would round them.
  void read_ids(std::size_t first, std::span<std::uint64_t> out) const;

  void push_back(const launch& added) {
    if (open_.size() == block_rows) seal();
    meet(added, added);
    if (is_missing(added.duration)) has_all_durations_ = false;
    open_.push_back(added);
  }
  /// Packs the last rows too.
  void seal();
  /// `later` is sealed, and has its kernels and processes numbered in its own way.
  void append(const launch_table& later, chunk_numbering numbering);

  [[nodiscard]] std::shared_ptr<const column_source> as_columns() const;

 private:
  /// Numbers that are the same in most rows of a block, and so take no bits.
  struct stored {
    enum : std::uint8_t {
      id_high,
      id_past_row,
      kernel,
      gpu,
      process,
      correlation,
      grid,
      workgroup,
      start,
      duration,
      end_past_duration,
      /// Where the one before cannot give it.
      other_end,
      count
    };
  };

  [[gnu::always_inline]] static std::uint32_t whole(const packed_block& block, std::size_t row,
                                                    std::size_t field) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(block.at(row, field)));
  }

  [[gnu::always_inline]] static launch unpack(const packed_block& block, std::size_t row,
                                              const chunk_numbering* numbering) {
    launch read{.id = std::uint64_t{whole(block, row, stored::id_high)} << 32U |
                      (whole(block, row, stored::id_past_row) + static_cast<std::uint32_t>(row)),
                .kernel = whole(block, row, stored::kernel),
                .gpu = whole(block, row, stored::gpu),
                .process = whole(block, row, stored::process),
                .correlation = whole(block, row, stored::correlation),
                .grid = block.at(row, stored::grid),
                .workgroup = block.at(row, stored::workgroup),
                .start = block.at(row, stored::start),
                .duration = block.at(row, stored::duration)};
    read.end = read.start + read.duration + block.at(row, stored::end_past_duration);
    if (is_missing(read.end)) read.end = block.at(row, stored::other_end);
    if (numbering != nullptr) {
      read.kernel = numbering->kernels[read.kernel];
      read.process = numbering->processes[read.process];
    }
    return read;
  }

  /// Calls `in_block(index, row in it, place in the output, count)` for the packed ones of `count` rows, and
  /// returns how many those are.
  std::size_t for_packed_rows(std::size_t first, std::size_t count, const auto& in_block) const {
    std::size_t done = 0;
    for (std::size_t index = packed_.block_of(first); done < count && index < packed_.block_count();
         ++index) {
      const std::size_t some = std::min(count - done, packed_.first_row(index + 1) - first - done);
      in_block(index, first + done - packed_.first_row(index), done, some);
      done += some;
    }
    return done;
  }

  /// Takes note of the order and the GPU of rows that are about to be added.
  void meet(const launch& first, const launch& last);

  packed_table packed_;
  /// By block; null where the numbers are the table's own.
  std::vector<std::shared_ptr<const chunk_numbering>> numberings_;
  std::vector<launch> open_;
  std::uint64_t last_id_ = 0;
  std::uint32_t last_gpu_ = 0;
  bool is_in_id_order_ = true;
  bool is_of_one_gpu_ = true;
  bool repeats_ids_ = false;
  bool has_all_durations_ = true;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/packed/launch_table.ipp>
#endif
