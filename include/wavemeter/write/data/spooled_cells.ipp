#pragma once

#include <wavemeter/write/data/spooled_cells.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

namespace wavemeter::detail {

/// A value, and the number of its remark.
inline constexpr std::size_t spooled_cell_bytes = sizeof(double) + sizeof(std::uint32_t);

WAVEMETER_INLINE bool spooled_cells::take_on(std::size_t groups, std::map<std::string, table_cells> tables) {
  std::size_t cells = 0;
  for (const auto& [id, table] : tables) cells = std::max(cells, table.first + table.rows * table.columns);
  spool_.reset();
  if (groups < 2 || groups * cells <= most_held_) return false;
  groups_ = groups;
  batch_groups_ = std::max<std::size_t>(1, most_held_ / 8 / cells);
  tables_ = std::move(tables);
  latest_ = std::vector<std::atomic<const numbered_remark*>>(cells);
  numbers_.clear();
  remarks_ = {nullptr};
  open_.clear();
  offsets_.assign((groups + batch_groups_ - 1) / batch_groups_, 0);
  spool_.emplace("the report");
  return true;
}

WAVEMETER_INLINE std::uint32_t spooled_cells::number_of(const remark* said, std::size_t cell) {
  if (said == nullptr) return 0;
  const auto content = [](const remark& of) {
    return std::tie(of.cause, of.text, of.lacks, of.launches, of.unit);
  };
  const numbered_remark* const latest = latest_[cell].load(std::memory_order_acquire);
  if (latest != nullptr && content(*latest->said) == content(*said)) return latest->number;
  const std::lock_guard guard{lock_};
  const auto [entry, is_new] = numbers_.try_emplace(content(*said));
  if (is_new) {
    remarks_.push_back(std::make_shared<const remark>(*said));
    entry->second = {static_cast<std::uint32_t>(remarks_.size() - 1), remarks_.back().get()};
  }
  latest_[cell].store(&entry->second, std::memory_order_release);
  return entry->second.number;
}

WAVEMETER_INLINE void spooled_cells::put(std::size_t group, std::span<const result> cells) {
  const std::size_t batch = group / batch_groups_;
  const std::size_t groups = groups_in(batch);
  std::unique_lock guard{lock_};
  open_batch& open = open_[batch];
  if (open.bytes.empty()) open.bytes.resize(groups * latest_.size() * spooled_cell_bytes);
  guard.unlock();

  for (const auto& [id, table] : tables_) {
    for (std::size_t first = table.first; first < table.first + table.rows * table.columns;
         first += table.columns) {
      char* out = &open.bytes[(first * groups + group % batch_groups_ * table.columns) * spooled_cell_bytes];
      for (std::size_t cell = first; cell < first + table.columns; ++cell, out += spooled_cell_bytes) {
        const double value = *cells[cell];
        const std::uint32_t number = number_of(remark_of(cells[cell]), cell);
        std::memcpy(out, &value, sizeof value);
        std::memcpy(out + sizeof value, &number, sizeof number);
      }
    }
  }

  guard.lock();
  if (++open.groups_put < groups) return;
  offsets_[batch] = spool_.value().size();
  spool_.value().append(open.bytes);
  open_.erase(batch);
}

WAVEMETER_INLINE bool spooled_cells::finish() {
  if (spool_) written_ = std::move(*spool_).finish();
  return written_.has_value();
}

WAVEMETER_INLINE void spooled_cells::read(
    const table_cells& table, std::size_t batch, std::size_t first_row, std::size_t rows,
    const std::function<result*(std::size_t, std::size_t)>& place_of) const {
  const std::size_t groups = groups_in(batch);
  std::string bytes(rows * groups * table.columns * spooled_cell_bytes, '\0');
  input_text::reader{written_.value()}.read(
      offsets_[batch] + (table.first + first_row * table.columns) * groups * spooled_cell_bytes, bytes);
  const char* in = bytes.data();
  for (std::size_t i = 0; i < rows * groups; ++i) {
    for (result& cell : std::span{place_of(first_row + i / groups, i % groups), table.columns}) {
      double value = 0;
      std::uint32_t number = 0;
      std::memcpy(&value, in, sizeof value);
      std::memcpy(&number, in + sizeof value, sizeof number);
      // It owns nothing, which spares each value an atomic count of references.
      cell = result{value, shared_remark{shared_remark{}, remarks_[number].get()}};
      in += spooled_cell_bytes;
    }
  }
}

WAVEMETER_INLINE void spooled_cells::fill(report_table& table, std::size_t batch) const {
  table.values.resize(groups_in(batch) * table.rows.size() * table.columns.size());
  read(tables_.at(table.id), batch, 0, table.rows.size(),
       [&](std::size_t row, std::size_t group) { return &table.values[table.index_of(row, 0, group)]; });
}

WAVEMETER_INLINE report_table spooled_cells::row_alone(const report_table& table, std::size_t row) const {
  report_table alone{.grouped = true, .columns = table.columns, .rows = {table.rows[row]}};
  alone.values.resize(groups_ * table.columns.size());
  for (std::size_t batch = 0; batch < batches(); ++batch) {
    read(tables_.at(table.id), batch, row, 1, [&](std::size_t, std::size_t group) {
      return &alone.values[alone.index_of(0, 0, first_group(batch) + group)];
    });
  }
  return alone;
}

WAVEMETER_INLINE void for_each_batch(
    const report& found, const spooled_cells* spooled, const report_table& table,
    const std::function<bool(const report_table&, std::size_t, std::size_t)>& visit) {
  if (spooled == nullptr) {
    visit(table, 0, found.groups.size());
    return;
  }
  report_table part = table;
  for (std::size_t batch = 0; batch < spooled->batches(); ++batch) {
    spooled->fill(part, batch);
    if (!visit(part, spooled->first_group(batch), spooled->groups_in(batch))) return;
  }
}

}  // namespace wavemeter::detail
