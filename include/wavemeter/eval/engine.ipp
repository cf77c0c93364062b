#pragma once

#include <wavemeter/eval/block_runner.hpp>
#include <wavemeter/eval/engine.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// The rows that a worker takes at a time. Their summaries merge in row order, whoever made them.
inline constexpr std::size_t task_rows = 4 * block_rows;

/// Counts rows from several threads, and reports the share that is done.
class progress_meter {
 public:
  progress_meter(const execution& how, std::size_t total_rows) : report_{how.progress}, total_{total_rows} {}

  void advance(std::size_t rows) {
    if (!report_) return;
    const std::lock_guard guard{lock_};
    done_ += rows;
    report_(static_cast<double>(done_) / static_cast<double>(total_));
  }

 private:
  const std::function<void(double)>& report_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::mutex lock_;
};

/// One thread's reader and scratch for one stage.
struct stage_worker {
  std::unique_ptr<block_reader> reader;
  block_runner runner;
  std::vector<const double*> columns;
  /// The summary of its latest task.
  stage_summary part;

  stage_worker(const stage& plan, const column_source& source)
      : reader{source.open(plan.columns)}, runner{plan}, columns(plan.columns.size()), part{plan} {}

  void run(const row_set& rows, std::size_t first, std::size_t last, stage_summary& into) {
    std::array<row_index, block_rows> indices{};
    for (; first < last; first += block_rows) {
      const auto block = std::span{indices}.first(std::min(block_rows, last - first));
      const bool consecutive = rows.copy(first, block);
      reader->read({.rows = block, .consecutive = consecutive}, columns);
      runner.run(columns, block.size(), into);
    }
  }
};

/// Runs one stage over one group of rows after another, keeping its workers' memory between them.
class stage_pass {
 public:
  stage_pass(const stage& plan, const column_source& source, unsigned threads)
      : plan_{&plan}, source_{&source}, workers_(worker_count(threads)), total_{plan} {}

  stage_summary& summarize(const scalar_values& scalars, const row_set& rows, progress_meter& progress) {
    total_.clear();
    if (rows.size() > task_rows) {
      summarize_in_tasks(scalars, rows, progress);
    } else if (!rows.empty()) {
      worker(0, scalars).run(rows, 0, rows.size(), total_);
      progress.advance(rows.size());
    }
    return total_;
  }

 private:
  stage_worker& worker(unsigned index, const scalar_values& scalars) {
    auto& slot = workers_[index];
    if (!slot) slot = std::make_unique<stage_worker>(*plan_, *source_);
    slot->runner.set_scalars(scalars.by_node());
    return *slot;
  }

  void summarize_in_tasks(const scalar_values& scalars, const row_set& rows, progress_meter& progress) {
    for (std::size_t i = 0; i < plan_->series.size(); ++i) {
      if (!plan_->series[i].fractions.empty()) total_.kept[i].reserve(rows.size());
    }
    std::mutex lock;
    std::size_t next_to_merge = 0;
    std::map<std::size_t, stage_summary> early;
    const std::size_t tasks = (rows.size() + task_rows - 1) / task_rows;
    parallel_for(tasks, static_cast<unsigned>(workers_.size()), [&](std::size_t task, unsigned index) {
      stage_worker& mine = worker(index, scalars);
      mine.part.clear();
      mine.run(rows, task * task_rows, std::min(rows.size(), (task + 1) * task_rows), mine.part);
      progress.advance(mine.part.dispatches);

      const std::lock_guard guard{lock};
      if (task != next_to_merge) {
        early.emplace(task, mine.part);
        return;
      }
      total_.merge(mine.part, *plan_);
      for (++next_to_merge; !early.empty() && early.begin()->first == next_to_merge; ++next_to_merge) {
        total_.merge(early.extract(early.begin()).mapped(), *plan_);
      }
    });
  }

  const stage* plan_;
  const column_source* source_;
  std::vector<std::unique_ptr<stage_worker>> workers_;
  stage_summary total_;
};

/// Runs all the stages over one group of rows after another.
class group_runner {
 public:
  group_runner(const program& code, const column_source& source, unsigned threads)
      : scalars_{code}, threads_{threads} {
    for (const stage& plan : code.stages()) passes_.emplace_back(plan, source, threads);
  }

  outcome run(const row_set& rows, progress_meter& progress) {
    scalars_.restart();
    for (stage_pass& pass : passes_)
      scalars_.complete_stage(pass.summarize(scalars_, rows, progress), threads_);
    return scalars_.finish();
  }

 private:
  scalar_values scalars_;
  unsigned threads_;
  std::vector<stage_pass> passes_;
};

WAVEMETER_INLINE void run_groups(const program& code, const column_source& source,
                                 std::span<const row_set> groups, const execution& how,
                                 const std::function<void(std::size_t, outcome)>& deliver) {
  std::size_t all_rows = 0;
  for (const row_set& rows : groups) all_rows += rows.size();
  progress_meter progress{how, all_rows * code.stages().size()};
  const unsigned workers = worker_count(how.threads);

  // A group too large to be one worker's share is split among all of them; the others go a group a worker.
  const std::size_t large = std::max(2 * task_rows, all_rows / (std::size_t{4} * workers));
  std::vector<std::size_t> small_groups;
  std::unique_ptr<group_runner> together;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (groups[group].size() < large) {
      small_groups.push_back(group);
      continue;
    }
    if (!together) together = std::make_unique<group_runner>(code, source, workers);
    deliver(group, together->run(groups[group], progress));
  }
  together.reset();

  std::vector<std::unique_ptr<group_runner>> alone(workers);
  parallel_for(small_groups.size(), workers, [&](std::size_t index, unsigned worker) {
    if (!alone[worker]) alone[worker] = std::make_unique<group_runner>(code, source, 1);
    deliver(small_groups[index], alone[worker]->run(groups[small_groups[index]], progress));
  });
}

WAVEMETER_INLINE outcome run_program(const program& code, const column_source& source, const row_set& rows,
                                     const execution& how) {
  progress_meter progress{how, rows.size() * code.stages().size()};
  return group_runner{code, source, how.threads}.run(rows, progress);
}

WAVEMETER_INLINE stage_summary summarize_stage(const program& code, std::size_t index,
                                               const scalar_values& scalars, const column_source& source,
                                               const row_set& rows, const execution& how) {
  progress_meter progress{how, rows.size()};
  return std::move(stage_pass{code.stages()[index], source, how.threads}.summarize(scalars, rows, progress));
}

}  // namespace wavemeter::detail
