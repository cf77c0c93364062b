#pragma once

// Which passes the files of samples and of ranges belong to.

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/read/discover/file_names.hpp>
#include <wavemeter/read/discover/users_tables.hpp>

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <vector>

namespace wavemeter::detail {

/// A folder's passes, by the run and by the process that they are of.
class pass_finder {
 public:
  explicit pass_finder(found_folder& folder) {
    for (found_file& file : folder.files) {
      for (pass_data& pass : file.content.passes) {
        add(file, pass);
        for (const process_name& process : pass.processes) {
          if (!process.guid.empty()) by_guid_[process.guid].push_back(&pass);
        }
      }
    }
  }

  /// Those of its name, as one run of rocprofv3 writes them, and those of a process that its ranges name.
  std::vector<pass_data*> annotated_by(const found_file& notes) {
    std::vector<pass_data*> owners = by_prefix_[process_prefix(notes.path)];
    if (!notes.content.ranges) return owners;
    for (const process_ranges& process : *notes.content.ranges)
      std::ranges::copy(by_guid_[process.guid], std::back_inserter(owners));
    return owners;
  }

  void add(const found_file& file, pass_data& pass) {
    by_prefix_[process_prefix(file.path)].push_back(&pass);
  }

 private:
  std::map<std::string, std::vector<pass_data*>> by_prefix_;
  std::map<std::string, std::vector<pass_data*>> by_guid_;
};

/// rocprof-compute keeps a copy of each pass beside its ranges. Only its correlation ids are news.
inline void demote_copied_passes(found_folder& folder) {
  const auto is_copy = [](const found_file& file) { return is_copy_for_ranges(file.path); };
  const auto is_original = [&](const found_file& file) { return !is_copy(file) && has_counter_pass(file); };
  if (std::ranges::none_of(folder.files, is_copy) || std::ranges::none_of(folder.files, is_original)) return;
  for (found_file& file : folder.files) {
    if (!is_copy(file)) continue;
    file.content.promise = file_promise::dispatches;
    for (pass_data& pass : file.content.passes) {
      pass.counter_set = 0;
      pass.has_times = pass.repeats_counters = pass.lacks_rows = false;
      pass.columns.clear();
      pass.timings = {};
    }
  }
}

/// The dispatches that the samples name, about which nothing else is known.
inline void add_sampled_dispatches(found_file& file) {
  pass_data& pass = file.content.passes.emplace_back(
      pass_data{.path = file.path,
                .kernel_names = std::make_shared<const std::vector<std::string>>(1, "(unnamed kernels)"),
                .source = std::make_shared<memory_source>(),
                .has_gpu = false,
                .samples = file.content.samples});
  for (const auto& [place, tally] : pass.samples->tallies) {
    if (pass.launches.empty() || pass.launches.back().id != place.first)
      pass.launches.push_back({.id = place.first});
  }
  file.content.warnings.push_back(fmt::format(
      "{}: samples name no kernels, so all are counted together; the kernel trace or the JSON of that "
      "run, beside this file, would tell them apart",
      file.path.string()));
}

inline void attach_annotation(found_file& file, pass_finder& passes, bool stands_alone) {
  identified_content& content = file.content;
  const std::vector<pass_data*> owners = passes.annotated_by(file);
  for (pass_data* pass : owners) {
    // A JSON file has the same samples as the CSV file beside it, with their addresses.
    if (content.samples && (!pass->samples || !content.passes.empty())) pass->samples = content.samples;
    if (content.ranges) pass->ranges = content.ranges;
  }
  if (!owners.empty()) return;
  if (content.samples && stands_alone) {
    add_sampled_dispatches(file);
    return passes.add(file, content.passes.back());
  }
  content.refusal = content.samples
                        ? refusal_of_samples
                        : "no counters or kernel trace beside it are of the process that has these ranges";
}

/// With `takes_samples_alone`, samples without any dispatches near them are a profile of their own.
inline void attach_annotations(found_folders& found, bool takes_samples_alone) {
  const bool has_passes = std::ranges::any_of(found, [](const auto& entry) {
    return std::ranges::any_of(entry.second.files,
                               [](const found_file& file) { return !file.content.passes.empty(); });
  });
  for (auto& [path, folder] : found) {
    demote_copied_passes(folder);
    std::optional<pass_finder> passes;
    for (found_file& file : folder.files) {
      if (file.content.samples || file.content.ranges)
        attach_annotation(file, passes ? *passes : passes.emplace(folder),
                          takes_samples_alone && !has_passes);
    }
  }
}

}  // namespace wavemeter::detail
