#pragma once

#include <wavemeter/read/csv/count_tile.hpp>
#include <wavemeter/read/csv/csv_scan.hpp>
#include <wavemeter/read/io/limits.hpp>
#include <wavemeter/read/io/scatter_cache.hpp>
#include <wavemeter/read/packed/packed_source.hpp>
#include <wavemeter/read/wide/wide_source.hpp>

#include <algorithm>
#include <mutex>
#include <utility>

namespace wavemeter::detail {

/// Fetches a block's rows, and parses the opened fields.
class wide_block_reader final : public block_reader {
 public:
  wide_block_reader(const csv_file& file, std::span<const row_extent> extents,
                    std::span<const column_id> fields)
      : file_{&file},
        extents_{extents},
        fields_(fields.begin(), fields.end()),
        wanted_{fields, file.named_columns},
        reader_{file.text} {}

  void read(row_block block, std::span<const double*> out) override {
    values_.make_room(fields_.size(), block.rows.size());
    try {
      for (std::size_t done = 0; done < block.rows.size();) {
        const std::size_t fetched = fetch(block.rows.subspan(done));
        for (std::size_t first = 0; first < fetched; first += tile_rows) {
          const std::size_t count = std::min(tile_rows, fetched - first);
          split_tile(first, count);
          parse_tile(count, done + first);
        }
        done += fetched;
      }
    } catch (const row_fault& fault) {
      throw fault.located_in(file_->text);
    }
    for (std::size_t i = 0; i < fields_.size(); ++i) out[i] = values_.column(i);
  }

 private:
  static constexpr std::size_t tile_rows = std::tuple_size_v<row_tile>;
  static constexpr std::size_t fetch_bytes = mebibyte / 8;
  /// Copying this much costs less than another system call.
  static constexpr std::size_t largest_gap = 2048;

  struct fetched_row {
    row_extent extent;
    std::size_t at;
  };

  /// Copies the first of `rows` into `text_`, each with a newline after it, and returns how many.
  std::size_t fetch(std::span<const row_index> rows) {
    fetched_.clear();
    std::size_t used = 0;
    const auto has_room = [&](std::size_t bytes) {
      const bool mid_tile = fetched_.size() % tile_rows != 0;
      return fetched_.size() < rows.size() && (bytes < fetch_bytes || mid_tile);
    };
    while (has_room(used)) {
      row_extent run = extents_[rows[fetched_.size()]];
      fetched_.push_back({run, used});
      while (has_room(used + run.end - run.begin)) {
        const row_extent next = extents_[rows[fetched_.size()]];
        if (next.begin < run.end || next.begin > run.end + largest_gap) break;
        fetched_.push_back({next, used + next.begin - run.begin});
        run.end = next.end;
      }
      const std::size_t size = run.end - run.begin;
      text_.reserve(used + size + 1);
      reader_.read(run.begin, {text_.data() + used, size});
      text_.data()[used + size] = '\n';
      used += size + 1;
    }
    return fetched_.size();
  }

  void split_tile(std::size_t first, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const auto& [extent, at] = fetched_[first + i];
      csv_row& row = tile_.at(i);
      row.make_room(file_->names.size());
      const std::string_view text{text_.data() + at, extent.end - extent.begin + 1};
      if (!split_quickly(text, file_->delimiter, wanted_, row)) split_plainly(text, file_->delimiter, row);
      if (row.fields < file_->named_columns) throw changed_file(file_->text);
      row.offset = extent.begin;
    }
  }

  void parse_tile(std::size_t count, std::size_t first_value) {
    const auto parse_column = [&](std::size_t column) {
      double* const into = values_.column(column) + first_value;
      for (std::size_t i = 0; i < count; ++i) into[i] = file_->number(tile_[i], fields_[column]);
    };
    if (count < tile_rows) {
      for (std::size_t column = 0; column < fields_.size(); ++column) parse_column(column);
      return;
    }
    quick_counts(tile_, fields_, values_, first_value, declined_);
    for (const column_id column : declined_) parse_column(column);
  }

  const csv_file* file_;
  std::span<const row_extent> extents_;
  std::vector<column_id> fields_;
  field_filter wanted_;
  input_text::reader reader_;
  padded_buffer text_;
  std::vector<fetched_row> fetched_;
  row_tile tile_{};
  std::vector<column_id> declined_;
  block_buffer values_;
};

class wide_source final : public column_source {
 public:
  wide_source(csv_file file, std::vector<row_extent> extents)
      : file_{std::move(file)}, extents_{std::move(extents)} {}

  [[nodiscard]] std::unique_ptr<block_reader> open(std::span<const column_id> columns) const override {
    return std::make_unique<wide_block_reader>(file_, extents_, columns);
  }

 private:
  csv_file file_;
  std::vector<row_extent> extents_;
};

WAVEMETER_INLINE std::shared_ptr<const column_source> source_in_file(csv_file file,
                                                                     std::vector<row_extent> extents) {
  constexpr std::size_t short_row_bytes = 512;
  const std::size_t rows = extents.size();
  const bool has_short_rows = rows > block_rows && file.text.size() < rows * short_row_bytes;
  file.text = file.text.without_start();
  const auto source = std::make_shared<wide_source>(std::move(file), std::move(extents));
  return has_short_rows ? with_scatter_cache(source, rows) : source;
}

class kept_source final : public column_source {
 public:
  kept_source(csv_file file, std::size_t rows, kept_fields kept)
      : file_{std::move(file)}, rows_{rows}, kept_{std::move(kept)} {}

  [[nodiscard]] std::unique_ptr<block_reader> open(std::span<const column_id> columns) const override {
    std::vector<column_id> places;
    for (const column_id field : columns) {
      const auto found = std::ranges::lower_bound(kept_.fields, field);
      const auto place = static_cast<column_id>(found - kept_.fields.begin());
      if (found == kept_.fields.end() || *found != field || kept_.is_faulty[place])
        return in_file().open(columns);
      places.push_back(place);
    }
    return open_packed(kept_.values, places);
  }

 private:
  const column_source& in_file() const {
    const std::lock_guard guard{lock_};
    if (in_file_) return *in_file_;
    std::vector<row_extent> extents;
    extents.reserve(rows_);
    scan_rows(file_,
              [&](const csv_row& row) { extents.push_back({row.offset, row.offset + row.text.size()}); });
    if (extents.size() != rows_) throw changed_file(file_.text);
    in_file_ = source_in_file(file_, std::move(extents));
    return *in_file_;
  }

  csv_file file_;
  std::size_t rows_;
  kept_fields kept_;
  mutable std::mutex lock_;
  mutable std::shared_ptr<const column_source> in_file_;
};

WAVEMETER_INLINE std::shared_ptr<const column_source> source_in_memory(csv_file file, std::size_t rows,
                                                                       kept_fields kept) {
  file.text = file.text.without_start();
  return std::make_shared<kept_source>(std::move(file), rows, std::move(kept));
}

}  // namespace wavemeter::detail
