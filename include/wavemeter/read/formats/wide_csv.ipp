#pragma once

#include <wavemeter/read/csv/count_tile.hpp>
#include <wavemeter/read/csv/csv_scan.hpp>
#include <wavemeter/read/formats/launch_parser.hpp>
#include <wavemeter/read/formats/wide_csv.hpp>
#include <wavemeter/read/io/limits.hpp>
#include <wavemeter/read/io/scatter_cache.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace wavemeter::detail {

/// Where a row lies in its file, without the newline.
struct row_extent {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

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

/// One column per field.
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

struct wide_index {
  std::vector<launch> launches{};
  std::vector<row_extent> extents{};
  kernel_pool kernels{};
  process_pool processes{};
  bool numbers_gpus_by_type = false;
};

class wide_indexer final : public chunk_parser {
 public:
  wide_indexer(const csv_file& file, const column_roles& roles, wide_index& all)
      : parser_{file, roles}, file_bytes_{file.text.size()}, all_{&all} {}

  void take(const csv_row& row) override {
    launches_.push_back(parser_.parse(row));
    extents_.push_back({row.offset, row.offset + row.text.size()});
  }

  void hand_over() override {
    if (all_->launches.empty() && !launches_.empty()) reserve_for_file();
    const std::vector<std::uint32_t> kernels = parser_.kernel_numbers_in(all_->kernels);
    const std::vector<std::uint32_t> processes = parser_.process_numbers_in(all_->processes);
    for (launch& each : launches_) {
      each.kernel = kernels[each.kernel];
      each.process = processes[each.process];
    }
    if (parser_.numbers_gpus_by_type()) all_->numbers_gpus_by_type = true;
    all_->launches.insert(all_->launches.end(), launches_.begin(), launches_.end());
    all_->extents.insert(all_->extents.end(), extents_.begin(), extents_.end());
  }

 private:
  /// From the length of the first rows, within bounds in case they mislead.
  void reserve_for_file() {
    constexpr std::uint64_t most_rows = 2'000'000;
    const std::uint64_t row_bytes = extents_.back().end / extents_.size();
    const std::uint64_t rows = std::min(most_rows, (file_bytes_ + file_bytes_ / 16) / row_bytes);
    all_->launches.reserve(rows);
    all_->extents.reserve(rows);
  }

  launch_parser parser_;
  std::uint64_t file_bytes_;
  wide_index* all_;
  std::vector<launch> launches_;
  std::vector<row_extent> extents_;
};

WAVEMETER_INLINE std::vector<column_info> labelled_columns(const csv_file& file) {
  constexpr std::size_t sampled_bytes = mebibyte / 16;
  std::vector<column_info> columns = wide_columns(file.names);
  std::vector<std::size_t> without_number;
  for (std::size_t i = 0; i < file.named_columns; ++i) {
    if (!columns[i].name.empty()) without_number.push_back(i);
  }
  try {
    text_cursor cursor{file.text, file.first_row_offset};
    csv_row row;
    while (!without_number.empty() && cursor.next_row(file, file.first_row_offset + sampled_bytes, row)) {
      std::erase_if(without_number, [&](std::size_t field) {
        const bool is_count = quick_count(row.field(field)) != not_a_count;
        const cell_kind kind = is_count ? cell_kind::number : read_cell(row.field(field), file.style).kind;
        if (kind == cell_kind::blank) return false;
        // Text in a hardware counter is a fault, which is for its reader to report.
        columns[field].is_label = kind == cell_kind::text && !is_hardware_counter(columns[field].name);
        return !columns[field].is_label;
      });
    }
  } catch (const row_fault& fault) {
    throw fault.located_in(file.text);
  }
  // A label that is named like a launch field must not stand for it.
  for (column_info& column : columns) {
    if (column.is_label && std::ranges::count(resource_names, column.name) != 0) column.name.clear();
  }
  return columns;
}

WAVEMETER_INLINE pass_data read_wide_csv(const csv_file& file, const execution& run) {
  const column_roles roles{file.names};
  wide_index index;
  scan_in_chunks(file, {launch_parser::parsed_fields(roles), file.named_columns}, run,
                 [&] { return std::make_unique<wide_indexer>(file, roles, index); });
  if (!roles.has(column_role::id)) {
    for (std::size_t row = 0; row < index.launches.size(); ++row) index.launches[row].id = row;
  }
  pass_data pass{.launches = std::move(index.launches),
                 .kernel_names = std::make_shared<std::vector<std::string>>(index.kernels.names()),
                 .columns = labelled_columns(file),
                 .source = std::make_shared<wide_source>(file, std::move(index.extents)),
                 .has_grid = roles.has(column_role::grid),
                 .has_workgroup = roles.has(column_role::workgroup),
                 .has_times = roles.has_times(),
                 .has_ids = roles.has(column_role::id),
                 .has_gpu = roles.has(column_role::gpu),
                 .numbers_gpus_by_type = index.numbers_gpus_by_type};
  if (roles.has(column_role::process) || roles.has(column_role::guid))
    pass.processes = index.processes.names();
  if (const auto lds = roles[column_role::lds]; lds && header_key(file.names[*lds]) == "GROUP_SEGMENT_SIZE")
    pass.total_lds_column = static_cast<column_id>(*lds);
  pass.counter_set = counter_set_of(pass.columns);
  constexpr std::size_t short_row_bytes = 512;
  const std::size_t rows = pass.launches.size();
  if (rows > block_rows && file.text.size() < rows * short_row_bytes)
    pass.source = with_scatter_cache(pass.source, rows);
  return pass;
}

}  // namespace wavemeter::detail
