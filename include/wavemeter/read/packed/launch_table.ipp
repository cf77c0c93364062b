#pragma once

#include <wavemeter/read/packed/launch_table.hpp>

#include <array>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE void launch_table::walker::seek(std::size_t row) {
  const packed_table& packed = table_->packed_;
  const std::size_t index = packed.block_of(row);
  first_ = packed.first_row(index);
  const bool is_open = index == packed.block_count();
  block_ = is_open ? nullptr : &packed.block(index);
  numbering_ = is_open ? nullptr : table_->numberings_[index].get();
  count_ = is_open ? table_->open_.size() : block_->rows();
}

WAVEMETER_INLINE void launch_table::meet(const launch& first, const launch& last) {
  if (!empty() && first.id < last_id_) is_in_id_order_ = false;
  if (!empty() && first.gpu != last_gpu_) is_of_one_gpu_ = false;
  last_id_ = last.id;
  last_gpu_ = last.gpu;
}

WAVEMETER_INLINE void launch_table::seal() {
  if (open_.empty()) return;
  std::vector<double> values(open_.size() * stored::count);
  for (std::size_t row = 0; row < open_.size(); ++row) {
    const launch& each = open_[row];
    const double usual_end = each.start + each.duration;
    const bool has_usual_end = usual_end + (each.end - usual_end) == each.end;
    const std::array<double, stored::count> fields{
        static_cast<double>(each.id >> 32U),
        static_cast<double>(static_cast<std::uint32_t>(each.id)) - static_cast<double>(row),
        static_cast<double>(each.kernel),
        static_cast<double>(each.gpu),
        static_cast<double>(each.process),
        static_cast<double>(each.correlation),
        each.grid,
        each.workgroup,
        each.start,
        each.duration,
        has_usual_end ? each.end - usual_end : missing_value,
        has_usual_end ? missing_value : each.end};
    std::ranges::copy(fields, &values[row * stored::count]);
  }
  packed_.add_block(values, stored::count);
  numberings_.emplace_back();
  open_.clear();
}

WAVEMETER_INLINE void launch_table::append(const launch_table& later, chunk_numbering numbering) {
  if (later.empty()) return;
  seal();
  meet(later.at(0), later.back());
  is_in_id_order_ = is_in_id_order_ && later.is_in_id_order_;
  is_of_one_gpu_ = is_of_one_gpu_ && later.is_of_one_gpu_;
  packed_.append(later.packed_);
  numberings_.resize(packed_.block_count(), std::make_shared<const chunk_numbering>(std::move(numbering)));
}

class launch_reader final : public block_reader {
 public:
  launch_reader(const launch_table& launches, std::span<const column_id> columns)
      : launches_{launches}, columns_(columns.begin(), columns.end()) {}

  void read(row_block block, std::span<const double*> out) override {
    buffer_.make_room(columns_.size(), block.rows.size());
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      out[i] = buffer_.column(i);
      read_column(static_cast<launch_column>(columns_[i]), block.rows, buffer_.column(i));
    }
  }

 private:
  template <auto Member>
  void read_member(std::span<const row_index> rows, double* out) {
    for (const row_index row : rows) *out++ = static_cast<double>(launches_[row].*Member);
  }

  void read_column(launch_column column, std::span<const row_index> rows, double* out) {
    switch (column) {
      case launch_column::id: return read_member<&launch::id>(rows, out);
      case launch_column::gpu: return read_member<&launch::gpu>(rows, out);
      case launch_column::grid: return read_member<&launch::grid>(rows, out);
      case launch_column::workgroup: return read_member<&launch::workgroup>(rows, out);
      case launch_column::duration: return read_member<&launch::duration>(rows, out);
      case launch_column::start: return read_member<&launch::start>(rows, out);
      case launch_column::end: return read_member<&launch::end>(rows, out);
    }
  }

  launch_table::walker launches_;
  std::vector<column_id> columns_;
  block_buffer buffer_;
};

class launch_source final : public column_source {
 public:
  explicit launch_source(launch_table launches) : launches_{std::move(launches)} {}

  [[nodiscard]] std::unique_ptr<block_reader> open(std::span<const column_id> columns) const override {
    return std::make_unique<launch_reader>(launches_, columns);
  }

 private:
  launch_table launches_;
};

WAVEMETER_INLINE std::shared_ptr<const column_source> launch_table::as_columns() const {
  return std::make_shared<launch_source>(*this);
}

}  // namespace wavemeter::detail
