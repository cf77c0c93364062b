#pragma once

// One process of rocprofv3's JSON as it is written, and how that becomes a pass. Its parts refer to each
// other by ids, and come in any order.

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/ext/formats/json_pieces.hpp>
#include <wavemeter/read/annotations/pc_samples.hpp>
#include <wavemeter/read/formats/long_form.hpp>
#include <wavemeter/read/formats/pass.hpp>
#include <wavemeter/read/packed/growing_column.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace wavemeter::detail {

struct json_kernel {
  std::string name{};
  /// Vector, accumulation and scalar.
  std::array<double, 3> registers{missing_value, missing_value, missing_value};
  /// The builder's, once it has been launched.
  std::optional<std::uint32_t> number{};
};

struct json_counter {
  std::string name{};
  /// Each one's name and size. The records run through the last one fastest.
  std::vector<std::pair<std::string, std::uint64_t>> dimensions{};
};

struct json_dispatch {
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> id{};
  std::uint64_t kernel = 0;
  std::uint64_t agent = 0;
  std::uint64_t correlation = 0;
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  double grid = missing_value;
  double workgroup = missing_value;
  double lds = missing_value;
  double scratch = missing_value;
  /// Where its part of the process's `runs` ends.
  std::size_t runs_end = 0;
};

/// Records of one counter that follow each other: so many of the process's `values`, from `first` on.
struct json_run {
  std::uint64_t counter = 0;
  std::size_t first = 0;
  std::size_t count = 0;
};

struct json_site {
  /// Into the instructions and the comments; negative if the tool could not decode it.
  std::int64_t index = -1;
  std::array<std::uint64_t, 2> address{};

  auto operator<=>(const json_site&) const = default;
};

struct json_process {
  std::string pid{};
  /// The GPUs, by their handles.
  std::map<std::uint64_t, gpu_agent> agents{};
  std::unordered_map<std::uint64_t, json_kernel> kernels{};
  /// By the counter's id, then the agent's handle.
  std::map<std::array<std::uint64_t, 2>, json_counter> counters{};
  std::deque<json_dispatch> traced{};
  std::deque<json_dispatch> counted{};
  std::deque<json_run> runs{};
  /// Each is of one instance.
  growing_column values{};
  std::vector<std::string> instructions{};
  std::vector<std::string> comments{};
  /// Where each site is first seen in the file, and its samples by dispatch.
  std::map<json_site, std::pair<std::uint64_t, std::map<std::uint64_t, sample_tally>>> samples{};
};

/// The L2 channel of each of a counter's records; empty if they are not one per channel.
inline std::vector<std::size_t> channels_of_records(const json_counter& counter, std::size_t records) {
  if (!counter.name.starts_with(channel_counter_prefix) || records < 2 || records > max_channels) return {};
  std::uint64_t product = 1;
  std::uint64_t per_xcd = 1;
  std::optional<bool> is_xcd_first;
  for (const auto& [name, size] : counter.dimensions) {
    if (size == 1) continue;
    if (size > records || (name != "DIMENSION_XCC" && name != "DIMENSION_INSTANCE")) return {};
    if (!is_xcd_first) is_xcd_first = name == "DIMENSION_XCC";
    if (name == "DIMENSION_INSTANCE") per_xcd = size;
    product *= size;
  }
  if (product != records) return {};
  const std::size_t xcds = records / per_xcd;
  std::vector<std::size_t> channels(records);
  for (std::size_t i = 0; i < records; ++i)
    channels[i] = is_xcd_first == true ? i : i % xcds * per_xcd + i / xcds;
  return channels;
}

/// Feeds a process's dispatches to a builder.
class json_pass_maker {
 public:
  json_pass_maker(json_process& process, long_form_builder& builder)
      : process_{&process}, builder_{&builder}, number_{builder.processes().number_of(process.pid, "")} {}

  void add_dispatches() {
    std::unordered_map<std::uint64_t, const json_dispatch*> traced;
    const auto trace_of = [&](const json_dispatch& each) -> const json_dispatch* {
      if (each.end != 0 || process_->counted.empty()) return nullptr;
      if (traced.empty()) {
        for (const json_dispatch& other : process_->traced) traced.emplace(id_of(other), &other);
      }
      const auto same = traced.find(id_of(each));
      return same != traced.end() ? same->second : nullptr;
    };
    std::size_t first_run = 0;
    for (const json_dispatch& each : process_->counted.empty() ? process_->traced : process_->counted) {
      const json_dispatch* const timed = trace_of(each);
      begin(each, timed != nullptr ? *timed : each);
      if (each.runs_end > first_run) add_counters(each, std::exchange(first_run, each.runs_end));
    }
  }

 private:
  /// The columns of a counter that has so many records: that of their sum, and each one's own, if it has one.
  struct counter_columns {
    std::uint32_t total;
    std::vector<std::uint32_t> of_records;
  };

  static std::uint64_t id_of(const json_dispatch& each) {
    if (!each.id) throw json_fault{each.offset, "the dispatch has no dispatch_id"};
    return *each.id;
  }

  void begin(const json_dispatch& each, const json_dispatch& timed) {
    const auto kernel = process_->kernels.find(each.kernel);
    if (kernel == process_->kernels.end())
      throw json_fault{each.offset, concat("kernel_symbols has no kernel ", each.kernel)};
    const auto agent = process_->agents.find(each.agent);
    if (agent == process_->agents.end())
      throw json_fault{each.offset, concat("agents has no GPU ", each.agent)};
    if (!kernel->second.number) kernel->second.number = builder_->kernels().number_of(kernel->second.name);
    launch dispatch{.id = id_of(each),
                    .kernel = *kernel->second.number,
                    .gpu = agent->second.id,
                    .correlation = static_cast<std::uint32_t>(each.correlation),
                    .grid = each.grid,
                    .workgroup = each.workgroup};
    if (timed.end != 0) {
      dispatch.start = static_cast<double>(timed.start);
      dispatch.end = static_cast<double>(timed.end);
      dispatch.duration = time_between(timed.start, timed.end);
    }
    const auto [vector, accumulation, scalar] = kernel->second.registers;
    builder_->begin(number_, dispatch, {each.lds, each.scratch, vector, accumulation, scalar});
  }

  const counter_columns& columns_of(const json_dispatch& dispatch, std::uint64_t id, std::size_t records) {
    const std::array<std::uint64_t, 3> key{id, dispatch.agent, records};
    if (const auto known = columns_.find(key); known != columns_.end()) return known->second;
    auto counter = process_->counters.find({id, dispatch.agent});
    if (counter == process_->counters.end()) counter = process_->counters.lower_bound({id, 0});
    if (counter == process_->counters.end() || counter->first[0] != id)
      throw json_fault{dispatch.offset, concat("counters has no counter ", id)};
    const std::string& name = counter->second.name;
    counter_columns made{builder_->counter_number(name), {}};
    for (const std::size_t channel : channels_of_records(counter->second, records))
      made.of_records.push_back(builder_->counter_number(concat(name, '[', channel, ']')));
    return columns_.emplace(key, std::move(made)).first->second;
  }

  void add_counters(const json_dispatch& dispatch, std::size_t first_run) {
    runs_.clear();
    for (std::size_t i = first_run; i < dispatch.runs_end; ++i) runs_.push_back(process_->runs[i]);
    std::ranges::sort(runs_, {}, [](const json_run& each) { return std::pair{each.counter, each.first}; });
    for (auto run = runs_.begin(); run != runs_.end();) {
      const std::uint64_t counter = run->counter;
      own_.clear();
      for (; run != runs_.end() && run->counter == counter; ++run) {
        own_.resize(own_.size() + run->count);
        process_->values.read(run->first, run->count, &own_[own_.size() - run->count]);
      }
      const counter_columns& columns = columns_of(dispatch, counter, own_.size());
      const double sum = std::accumulate(own_.begin(), own_.end(), 0.0);
      try {
        builder_->add(columns.total, std::isfinite(sum) ? sum : missing_value);
        for (std::size_t i = 0; i < columns.of_records.size(); ++i)
          builder_->add(columns.of_records[i], own_[i]);
      } catch (const error& fault) {
        throw json_fault{dispatch.offset, fault.cause()};
      }
    }
    const json_run& last = process_->runs[dispatch.runs_end - 1];
    for (; released_blocks_ < (last.first + last.count) / block_rows; ++released_blocks_)
      process_->values.release(released_blocks_);
  }

  json_process* process_;
  long_form_builder* builder_;
  std::uint32_t number_;
  std::map<std::array<std::uint64_t, 3>, counter_columns> columns_;
  std::vector<json_run> runs_;
  std::vector<double> own_;
  std::size_t released_blocks_ = 0;
};

/// Null if it has none.
inline std::shared_ptr<const sample_set> samples_of(const json_process& process) {
  if (process.samples.empty()) return nullptr;
  sample_collector samples;
  for (const auto& [site, seen] : process.samples) {
    code_site named{.instruction = "(not decoded)", .address = site.address};
    if (site.index >= std::ssize(process.instructions))
      throw json_fault{seen.first, concat("pc_sample_instructions has no entry ", site.index)};
    const auto index = static_cast<std::size_t>(site.index);
    if (site.index >= 0) named.instruction = process.instructions[index];
    if (index < process.comments.size()) named.source_line = process.comments[index];
    const std::uint32_t number = samples.site_number(std::move(named));
    for (const auto& [dispatch, tally] : seen.second) samples.add(dispatch, number, tally);
  }
  return std::make_shared<const sample_set>(std::move(samples).finish());
}

inline file_content content_of(std::deque<json_process>& processes, const std::string& file_name) {
  file_content content;
  long_form_builder builder;
  for (json_process& process : processes) {
    json_pass_maker{process, builder}.add_dispatches();
    if (process.counted.empty() || process.traced.size() <= process.counted.size()) continue;
    content.warnings.push_back(
        uncounted_warning(file_name, process.traced.size() - process.counted.size(), process.traced.size()));
  }
  content.passes = builder.finish();
  for (const json_process& process : processes) {
    const auto samples = samples_of(process);
    if (processes.size() == 1) content.samples = samples;
    for (pass_data& pass : content.passes) {
      if (pass.first_process().pid != process.pid) continue;
      pass.samples = samples;
      // A run of samples beside a workload must not pass for one of its traces.
      const bool has_lds = !pass.columns.empty() && pass.columns.front().name == resource_names.front();
      if (has_lds && (pass.has_counters() || !samples)) pass.total_lds_column = 0;
    }
    if (!content.agents.empty()) continue;
    for (const auto& [handle, agent] : process.agents) content.agents.push_back(agent);
  }
  // Without a kernel trace, samples are all that the run has.
  if (content.samples && content.passes.front().launches.empty()) content.passes.clear();
  return content;
}

}  // namespace wavemeter::detail
