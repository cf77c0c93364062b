#pragma once

#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/suite/check.hpp>
#include <wavemeter/suite/last_run.hpp>
#include <wavemeter/suite/saved_results.hpp>
#include <wavemeter/suite/suite_file.hpp>
#include <wavemeter/suite/workloads.hpp>
#include <wavemeter/write/output_file.hpp>

#include <chrono>
#include <mutex>

namespace wavemeter {
namespace detail {

/// Adds the workloads that have left saved results behind. Their paths are empty.
inline void add_vanished_workloads(std::vector<found_workload>& workloads,
                                   const std::filesystem::path& saved) {
  std::set<std::string> names;
  for (const found_workload& workload : workloads) names.insert(workload.name);
  std::error_code failure;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{saved, failure}) {
    if (entry.path().extension() != saved_results_extension) continue;
    std::string name = entry.path().lexically_relative(saved).replace_extension().string();
    if (!names.contains(name) && holds_saved_results(entry.path()))
      workloads.push_back({.name = std::move(name)});
  }
  std::sort(workloads.begin(), workloads.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
}

inline bool covers_any(std::string_view pattern, const std::vector<found_workload>& workloads) {
  return std::any_of(workloads.begin(), workloads.end(),
                     [&](const found_workload& workload) { return covers_workload(pattern, workload.name); });
}

/// A kernel that only one side has is one difference, not one for each of its values.
inline std::vector<check_difference> differences_between(saved_results saved, const saved_results& now) {
  for (const auto& [name, value] : now) saved.try_emplace(name);
  std::vector<check_difference> found;
  std::set<std::string> on_one_side;
  for (const auto& [name, was] : saved) {
    const auto cell = now.find(name);
    check_difference change{name.first, name.second, was, cell == now.end() ? std::string{} : cell->second};
    if (change.saved == change.now) continue;
    if (const std::size_t mark = change.column.find(saved_kernel_mark); mark != std::string::npos) {
      const std::string_view quoted = std::string_view{name.second}.substr(mark + saved_kernel_mark.size());
      change.kernel = quoted.substr(0, quoted.rfind('"'));
      change.column.resize(mark);
      if (change.key == saved_kernel_key && (change.saved.empty() || change.now.empty()))
        on_one_side.insert(*change.kernel);
    }
    found.push_back(std::move(change));
  }
  std::erase_if(found, [&](const check_difference& each) {
    return each.kernel && each.key != saved_kernel_key && on_one_side.contains(*each.kernel);
  });
  return found;
}

/// The workloads of a run, and the rules for them.
class suite {
 public:
  std::vector<found_workload> workloads;
  suite_rules rules;
  std::vector<std::string> warnings;

  suite(const std::filesystem::path& root, const check_options& options)
      : workloads{find_workloads(root, options.reading)}, options_{options} {
    if (workloads.empty()) throw error{{.file = root.string()}, "no workload in this folder or under it"};
    if (!options.suite_file.empty()) rules = read_suite_file(options.suite_file);
    for (const found_workload& workload : workloads) refuse_output_in(workload);
    add_vanished_workloads(workloads, options.saved);
    for (const suite_rule& rule : rules.skips) warn_if_idle(rule);
    for (const suite_rule& rule : rules.tolerances) warn_if_idle(rule);
    if (!options.only.empty()) keep_only(options.only);
  }

  /// Never throws for a fault of the workload.
  [[nodiscard]] workload_check check(const found_workload& workload) const {
    workload_check found{.name = workload.name, .outcome = check_outcome::skipped};
    if (rules.skips_workload(workload.name)) return found;
    const auto start = std::chrono::steady_clock::now();
    try {
      options_.update ? update(workload, found) : compare(workload, found);
    } catch (const std::exception& fault) {
      found.outcome = check_outcome::broken;
      found.reason = fault.what();
    }
    found.seconds = std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
    return found;
  }

 private:
  void refuse_output_in(const found_workload& workload) const {
    for (const std::filesystem::path& output : {options_.saved, options_.state_file}) {
      if (output.empty() || !is_inside(output, workload.path)) continue;
      throw error{fmt::format("{} is inside the profile {}, which is never written to", output.string(),
                              workload.path.string()),
                  error_kind::usage};
    }
  }

  [[nodiscard]] bool covers_any_key(std::string_view pattern) const {
    const auto covers = [&](std::string_view key) {
      return covers_key(pattern.substr(0, pattern.find('[')), key);
    };
    const std::vector<definition>& entries = model_or_builtin(options_.metrics).entries;
    return pattern.empty() || covers(saved_kernel_key) || is_digit(pattern.front()) ||
           std::any_of(table_style_names.begin(), table_style_names.end(), covers) ||
           std::any_of(entries.begin(), entries.end(),
                       [&](const definition& one) { return covers(one.key); });
  }

  void warn_if_idle(const suite_rule& rule) {
    const std::string place = fmt::format("{}:{}", rule.where.file, rule.where.line);
    if (!covers_any(rule.workload, workloads))
      warnings.push_back(fmt::format("{}: no workload matches {}", place, rule.workload));
    if (!covers_any_key(rule.metric))
      warnings.push_back(fmt::format("{}: no metric matches {}", place, rule.metric));
  }

  void keep_only(const std::vector<std::string>& patterns) {
    for (const std::string& pattern : patterns) {
      if (!covers_any(pattern, workloads)) throw error{fmt::format("no workload matches {}", pattern)};
    }
    std::erase_if(workloads, [&](const found_workload& workload) {
      return std::none_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
        return covers_workload(pattern, workload.name);
      });
    });
  }

  [[nodiscard]] std::filesystem::path file_of(const found_workload& workload) const {
    return options_.saved / concat(workload.name, saved_results_extension);
  }

  [[nodiscard]] bool asks_by_kernel() const { return options_.by_kernel || rules.by_kernel; }

  [[nodiscard]] saved_results results_of(const any_profile& profile, bool by_kernel) const {
    analyze_options how{.blocks = rules.blocks, .metrics = options_.metrics};
    saved_results values = results_to_save(analyze(profile, how));
    how.by = grouping::kernel;
    if (by_kernel) add_kernel_results(values, analyze(profile, how));
    return values;
  }

  void update(const found_workload& workload, workload_check& found) const {
    const std::filesystem::path file = file_of(workload);
    found.outcome = check_outcome::updated;
    if (workload.path.empty()) {
      std::filesystem::remove(file);
      found.reason = "the workload is gone, so its saved results were removed";
      return;
    }
    const std::string text =
        saved_results_text(results_of(load(workload.path, options_.reading), asks_by_kernel()));
    std::filesystem::create_directories(file.parent_path());
    write_output_file(file, text);
  }

  void compare(const found_workload& workload, workload_check& found) const {
    const source_position file{.file = file_of(workload).string()};
    if (workload.path.empty())
      throw error{file, "the workload of these results is gone; --update removes them"};
    const any_profile profile = load(workload.path, options_.reading);
    if (!std::filesystem::exists(file.file)) throw error{file, "no saved results; --update saves them"};
    saved_results saved = read_saved_results(file.file);
    const bool by_kernel =
        std::ranges::any_of(saved, [](const auto& each) { return each.first.first == saved_kernel_key; });
    if (asks_by_kernel() && !by_kernel)
      throw error{file, "the results were not saved by kernel; --update saves them so"};

    for (check_difference& change : differences_between(std::move(saved), results_of(profile, by_kernel))) {
      if (!is_tolerated(workload, change)) found.differences.push_back(std::move(change));
    }
    found.outcome = found.differences.empty() ? check_outcome::passed : check_outcome::different;
  }

  [[nodiscard]] bool is_tolerated(const found_workload& workload, const check_difference& change) const {
    const auto saved = parse_number(change.saved);
    const auto now = parse_number(change.now);
    return saved && now && rules.tolerance_for(workload.name, change.key).allows(*saved, *now);
  }

  const check_options& options_;
};

/// Saved results may be read-only, which must not stop a check. Tells whether it was saved.
inline bool try_to_save(const last_run& state, std::vector<std::string>& warnings) {
  try {
    state.save();
    return true;
  } catch (const error& fault) {
    warnings.push_back(fmt::format("{}; --rerun-failed will not know of this run", fault.what()));
    return false;
  }
}

inline std::vector<workload_check> check_each(const suite& tests, const execution& run) {
  std::vector<workload_check> found(tests.workloads.size());
  std::mutex progress_lock;
  double done = 0;
  parallel_for(found.size(), run.threads, [&](std::size_t index, unsigned) {
    found[index] = tests.check(tests.workloads[index]);
    const std::lock_guard guard{progress_lock};
    if (run.progress) run.progress(++done / static_cast<double>(found.size()));
  });
  return found;
}

}  // namespace detail

WAVEMETER_INLINE check_report check_workloads(const std::filesystem::path& root,
                                              const check_options& options) {
  if (options.saved.empty()) throw error{"a check needs the folder of saved results", error_kind::usage};
  detail::suite tests{root, options};
  const std::filesystem::path state_file =
      options.state_file.empty() ? options.saved / ".last-run" : options.state_file;
  check_output_file(state_file);
  check_report found{.warnings = std::move(tests.warnings)};
  std::error_code failure;
  if (options.update && !std::filesystem::create_directories(options.saved, failure) && failure) {
    throw error{{.file = options.saved.string()},
                fmt::format("cannot make the folder: {}", failure.message())};
  }

  detail::last_run state{state_file, root};
  if (options.rerun_failed) {
    found.passed_before =
        std::erase_if(tests.workloads, [&](const auto& one) { return state.passed.contains(one.name); });
  }
  for (const detail::found_workload& workload : tests.workloads) state.passed.erase(workload.name);
  const bool remembers = detail::try_to_save(state, found.warnings);

  found.workloads = detail::check_each(tests, options.run);
  for (const workload_check& one : found.workloads) {
    if (!one.failed() && one.outcome != check_outcome::skipped && one.reason.empty())
      state.passed.insert(one.name);
  }
  if (remembers) detail::try_to_save(state, found.warnings);
  return found;
}

WAVEMETER_INLINE std::vector<std::pair<std::string, std::filesystem::path>> workloads_to_check(
    const std::filesystem::path& root, const check_options& options) {
  const detail::suite tests{root, options};
  std::vector<std::pair<std::string, std::filesystem::path>> listed;
  for (const auto& [name, path] : tests.workloads) {
    if (!tests.rules.skips_workload(name)) listed.emplace_back(name, path.empty() ? root / name : path);
  }
  return listed;
}

}  // namespace wavemeter
