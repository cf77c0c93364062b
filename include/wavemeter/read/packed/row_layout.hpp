#pragma once

#include <wavemeter/core/config.hpp>

#include <bit>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// How a packed row holds one column. A value is `base` plus a whole number times a power of two; a column of
/// no width is `base` throughout, and one of a whole word has its doubles as they are.
struct packed_field {
  static constexpr std::uint8_t whole_word = 64;
  static constexpr unsigned fraction_bits = 52;

  double base = 0;
  /// The number lies in the word at `byte`, from `bit` on.
  std::uint32_t byte = 0;
  std::uint8_t bit = 0;
  std::uint8_t width = 0;
  std::uint8_t power = 0;

  [[nodiscard]] std::uint64_t mask() const { return (std::uint64_t{1} << width) - 1; }
  /// Added to a value's distance from the base, it leaves the number in the low bits of the sum.
  [[nodiscard]] std::uint64_t bias_bits() const {
    return std::bit_cast<std::uint64_t>(0x1p52) + (std::uint64_t{power} << fraction_bits);
  }
  [[nodiscard]] double bias() const { return std::bit_cast<double>(bias_bits()); }
};

struct row_layout {
  std::vector<packed_field> fields{};
  std::size_t row_bytes = 0;
};

/// The least room for `values`, which are one or more whole rows.
std::shared_ptr<const row_layout> tightest_layout(std::span<const double> values, std::size_t columns);

/// Gives block after block the same layout, as long as that wastes little. Rows from many such blocks, as a
/// report by kernel takes them, are then unpacked in one go. Threads may share it.
class common_layout {
 public:
  std::shared_ptr<const row_layout> fitting(std::span<const double> values, std::size_t columns);

 private:
  std::mutex lock_;
  std::shared_ptr<const row_layout> latest_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/packed/row_layout.ipp>
#endif
