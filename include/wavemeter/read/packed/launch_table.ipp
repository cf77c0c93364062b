#pragma once

#include <wavemeter/read/packed/launch_table.hpp>

#include <array>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE void launch_table::walker::seek(std::size_t row) {
  const packed_table& packed = table_->packed_;
  const std::size_t index = index_ = packed.block_of(row, index_);
  first_ = packed.first_row(index);
  const bool is_open = index == packed.block_count();
  block_ = is_open ? nullptr : &packed.block(index);
  numbering_ = is_open ? nullptr : table_->numberings_[index].get();
  count_ = is_open ? table_->open_.size() : block_->rows();
}

WAVEMETER_INLINE void launch_table::meet(const launch& first, const launch& last) {
  if (!empty()) {
    if (first.id < last_id_) is_in_id_order_ = false;
    if (first.id == last_id_) repeats_ids_ = true;
    if (first.gpu != last_gpu_) is_of_one_gpu_ = false;
  }
  last_id_ = last.id;
  last_gpu_ = last.gpu;
}

[[gnu::noinline]] WAVEMETER_INLINE void launch_table::seal() {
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
  repeats_ids_ = repeats_ids_ || later.repeats_ids_;
  has_all_durations_ = has_all_durations_ && later.has_all_durations_;
  packed_.append(later.packed_);
  numberings_.resize(packed_.block_count(), std::make_shared<const chunk_numbering>(std::move(numbering)));
}

template <auto Member>
void read_launch_member(launch_table::walker launches, const auto& row_at, std::span<double> out) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = static_cast<double>(launches[row_at(i)].*Member);
}

void read_launches(const launch_table& launches, launch_column column, const auto& row_at,
                   std::span<double> out) {
  const launch_table::walker all{launches};
  switch (column) {
    case launch_column::id: return read_launch_member<&launch::id>(all, row_at, out);
    case launch_column::gpu: return read_launch_member<&launch::gpu>(all, row_at, out);
    case launch_column::grid: return read_launch_member<&launch::grid>(all, row_at, out);
    case launch_column::workgroup: return read_launch_member<&launch::workgroup>(all, row_at, out);
    case launch_column::duration: return read_launch_member<&launch::duration>(all, row_at, out);
    case launch_column::start: return read_launch_member<&launch::start>(all, row_at, out);
    case launch_column::end: return read_launch_member<&launch::end>(all, row_at, out);
    case launch_column::kernel: return read_launch_member<&launch::kernel>(all, row_at, out);
  }
}

WAVEMETER_INLINE void launch_table::read(launch_column column, std::size_t first,
                                         std::span<double> out) const {
  // By column. Ids and ends are stored in parts.
  constexpr std::array fields{stored::count,    stored::gpu,   stored::grid,  stored::workgroup,
                              stored::duration, stored::start, stored::count, stored::kernel};
  const auto field = fields.at(static_cast<std::size_t>(column));
  const std::size_t done =
      for_packed_rows(first, field == stored::count ? 0 : out.size(),
                      [&](std::size_t index, std::size_t row, std::size_t place, std::size_t count) {
                        packed_.block(index).read(field, row, count, &out[place]);
                        if (field != stored::kernel || !numberings_[index]) return;
                        const std::vector<std::uint32_t>& kernels = numberings_[index]->kernels;
                        for (double& kernel : out.subspan(place, count))
                          kernel = kernels[static_cast<std::uint32_t>(kernel)];
                      });
  read_launches(*this, column, [&](std::size_t i) { return first + done + i; }, out.subspan(done));
}

WAVEMETER_INLINE void launch_table::read_ids(std::size_t first, std::span<std::uint64_t> out) const {
  std::size_t done = for_packed_rows(
      first, out.size(), [&](std::size_t index, std::size_t row, std::size_t place, std::size_t count) {
        const packed_block& block = packed_.block(index);
        const bool are_in_step = block.layout().fields[stored::id_high].width == 0 &&
                                 block.layout().fields[stored::id_past_row].width == 0;
        const std::uint64_t first_id = unpack(block, row, nullptr).id;
        for (std::size_t i = 0; i < count; ++i)
          out[place + i] = are_in_step ? first_id + i : unpack(block, row + i, nullptr).id;
      });
  for (; done < out.size(); ++done) out[done] = open_[first + done - packed_.size()].id;
}

class launch_reader final : public block_reader {
 public:
  launch_reader(const launch_table& launches, std::span<const column_id> columns)
      : launches_{&launches}, columns_(columns.begin(), columns.end()) {}

  void read(row_block block, std::span<const double*> out) override {
    buffer_.make_room(columns_.size(), block.rows.size());
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const auto column = static_cast<launch_column>(columns_[i]);
      const std::span values{buffer_.column(i), block.rows.size()};
      out[i] = values.data();
      if (block.consecutive) {
        launches_->read(column, block.rows.front(), values);
      } else {
        read_launches(*launches_, column, [&](std::size_t at) { return block.rows[at]; }, values);
      }
    }
  }

 private:
  const launch_table* launches_;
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
