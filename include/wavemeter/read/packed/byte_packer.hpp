#pragma once

#include <wavemeter/core/cpu.hpp>
#include <wavemeter/read/packed/packed_field.hpp>

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// Packs rows whose fields take whole bytes, and of which those with a width count from 0 in steps of 1. That
/// is several times as fast as packing bits, and takes about a fifth more room.
class byte_packer {
 public:
  explicit byte_packer(std::span<const packed_field> fields) {
    for (std::uint32_t column = 0; column < fields.size(); ++column) {
      const packed_field& field = fields[column];
      const bool is_word = field.width == packed_field::whole_word;
      masks_.push_back(is_word ? 0 : field.mask());
      bases_.push_back(field.base);
      checked_.push_back(is_word ? 0 : ~std::uint64_t{0});
      // Adding -0 changes no double.
      if (field.width != 0) writers_.push_back({is_word ? -0.0 : bias, column, field.byte});
    }
  }

  /// Whether every value of these whole rows would come back as it is.
  [[nodiscard]] bool takes(std::span<const double> values) const { return with_lanes(round_trip{this, values}); }

  /// Writes up to a word past the row.
  void pack(const double* row, unsigned char* out) const {
    for (const writer& field : std::span{writers_}) {
      const double biased = row[field.column] + field.bias;
      std::memcpy(out + field.byte, &biased, sizeof biased);
    }
  }

 private:
  static constexpr double bias = 0x1p52;

  struct writer {
    double bias;
    std::uint32_t column;
    std::uint32_t byte;
  };

  struct round_trip {
    const byte_packer* packer;
    std::span<const double> values;

    /// The bits that change in so many rows.
    template <std::size_t Rows>
    [[gnu::always_inline]] std::uint64_t changes_in(const double* rows) const {
      const std::size_t columns = packer->masks_.size();
      std::uint64_t changed = 0;
      for (std::size_t i = 0; i < columns; ++i) {
        std::uint64_t in_column = 0;
#pragma GCC unroll 4
        for (std::size_t row = 0; row < Rows; ++row) {
          const double value = rows[row * columns + i];
          const std::uint64_t number = std::bit_cast<std::uint64_t>(value + bias) & packer->masks_[i];
          const double whole = std::bit_cast<double>(number | std::bit_cast<std::uint64_t>(bias)) - bias;
          in_column |= differing_bits(whole + packer->bases_[i], value);
        }
        changed |= in_column & packer->checked_[i];
      }
      return changed;
    }

    template <class Lanes>
    [[nodiscard, gnu::always_inline]] bool run() const {
      const std::size_t columns = packer->masks_.size();
      std::uint64_t changed = 0;
      std::size_t done = 0;
      for (; done + 4 * columns <= values.size(); done += 4 * columns) changed |= changes_in<4>(&values[done]);
      for (; done < values.size(); done += columns) changed |= changes_in<1>(&values[done]);
      return changed == 0;
    }
  };

  std::vector<std::uint64_t> masks_;
  std::vector<double> bases_;
  std::vector<std::uint64_t> checked_;
  std::vector<writer> writers_;
};

}  // namespace wavemeter::detail
