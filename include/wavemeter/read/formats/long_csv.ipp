#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/read/csv/csv_scan.hpp>
#include <wavemeter/read/formats/launch_parser.hpp>
#include <wavemeter/read/formats/long_csv.hpp>
#include <wavemeter/read/formats/long_form.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>

namespace wavemeter::detail {

/// A counter's name as a worker has found it written.
struct written_counter {
  std::string_view field{};
  /// The one that came next the last time.
  written_counter* successor = nullptr;
  /// The builder's. Only for whoever hands a chunk over.
  std::optional<std::uint32_t> number{};
};

/// One worker's, for all its chunks. Its entries stay where they are, so another may hand those chunks over.
using written_counters = std::unordered_map<std::string, written_counter, string_hash, std::equal_to<>>;

/// Most of a long file is repetition: a row differs from the one before only in its counter and value, and
/// the counters come in the same order for each dispatch. Both are checked, and neither is required.
class long_chunk_parser final : public chunk_parser {
 public:
  long_chunk_parser(const csv_file& file, const column_roles& roles, written_counters& counters,
                    long_form_builder& all, bool& numbers_gpus_by_type)
      : file_{&file},
        name_field_{*roles[column_role::counter_name]},
        value_field_{*roles[column_role::counter_value]},
        // Rows are compared from the first field that means something, which leaves out an index column.
        first_field_{file.names.front().empty() ? 1U : 0U},
        parser_{file, roles},
        counters_{&counters},
        all_{&all},
        numbers_gpus_by_type_{&numbers_gpus_by_type} {}

  void take(const csv_row& row) override {
    if (!repeats_launch(row)) runs_.push_back({row.offset, parser_.parse(row), parser_.resources(row)});
    written_counter& counter = counter_of(row);
    add(counter, row.offset, value_of(row));
  }

  /// Takes the rows that are the last but for the expected counter and a count.
  void take_alike(text_cursor& rows) override {
    if (first_field_ != 0 || value_field_ < name_field_) return;
    for (written_counter* next = entries_.back().counter->successor; next != nullptr;
         next = next->successor) {
      const std::string_view ahead = rows.ahead();
      std::string_view rest = ahead;
      if (!drop_start(rest, launch_text_[0]) || !drop_start(rest, next->field) ||
          !drop_start(rest, launch_text_[1]))
        return;
      const std::string_view digits{
          rest.begin(), std::ranges::find_if(rest, [](char c) { return !is_digit(c) && c != '.'; })};
      rest.remove_prefix(digits.size());
      const std::int64_t count = quick_count(digits);
      if (count == not_a_count || !drop_start(rest, launch_text_[2]) || !rest.starts_with('\n')) return;
      add(*next, rows.offset(), static_cast<double>(count));
      rows.skip(ahead.size() - rest.size() + 1);
    }
  }

  void hand_over() override {
    const std::vector<std::uint32_t> kernels = parser_.kernel_numbers_in(all_->kernels());
    const std::vector<std::uint32_t> processes = parser_.process_numbers_in(all_->processes());
    if (parser_.numbers_gpus_by_type()) *numbers_gpus_by_type_ = true;
    std::size_t next = 0;
    for (run& each : runs_) {
      each.dispatch.kernel = kernels[each.dispatch.kernel];
      try {
        all_->begin(processes[each.dispatch.process], each.dispatch, each.resources);
        for (; next < each.end; ++next) {
          written_counter& counter = *entries_[next].counter;
          if (!counter.number) counter.number = all_->counter_number(field_text(counter.field));
          all_->add(*counter.number, entries_[next].value);
        }
      } catch (const error& fault) {
        throw row_fault{each.offset + entries_[next].offset_in_run, name_field_ + 1, fault.cause()};
      }
    }
  }

 private:
  /// Rows about one dispatch; its entries end at `end`.
  struct run {
    std::uint64_t offset = 0;
    launch dispatch{};
    launch_resources resources{};
    std::size_t end = 0;
  };
  struct entry {
    written_counter* counter;
    std::uint32_t offset_in_run;
    double value;
  };

  [[gnu::always_inline]] static bool drop_start(std::string_view& text, std::string_view start) {
    // Most of those between and after the two fields are too short to be worth a call.
    const bool is_there = start.size() == 1 ? text.starts_with(start.front()) : text.starts_with(start);
    if (is_there) text.remove_prefix(start.size());
    return is_there;
  }

  void add(written_counter& counter, std::uint64_t offset, double value) {
    run& current = runs_.back();
    entries_.push_back({&counter, static_cast<std::uint32_t>(offset - current.offset), value});
    current.end = entries_.size();
  }

  bool repeats_launch(const csv_row& row) {
    const auto [low, high] = std::minmax(name_field_, value_field_);
    const auto end_of = [&](std::size_t field) { return std::size_t{row.starts[field + 1]} - 1; };
    const auto up_to = [&](std::size_t from, std::size_t field) {
      return std::string_view{row.text.data() + from, row.starts[field] - from};
    };
    const std::array<std::string_view, 3> others{up_to(row.starts[first_field_], low),
                                                 up_to(end_of(low), high), row.text.substr(end_of(high))};
    if (!runs_.empty() && std::equal(others.begin(), others.end(), launch_text_.begin())) return true;
    std::copy(others.begin(), others.end(), launch_text_.begin());
    return false;
  }

  written_counter& counter_of(const csv_row& row) {
    const std::string_view name = row.field(name_field_);
    written_counter* const previous = entries_.empty() ? nullptr : entries_.back().counter;
    if (previous != nullptr && previous->successor != nullptr && previous->successor->field == name)
      return *previous->successor;
    if (bare_field(name).empty()) throw row_fault{row, name_field_, "the counter has no name"};
    auto known = counters_->find(name);
    if (known == counters_->end()) {
      known = counters_->try_emplace(std::string{name}).first;
      known->second.field = known->first;
    }
    if (previous != nullptr) previous->successor = &known->second;
    return known->second;
  }

  [[nodiscard]] double value_of(const csv_row& row) const {
    try {
      return file_->number(row, value_field_);
    } catch (const row_fault& fault) {
      throw row_fault{row, value_field_,
                      fmt::format("for counter {}, {}", shown_field(row.field(name_field_)), fault.cause())};
    }
  }

  const csv_file* file_;
  std::size_t name_field_;
  std::size_t value_field_;
  std::size_t first_field_;
  launch_parser parser_;
  written_counters* counters_;
  long_form_builder* all_;
  bool* numbers_gpus_by_type_;
  /// What the latest row has before, between and after its counter's name and value.
  std::array<std::string, 3> launch_text_{};
  std::vector<run> runs_;
  std::vector<entry> entries_;
};

WAVEMETER_INLINE std::vector<pass_data> read_long_csv(const csv_file& file, const execution& run) {
  const column_roles roles{file.names};
  if (!roles.has(column_role::id) && !roles.has(column_role::correlation))
    throw error{{.file = file.text.name()}, "a file with one row per counter needs a column Dispatch_ID"};
  long_form_builder builder;
  bool numbers_gpus_by_type = false;
  std::vector<written_counters> counters(worker_count(run.threads));
  scan_in_chunks(file, {}, run, [&](unsigned worker) {
    return std::make_unique<long_chunk_parser>(file, roles, counters[worker], builder, numbers_gpus_by_type);
  });
  std::vector<pass_data> passes;
  try {
    passes = builder.finish(run.threads);
  } catch (const error& fault) {
    throw error{{.file = file.text.name()}, fault.cause()};
  }
  for (pass_data& pass : passes) {
    pass.has_ids = roles.has(column_role::id);
    pass.has_gpu = roles.has(column_role::gpu);
    pass.numbers_gpus_by_type = numbers_gpus_by_type;
  }
  return passes;
}

}  // namespace wavemeter::detail
