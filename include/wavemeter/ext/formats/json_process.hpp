#pragma once

// One process of rocprofv3's JSON as it is written, and how that becomes a pass. Its parts refer to each
// other by ids, and come in any order.

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/read/annotations/pc_samples.hpp>
#include <wavemeter/read/formats/long_form.hpp>
#include <wavemeter/read/formats/pass.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// An error at a byte of the file, since all of it may be one line.
class json_fault : public error {
 public:
  json_fault(std::uint64_t offset, const std::string& cause) : error{cause}, offset_{offset} {}

  [[nodiscard]] error located_in(const input_text& text) const {
    return text.error_at(offset_, 0, concat("at byte ", offset_, ": ", cause()));
  }

 private:
  std::uint64_t offset_;
};

struct json_kernel {
  std::string name{};
  /// Vector, accumulation and scalar.
  std::array<double, 3> registers{missing_value, missing_value, missing_value};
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
  /// A counter's id and the value of one instance.
  std::vector<std::pair<std::uint64_t, double>> records{};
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
  std::vector<json_dispatch> traced{};
  std::vector<json_dispatch> counted{};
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
    for (const json_dispatch& each : process_->traced) traced.emplace(id_of(each), &each);
    for (json_dispatch& each : process_->counted.empty() ? process_->traced : process_->counted) {
      const auto same = traced.find(id_of(each));
      begin(each, each.end == 0 && same != traced.end() ? *same->second : each);
      add_counters(each);
      each.records = decltype(each.records){};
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
    launch dispatch{.id = id_of(each),
                    .kernel = builder_->kernels().number_of(kernel->second.name),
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

  void add_counters(json_dispatch& dispatch) {
    auto& records = dispatch.records;
    const auto by_id = [](const auto& a, const auto& b) { return a.first < b.first; };
    if (!std::is_sorted(records.begin(), records.end(), by_id))
      std::stable_sort(records.begin(), records.end(), by_id);
    for (auto first = records.begin(); first != records.end();) {
      const std::span own{first, std::upper_bound(first, records.end(), *first, by_id)};
      const counter_columns& columns = columns_of(dispatch, first->first, own.size());
      double sum = 0;
      for (const auto& [id, value] : own) sum += value;
      try {
        builder_->add(columns.total, std::isfinite(sum) ? sum : missing_value);
        for (std::size_t i = 0; i < columns.of_records.size(); ++i)
          builder_->add(columns.of_records[i], own[i].second);
      } catch (const error& fault) {
        throw json_fault{dispatch.offset, fault.cause()};
      }
      first += std::ssize(own);
    }
  }

  json_process* process_;
  long_form_builder* builder_;
  std::uint32_t number_;
  std::map<std::array<std::uint64_t, 3>, counter_columns> columns_;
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

inline file_content content_of(std::span<json_process> processes, const std::string& file_name) {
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
