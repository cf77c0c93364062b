#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace wavemeter::detail {

using row_index = std::uint32_t;

/// A sequence of a table's rows, held as runs, so that a whole table costs nothing to select.
class row_set {
 public:
  row_set() = default;
  row_set(row_index first, std::size_t count) { append(first, count); }

  /// Adds the `count` rows from `first` on.
  void append(row_index first, std::size_t count = 1) {
    if (count == 0) return;
    if (runs_.empty() || runs_.back().first + (size_ - runs_.back().position) != first) {
      runs_.push_back({first, size_});
    }
    size_ += count;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  /// The set must not be empty.
  [[nodiscard]] row_index front() const { return runs_.front().first; }

  /// Fills `out` with the rows from `position` on, and tells whether they are consecutive.
  bool copy(std::size_t position, std::span<row_index> out) const {
    const auto starts_later = [](std::size_t wanted, const run& r) { return wanted < r.position; };
    auto current = std::upper_bound(runs_.begin(), runs_.end(), position, starts_later) - 1;
    const bool consecutive = end_of(current) - position >= out.size();
    for (; !out.empty(); ++current) {
      const std::size_t count = std::min(out.size(), end_of(current) - position);
      const auto first = static_cast<row_index>(current->first + (position - current->position));
      std::iota(out.data(), out.data() + count, first);
      out = out.subspan(count);
      position += count;
    }
    return consecutive;
  }

  template <class Visitor>
  void for_each(Visitor visit) const {
    for (auto current = runs_.begin(); current != runs_.end(); ++current) {
      const std::size_t count = end_of(current) - current->position;
      for (row_index i = 0; i < count; ++i) visit(current->first + i);
    }
  }

 private:
  struct run {
    row_index first;
    std::size_t position;
  };

  [[nodiscard]] std::size_t end_of(std::vector<run>::const_iterator current) const {
    return current + 1 == runs_.end() ? size_ : (current + 1)->position;
  }

  std::vector<run> runs_;
  std::size_t size_ = 0;
};

}  // namespace wavemeter::detail
