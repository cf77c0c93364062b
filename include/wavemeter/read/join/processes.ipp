#pragma once

#include <wavemeter/read/formats/kernel_names.hpp>
#include <wavemeter/read/formats/process_names.hpp>
#include <wavemeter/read/join/joined_source.hpp>
#include <wavemeter/read/join/processes.hpp>

#include <algorithm>
#include <iterator>
#include <utility>

namespace wavemeter::detail {

inline std::vector<pass_data> processes_in(pass_data whole) {
  const launch_table launches = std::exchange(whole.launches, {});
  const std::vector<process_name> names = std::exchange(whole.processes, {});
  std::vector<pass_data> parts(names.size(), whole);
  std::vector<std::vector<row_index>> rows(names.size());
  row_index row = 0;
  for (const launch& each : launches) {
    parts[each.process].launches.push_back(each);
    rows[each.process].push_back(row++);
  }
  std::vector<column_place> places(whole.columns.size());
  for (column_id column = 0; column < places.size(); ++column) places[column] = {0, column};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i].processes = {names[i]};
    parts[i].source = make_joined_source({{rows[i].size(), {{whole.source, rows[i]}}, places}});
  }
  name_processes(parts);
  return parts;
}

WAVEMETER_INLINE void part_by_process(std::vector<pass_data>& passes) {
  // Each part has its own list of columns, which a small file could make fill the memory.
  constexpr std::size_t most_columns = 4'000'000;
  const auto is_blank = [](const process_name& name) { return name.pid.empty() && name.guid.empty(); };
  for (pass_data& pass : passes) {
    if (std::ranges::any_of(pass.processes, is_blank)) pass.processes.clear();
    if (pass.processes.size() * pass.columns.size() > most_columns) {
      throw error{{.file = pass.path.string()},
                  concat("its processes times its columns are more than the limit of ", most_columns)};
    }
  }
  const auto has_several = [](const pass_data& pass) { return pass.processes.size() > 1; };
  if (std::ranges::none_of(passes, has_several)) return;
  for (pass_data& pass : std::exchange(passes, {})) {
    if (has_several(pass)) {
      std::ranges::move(processes_in(std::move(pass)), std::back_inserter(passes));
    } else {
      passes.push_back(std::move(pass));
    }
  }
}

/// Where `part` keeps each of `columns`.
inline std::vector<column_place> places_in_part(std::span<const column_info> columns, const pass_data& part) {
  const column_index own{part.columns};
  std::vector<column_place> places;
  for (column_id i = 0; i < columns.size(); ++i) {
    const bool in_place = i < part.columns.size() && part.columns[i].name == columns[i].name;
    const auto found = in_place ? i : own.find(columns[i].name, columns[i].pass);
    places.push_back(found ? column_place{0, *found} : column_place{});
  }
  return places;
}

WAVEMETER_INLINE pass_data stack_processes(std::span<const pass_data* const> parts) {
  pass_data whole = *parts.front();
  whole.process.clear();
  whole.processes.clear();
  whole.launches = {};
  whole.timings = {};
  whole.traced_lds.clear();
  name_pool kernels;
  std::vector<joined_rank> sources;
  for (const pass_data* part : parts) {
    const auto first = static_cast<row_index>(whole.launches.size());
    std::vector<std::uint32_t> numbers;
    for (const std::string& name : *part->kernel_names) numbers.push_back(kernels.number_of(name));
    for (launch each : part->launches) {
      each.kernel = numbers[each.kernel];
      whole.launches.push_back(each);
    }
    part->timings.for_each([&](timing each) {
      each.dispatch += first;
      whole.timings.push_back(each);
    });
    whole.has_several_timings = whole.has_several_timings || part->has_several_timings;
    whole.traced_lds.insert(whole.traced_lds.end(), part->traced_lds.begin(), part->traced_lds.end());
    whole.traced_lds.resize(whole.launches.size(), missing_value);
    whole.has_times = whole.has_times || part->has_times;
    sources.push_back({part->launches.size(), {{part->source}}, places_in_part(whole.columns, *part)});
  }
  if (std::ranges::all_of(whole.traced_lds, is_missing)) whole.traced_lds.clear();
  whole.kernel_names = std::make_shared<std::vector<std::string>>(kernels.names());
  whole.source = make_joined_source(std::move(sources));
  return whole;
}

}  // namespace wavemeter::detail
