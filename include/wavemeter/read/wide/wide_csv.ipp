#pragma once

#include <wavemeter/read/csv/csv_scan.hpp>
#include <wavemeter/read/discover/file_names.hpp>
#include <wavemeter/read/formats/launch_parser.hpp>
#include <wavemeter/read/wide/field_packer.hpp>
#include <wavemeter/read/wide/wide_csv.hpp>

#include <algorithm>
#include <exception>
#include <utility>

namespace wavemeter::detail {

/// What one reading of a wide file gives: either the `kept` fields, or the `extents` to find any.
struct wide_index {
  std::optional<kept_fields> kept{};
  std::vector<row_extent> extents{};
  launch_table launches{};
  kernel_pool kernels{};
  process_pool processes{};
  bool numbers_gpus_by_type = false;
  /// Of the keeper's limit.
  std::int64_t claimed_bytes = 0;
};

struct too_much_to_keep : std::exception {};

class wide_indexer final : public chunk_parser {
 public:
  /// `packer` is null if no fields are kept.
  wide_indexer(const csv_file& file, const column_roles& roles, field_packer* packer, column_keeper& keeper,
               wide_index& all)
      : parser_{file, roles}, file_bytes_{file.text.size()}, packer_{packer}, keeper_{&keeper}, all_{&all} {
    if (packer_ != nullptr) packer_->start();
  }

  [[gnu::flatten]] void take(const csv_row& row) override {
    launches_.push_back(parser_.parse(row));
    end_ = row.offset + row.text.size();
    if (packer_ != nullptr) return packer_->take(row);
    extents_.push_back({row.offset, end_});
  }

  void finish() override {
    launches_.seal();
    if (packer_ != nullptr) kept_ = packer_->finish();
  }

  void hand_over() override {
    if (launches_.empty()) return;
    all_->launches.append(
        launches_, {parser_.kernel_numbers_in(all_->kernels), parser_.process_numbers_in(all_->processes)});
    if (parser_.numbers_gpus_by_type()) all_->numbers_gpus_by_type = true;
    if (all_->kept) return hand_over_fields(*all_->kept);
    // From the length of the first rows, within bounds in case they mislead.
    constexpr double most_rows = 2e6;
    if (all_->extents.empty())
      all_->extents.reserve(
          static_cast<std::size_t>(std::min(most_rows, 1.06 * for_whole_file(extents_.size()))));
    all_->extents.insert(all_->extents.end(), extents_.begin(), extents_.end());
  }

 private:
  /// What an amount that has been reached at the end of this chunk comes to at the end of the file.
  [[nodiscard]] double for_whole_file(std::size_t so_far) const {
    return static_cast<double>(so_far) * static_cast<double>(file_bytes_) / static_cast<double>(end_);
  }

  void hand_over_fields(kept_fields& whole) {
    whole.values.append(kept_.values);
    for (std::size_t i = 0; i < whole.is_faulty.size(); ++i) {
      if (kept_.is_faulty[i]) whole.is_faulty[i] = true;
    }
    const auto expected = static_cast<std::int64_t>(for_whole_file(whole.values.bytes()));
    if (!keeper_->claim(expected - all_->claimed_bytes)) throw too_much_to_keep{};
    all_->claimed_bytes = expected;
  }

  launch_parser parser_;
  std::uint64_t file_bytes_;
  field_packer* packer_;
  column_keeper* keeper_;
  wide_index* all_;
  launch_table launches_;
  std::uint64_t end_ = 0;
  std::vector<row_extent> extents_;
  kept_fields kept_;
};

inline wide_index index_wide_file(const csv_file& file, const column_roles& roles,
                                  const std::optional<std::vector<column_id>>& kept, column_keeper& keeper,
                                  const execution& run) {
  wide_index index;
  std::vector<std::uint32_t> parsed = launch_parser::parsed_fields(roles);
  common_layout layout;
  std::vector<field_packer> packers;
  if (kept) {
    index.kept = {.fields = *kept, .is_faulty = std::vector<bool>(kept->size())};
    parsed.insert(parsed.end(), kept->begin(), kept->end());
    packers.resize(worker_count(run.threads), {file, *kept, layout});
  }
  try {
    scan_in_chunks(file, {parsed, file.named_columns}, run, [&](unsigned worker) {
      return std::make_unique<wide_indexer>(file, roles, kept ? &packers[worker] : nullptr, keeper, index);
    });
    return index;
  } catch (const too_much_to_keep&) {
    keeper.claim(-std::exchange(index, {}).claimed_bytes);
    return index_wide_file(file, roles, std::nullopt, keeper, run);
  }
}

inline launch_table numbered_in_order(const launch_table& launches) {
  launch_table numbered;
  for (launch each : launches) {
    each.id = numbered.size();
    numbered.push_back(each);
  }
  return numbered;
}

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

WAVEMETER_INLINE pass_data read_wide_csv(const csv_file& file, column_keeper& keeper, const execution& run) {
  const column_roles roles{file.names};
  std::vector<column_info> columns = labelled_columns(file);
  const auto needed = file.text.is_in_memory() ? std::nullopt
                                               : keeper.needed(std::span{columns}.first(file.named_columns),
                                                               to_upper(file_stem(file.text.name())));
  wide_index index = index_wide_file(file, roles, needed, keeper, run);
  pass_data pass{.launches = roles.has(column_role::id) ? index.launches : numbered_in_order(index.launches),
                 .kernel_names = std::make_shared<std::vector<std::string>>(index.kernels.names()),
                 .columns = std::move(columns),
                 .source = index.kept ? source_in_memory(file, index.launches.size(), std::move(*index.kept))
                                      : source_in_file(file, std::move(index.extents)),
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
  return pass;
}

}  // namespace wavemeter::detail
