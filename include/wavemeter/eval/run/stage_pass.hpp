#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/data/merge_queue.hpp>
#include <wavemeter/data/read_blocks.hpp>
#include <wavemeter/data/table.hpp>
#include <wavemeter/eval/run/block_runner.hpp>
#include <wavemeter/eval/run/kernel_splitter.hpp>
#include <wavemeter/eval/run/scalar_values.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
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

/// What a pass finds in some rows.
struct pass_findings {
  stage_summary together;
  kernel_summaries by_kernel{};
};

/// Runs one stage over one group of rows after another, keeping its workers' memory between them.
class stage_pass {
 public:
  /// The first stage of `by_kernel`, unless that is null, runs on the same blocks.
  stage_pass(const stage& plan, const program* by_kernel, const table& data, unsigned threads)
      : plan_{&plan},
        by_kernel_{by_kernel},
        data_{&data},
        workers_(worker_count(threads)),
        total_{stage_summary{plan}} {}

  /// Keeps every value of the series with quantiles.
  pass_findings& summarize(const scalar_values& scalars, const row_set& rows, progress_meter& progress) {
    sieve_.reset();
    gather(scalars, rows, progress);
    return total_;
  }

  /// Completes the stage in `scalars`, and returns what the kernel part has gathered.
  kernel_summaries complete(scalar_values& scalars, const row_set& rows, progress_meter& progress) {
    const auto threads = static_cast<unsigned>(workers_.size());
    const execution silent;
    progress_meter unseen{silent, 0};
    sieve_.reset();
    if (const row_set sample = plan_->with_quantiles.empty() ? row_set{} : sampled_rows(rows);
        !sample.empty()) {
      gather(scalars, sample, unseen, false);
      sieve_ = std::make_unique<quantile_sieve>(*plan_, total_.together, threads);
    }
    gather(scalars, rows, progress);
    if (sieve_ && !sieve_->has_caught_all(total_.together)) gather(scalars, rows, unseen);
    scalars.complete_stage(total_.together, threads, sieve_.get());
    return std::move(total_.by_kernel);
  }

 private:
  /// One thread's reader and scratch.
  struct worker {
    block_runner runner;
    /// What its latest task found.
    pass_findings part;
    std::size_t own_columns;
    std::optional<kernel_splitter> splitter;
    std::unique_ptr<block_reader> reader;
    std::vector<const double*> columns;

    worker(const stage& plan, const program* by_kernel, const table& data)
        : runner{plan}, part{stage_summary{0, 0}}, own_columns{plan.columns.size()} {
      std::vector<column_id> opened = plan.columns;
      if (by_kernel != nullptr) splitter.emplace(*by_kernel, data, opened);
      reader = data.source().open(opened);
      columns.resize(opened.size());
    }

    void run(const row_set& rows, std::size_t first, std::size_t last, bool by_kernel, pass_findings& into) {
      read_blocks(*reader, rows, first, last, columns, [&](std::span<const row_index> block) {
        runner.run(std::span{columns}.first(own_columns), block.size(), into.together);
        if (splitter && by_kernel) splitter->run(block, columns, into.by_kernel);
      });
    }
  };

  /// Also renews findings that were moved from, or never used.
  void clear(pass_findings& found) const {
    if (found.together.series.empty()) found.together = stage_summary{*plan_};
    found.together.clear();
    // The same kernels mostly come again, and a thread that frees what another allocated waits for its lock.
    for (auto& [kernel, gathered] : found.by_kernel) gathered.clear();
  }

  void gather(const scalar_values& scalars, const row_set& rows, progress_meter& progress,
              bool by_kernel = true) {
    total_.by_kernel.clear();
    clear(total_);
    if (rows.size() > task_rows) {
      summarize_in_tasks(scalars, rows, progress, by_kernel);
    } else if (!rows.empty()) {
      worker_at(0, scalars).run(rows, 0, rows.size(), by_kernel, total_);
      progress.advance(rows.size());
    }
  }

  worker& worker_at(unsigned index, const scalar_values& scalars) {
    auto& slot = workers_[index];
    if (!slot) slot = std::make_unique<worker>(*plan_, by_kernel_, *data_);
    slot->runner.set_scalars(scalars.by_node());
    slot->runner.set_sieve(sieve_.get());
    return *slot;
  }

  void summarize_in_tasks(const scalar_values& scalars, const row_set& rows, progress_meter& progress,
                          bool by_kernel) {
    // On all threads, as it takes fresh pages from the system.
    parallel_for(sieve_ ? 0 : plan_->with_quantiles.size(), static_cast<unsigned>(workers_.size()),
                 [&](std::size_t index, unsigned) {
                   total_.together.kept[plan_->with_quantiles[index]].reserve(rows.size());
                 });
    const auto merge = [this](pass_findings& part) {
      total_.together.merge(part.together, *plan_);
      if (by_kernel_ != nullptr)
        merge_kernels(total_.by_kernel, part.by_kernel, by_kernel_->stages().front());
    };
    merge_queue<pass_findings> queue;
    const std::size_t tasks = (rows.size() + task_rows - 1) / task_rows;
    parallel_for(tasks, static_cast<unsigned>(workers_.size()), [&](std::size_t task, unsigned index) {
      worker& mine = worker_at(index, scalars);
      clear(mine.part);
      mine.run(rows, task * task_rows, std::min(rows.size(), (task + 1) * task_rows), by_kernel, mine.part);
      progress.advance(mine.part.together.dispatches);
      if (sieve_) sieve_->collect(mine.part.together);
      queue.add(task, mine.part, merge);
    });
  }

  const stage* plan_;
  const program* by_kernel_;
  const table* data_;
  std::vector<std::unique_ptr<worker>> workers_;
  pass_findings total_;
  std::unique_ptr<quantile_sieve> sieve_;
};

}  // namespace wavemeter::detail
