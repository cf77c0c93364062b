#pragma once

#include <wavemeter/eval/run/engine.hpp>
#include <wavemeter/eval/run/stage_pass.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

namespace wavemeter::detail {

/// Runs all the stages over one group of rows after another.
class group_runner {
 public:
  group_runner(const program& code, const table& data, unsigned threads) : scalars_{code}, threads_{threads} {
    for (const stage& plan : code.stages())
      passes_.emplace_back(plan, passes_.empty() ? code.by_kernel() : nullptr, data, threads);
  }

  /// Leaves in `by_kernel` what the program's kernel part has gathered.
  outcome run(const row_set& rows, progress_meter& progress, kernel_summaries& by_kernel) {
    scalars_.restart();
    if (passes_.empty()) return scalars_.finish();
    by_kernel = passes_.front().complete(scalars_, rows, progress);
    return finish(rows, progress);
  }

  /// Goes on from a first stage that has run already.
  outcome complete(stage_summary& first, const row_set& rows, progress_meter& progress) {
    scalars_.restart();
    scalars_.complete_stage(first, threads_);
    return finish(rows, progress);
  }

 private:
  outcome finish(const row_set& rows, progress_meter& progress) {
    for (stage_pass& pass : std::span{passes_}.subspan(1)) pass.complete(scalars_, rows, progress);
    return scalars_.finish();
  }

  scalar_values scalars_;
  unsigned threads_;
  std::vector<stage_pass> passes_;
};

/// Calls `task(index, runner)` for each index below `count`, on workers that each have a runner.
inline void run_side_by_side(const program& code, const table& data, std::size_t count, unsigned workers,
                             const std::function<void(std::size_t, group_runner&)>& task) {
  std::vector<std::unique_ptr<group_runner>> runners(workers);
  parallel_for(count, workers, [&](std::size_t index, unsigned worker) {
    if (!runners[worker]) runners[worker] = std::make_unique<group_runner>(code, data, 1);
    task(index, *runners[worker]);
  });
}

inline std::vector<kernel_outcome> complete_kernels(const program& code, const table& data,
                                                    std::span<const row_set> groups,
                                                    kernel_summaries& gathered, unsigned workers) {
  // Only nested reductions need a kernel's rows again.
  std::vector<row_set> rows(data.kernel_names().size());
  for (const row_set& group : groups.first(code.stages().size() > 1 ? groups.size() : 0))
    group.for_each([&](row_index row) { rows[data.kernel(row).value].append(row); });

  std::vector<kernel_outcome> kernels;
  kernels.reserve(gathered.size());
  for (const auto& [id, first_stage] : gathered) kernels.push_back({id, first_stage.dispatches});
  std::size_t dispatches = 0;
  for (const kernel_outcome& kernel : kernels) dispatches += kernel.dispatches;
  const bool is_worth_threads = kernels.size() >= 64 || dispatches >= 16 * task_rows;
  const execution silent;
  progress_meter unseen{silent, 0};
  run_side_by_side(code, data, kernels.size(), is_worth_threads ? workers : 1,
                   [&](std::size_t index, group_runner& runner) {
                     kernel_outcome& kernel = kernels[index];
                     stage_summary first_stage = std::move(gathered.at(kernel.id));
                     kernel.values = runner.complete(first_stage, rows[kernel.id.value], unseen).values;
                   });
  return kernels;
}

WAVEMETER_INLINE std::vector<kernel_outcome> run_groups(
    const program& code, const table& data, std::span<const row_set> groups, const execution& how,
    const std::function<void(std::size_t, outcome)>& deliver) {
  const kept_workers kept{how.threads};
  std::size_t all_rows = 0;
  for (const row_set& rows : groups) all_rows += rows.size();
  progress_meter progress{how, all_rows * code.stages().size()};
  const unsigned workers = worker_count(how.threads);

  const program* const by_kernel = code.by_kernel();
  kernel_summaries kernels;
  merge_queue<kernel_summaries> queue;
  const auto run = [&](std::size_t group, group_runner& runner) {
    kernel_summaries found;
    deliver(group, runner.run(groups[group], progress, found));
    if (by_kernel == nullptr) return;
    queue.add(group, found,
              [&](kernel_summaries& part) { merge_kernels(kernels, part, by_kernel->stages().front()); });
  };

  // A group too large to be one worker's share is split among all of them; the others get a worker each.
  const std::size_t large = std::max(2 * task_rows, all_rows / (std::size_t{4} * workers));
  std::vector<std::size_t> small_groups;
  std::unique_ptr<group_runner> together;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (groups[group].size() < large) {
      small_groups.push_back(group);
      continue;
    }
    if (!together) together = std::make_unique<group_runner>(code, data, workers);
    run(group, *together);
  }
  together.reset();
  run_side_by_side(code, data, small_groups.size(), workers,
                   [&](std::size_t index, group_runner& runner) { run(small_groups[index], runner); });

  if (by_kernel == nullptr) return {};
  return complete_kernels(*by_kernel, data, groups, kernels, workers);
}

WAVEMETER_INLINE outcome run_program(const program& code, const table& data, const row_set& rows,
                                     const execution& how) {
  progress_meter progress{how, rows.size() * code.stages().size()};
  const kept_workers kept{how.threads};
  kernel_summaries unused;
  return group_runner{code, data, how.threads}.run(rows, progress, unused);
}

WAVEMETER_INLINE stage_summary summarize_first_stage(const program& code, const table& data,
                                                     const row_set& rows, const execution& how) {
  progress_meter progress{how, rows.size()};
  stage_pass pass{code.stages().front(), nullptr, data, how.threads};
  return std::move(pass.summarize(scalar_values{code}, rows, progress).together);
}

}  // namespace wavemeter::detail
