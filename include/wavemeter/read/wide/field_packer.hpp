#pragma once

#include <wavemeter/read/csv/count_tile.hpp>
#include <wavemeter/read/wide/wide_source.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// One thread's room for parsing some fields of row after row, and packing them.
class field_packer {
 public:
  field_packer(const csv_file& file, std::span<const column_id> fields, common_layout& layout)
      : file_{&file},
        fields_{fields},
        layout_{&layout},
        declined_(fields.size()),
        block_values_{fields.size() *
                      std::clamp(cached_values / (fields.size() + 1), least_rows, block_rows)} {}

  /// Forgets any rows that a fault has left behind.
  void start() {
    used_ = 0;
    done_ = {.is_faulty = std::vector<bool>(fields_.size())};
  }

  void take(const csv_row& row) {
    if (fields_.empty()) return;
    if (values_.size() < used_ + fields_.size()) values_.resize(used_ + fields_.size());
    double* const out = &values_[used_];
    const std::size_t count = quick_counts(row, fields_, out, declined_.data());
    for (const column_id place : std::span{declined_}.first(count)) out[place] = parse(row, place);
    used_ += fields_.size();
    if (used_ == block_values_) pack();
  }

  [[nodiscard]] kept_fields finish() {
    pack();
    return std::move(done_);
  }

 private:
  /// What fits a core's cache beside the text; but each block costs as much as a few rows.
  static constexpr std::size_t cached_values = 50'000;
  static constexpr std::size_t least_rows = 32;

  double parse(const csv_row& row, column_id place) {
    const std::string_view field = row.field(fields_[place]);
    const std::int64_t count = quick_count(field);
    return count != not_a_count ? static_cast<double>(count) : parse_any(field, place);
  }

  [[gnu::noinline]] double parse_any(std::string_view field, column_id place) {
    if (done_.is_faulty[place]) return missing_value;
    const cell read = read_cell(field, file_->style);
    if (read.kind != cell_kind::number && read.kind != cell_kind::blank) done_.is_faulty[place] = true;
    return read.value;
  }

  [[gnu::noinline]] void pack() {
    done_.values.add_block(std::span{values_}.first(std::exchange(used_, 0)), fields_.size(), layout_);
  }

  const csv_file* file_;
  std::span<const column_id> fields_;
  common_layout* layout_;
  std::vector<column_id> declined_;
  std::size_t block_values_;
  std::vector<double> values_;
  std::size_t used_ = 0;
  kept_fields done_;
};

}  // namespace wavemeter::detail
