#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/read/packed/byte_packer.hpp>

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

namespace wavemeter::detail {

struct row_layout {
  std::vector<packed_field> fields{};
  std::size_t row_bytes = 0;
  /// Long rows are packed in whole bytes.
  std::optional<byte_packer> in_bytes{};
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
  std::size_t blocks_ = 0;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/packed/row_layout.ipp>
#endif
