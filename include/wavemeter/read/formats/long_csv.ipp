#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/read/csv/csv_scan.hpp>
#include <wavemeter/read/formats/launch_parser.hpp>
#include <wavemeter/read/formats/long_csv.hpp>
#include <wavemeter/read/formats/long_form.hpp>

#include <algorithm>
#include <array>

namespace wavemeter::detail {

/// Most of a long file is repetition: a row differs from the one before only in its counter and value, and
/// the counters come in the same order for each dispatch. Both are checked, and neither is required.
class long_chunk_parser final : public chunk_parser {
 public:
  long_chunk_parser(const csv_file& file, const column_roles& roles, long_form_builder& all,
                    bool& numbers_gpus_by_type)
      : file_{&file},
        name_field_{*roles[column_role::counter_name]},
        value_field_{*roles[column_role::counter_value]},
        // Rows are compared from the first field that means something, which leaves out an index column.
        first_field_{file.names.front().empty() ? 1U : 0U},
        parser_{file, roles},
        all_{&all},
        numbers_gpus_by_type_{&numbers_gpus_by_type} {}

  void take(const csv_row& row) override {
    if (!repeats_launch(row)) runs_.push_back({row.offset, parser_.parse(row), parser_.resources(row)});
    run& current = runs_.back();
    const std::uint32_t counter = counter_of(row);
    entries_.push_back({counter, static_cast<std::uint32_t>(row.offset - current.offset), value_of(row)});
    current.end = entries_.size();
  }

  void hand_over() override {
    const std::vector<std::uint32_t> kernels = parser_.kernel_numbers_in(all_->kernels());
    const std::vector<std::uint32_t> processes = parser_.process_numbers_in(all_->processes());
    if (parser_.numbers_gpus_by_type()) *numbers_gpus_by_type_ = true;
    std::vector<std::uint32_t> counters;
    std::size_t next = 0;
    for (run& each : runs_) {
      each.dispatch.kernel = kernels[each.dispatch.kernel];
      try {
        all_->begin(processes[each.dispatch.process], each.dispatch, each.resources);
        for (; next < each.end; ++next) {
          const entry& value = entries_[next];
          if (value.counter == counters.size())
            counters.push_back(all_->counter_number(field_text(name_fields_.names()[value.counter])));
          all_->add(counters[value.counter], value.value);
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
    std::uint32_t counter;
    std::uint32_t offset_in_run;
    double value;
  };

  bool repeats_launch(const csv_row& row) {
    const auto [low, high] = std::minmax(name_field_, value_field_);
    const auto between = [&](std::size_t first, std::size_t last) {
      return std::string_view{row.text.data() + row.starts[first], row.starts[last] - row.starts[first]};
    };
    const std::array<std::string_view, 3> others{between(first_field_, low), between(low + 1, high),
                                                 row.text.substr(row.starts[high + 1] - 1)};
    if (!runs_.empty() && std::equal(others.begin(), others.end(), launch_text_.begin())) return true;
    std::copy(others.begin(), others.end(), launch_text_.begin());
    return false;
  }

  std::uint32_t counter_of(const csv_row& row) {
    const std::string_view name = row.field(name_field_);
    const std::uint32_t previous = entries_.empty() ? 0 : entries_.back().counter;
    if (!entries_.empty() && name_fields_.names()[successors_[previous]] == name)
      return successors_[previous];
    if (bare_field(name).empty()) throw row_fault{row, name_field_, "the counter has no name"};
    const std::uint32_t counter = name_fields_.number_of(name);
    successors_.resize(name_fields_.names().size());
    return successors_[previous] = counter;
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
  long_form_builder* all_;
  bool* numbers_gpus_by_type_;
  std::array<std::string, 3> launch_text_{};
  name_pool name_fields_;
  std::vector<std::uint32_t> successors_;
  std::vector<run> runs_;
  std::vector<entry> entries_;
};

WAVEMETER_INLINE std::vector<pass_data> read_long_csv(const csv_file& file, const execution& run) {
  const column_roles roles{file.names};
  if (!roles.has(column_role::id) && !roles.has(column_role::correlation))
    throw error{{.file = file.text.name()}, "a file with one row per counter needs a column Dispatch_ID"};
  long_form_builder builder;
  bool numbers_gpus_by_type = false;
  scan_in_chunks(file, {}, run, [&](unsigned) {
    return std::make_unique<long_chunk_parser>(file, roles, builder, numbers_gpus_by_type);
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
