#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/data/instruction_sets.hpp>
#include <wavemeter/read/packed/packed_field.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// Packs rows whose fields take whole bytes, and of which those with a width count from 0 in steps of 1. That
/// is several times as fast as packing bits, and takes about a fifth more room.
class byte_packer {
 public:
  /// How far `pack` may write past a row.
  static constexpr std::size_t overrun = 64;

  explicit byte_packer(std::span<const packed_field> fields);

  /// Whether every value of these whole rows would come back as it is.
  [[nodiscard]] bool takes(std::span<const double> values,
                           instruction_set with = best_instruction_set()) const;
  void pack(const double* row, unsigned char* out, instruction_set with = best_instruction_set()) const;

 private:
  struct round_trip;
  struct with_avx512;

  /// A field of some width.
  struct single {
    double bias;
    std::uint32_t column;
    std::uint32_t byte;
  };

  /// Eight columns side by side, with a bit for each of their bytes that is kept, and for each column.
  struct eight {
    std::uint64_t kept_bytes;
    std::uint32_t column;
    std::uint32_t byte;
    std::uint8_t kept_columns;
    std::uint8_t biased_columns;
  };

  std::vector<std::uint64_t> masks_;
  std::vector<double> bases_;
  std::vector<std::uint64_t> checked_;
  std::vector<single> singles_;
  std::vector<eight> eights_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/packed/byte_packer.ipp>
#endif
