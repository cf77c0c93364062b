#pragma once

// Results as a stream of bits, six to a character of base 64. page/script/packed.js reads it.
//
// A series is results whose count the reader knows, such as a column of a table:
//   their remarks, in runs   the remark's index, then a bit for "all the rest" or else the run's length less
//   one then, if any has a value the decimal places of them all, and the least as an integer of those places
//   then, if several have    the width in bits of their distances from the least, and each distance

#include <wavemeter/core/result.hpp>
#include <wavemeter/write/html/page_pool.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace wavemeter::detail {

/// A number is rounded to so many decimal places, or to so many significant digits if that keeps more.
struct precision {
  int places = 0;
  int digits = 0;
};

class number_packer {
 public:
  number_packer();

  void add(const result& value, precision kept) { add_series({&value, 1}, kept); }
  void add_series(std::span<const result> values, precision kept);
  /// The text of all that was added since the last call.
  [[nodiscard]] std::string take();

  /// The text of results that are each a series, after their count.
  [[nodiscard]] std::string list(std::span<const result> values, precision kept);
  /// The text of one series, after its count.
  [[nodiscard]] std::string series(std::span<const result> values, precision kept);

  /// The reasons and notes that the indices refer to. The first is that of a plain value.
  [[nodiscard]] page_pool& remarks() { return remarks_; }
  /// Remarks are known by their address, which holds only while their results live.
  void forget_addresses() { known_.clear(); }

 private:
  /// `digits` divided by ten to the power of `places`.
  struct decimal {
    double digits;
    int places;
  };

  [[nodiscard]] static decimal rounded(double value, precision kept);
  [[nodiscard]] std::size_t remark_index(const result& value);
  void add_remarks(std::span<const result> values);
  void add_numbers(double largest);
  void put(std::uint64_t bits, unsigned width);
  void put_small(std::uint64_t number);
  void put_large(std::int64_t number);

  page_pool remarks_;
  std::unordered_map<const remark*, std::size_t> known_;
  std::vector<decimal> numbers_;
  std::string text_;
  std::uint64_t pending_ = 0;
  unsigned pending_width_ = 0;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/html/number_packer.ipp>
#endif
