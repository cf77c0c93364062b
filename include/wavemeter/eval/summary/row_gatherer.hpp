#pragma once

#include <wavemeter/eval/summary.hpp>
#include <wavemeter/eval/summary/row_runner.hpp>
#include <wavemeter/eval/summary/summary_data.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// Holds committed dispatches back until there is a block of them, then runs each kernel's together. One
/// block serves all the kernels, so a kernel costs only its summary.
class row_gatherer {
 public:
  explicit row_gatherer(std::shared_ptr<const recording> plan)
      : gathered{summary_data{plan}}, plan_{std::move(plan)}, held_(block_rows * width()) {
    if (!plan_->code.stages().empty()) runner_.emplace(*plan_, 0, scalar_values{plan_->code});
  }

  std::uint32_t add_kernel(std::string_view name) {
    const std::size_t kernel = data_of(gathered)->add_kernel(name);
    if (kernel == last_held_.size()) last_held_.push_back(no_row);
    return static_cast<std::uint32_t>(kernel);
  }

  [[nodiscard]] std::size_t width() const { return plan_->columns.size(); }

  /// `row` has a value for each of the recording's columns.
  void commit(std::uint32_t kernel, const double* row) {
    std::copy_n(row, width(), held_.data() + count_ * width());
    links_[count_] = {.kernel = kernel, .next = no_row};
    const std::uint32_t previous = std::exchange(last_held_[kernel], count_);
    if (previous != no_row) links_[previous].next = count_;
    if (++count_ == block_rows) flush();
  }

  void flush() {
    const std::uint32_t count = std::exchange(count_, 0);
    for (std::uint32_t first = 0; first < count; ++first) {
      const std::uint32_t kernel = links_[first].kernel;
      if (std::exchange(last_held_[kernel], no_row) != no_row)
        run_from(first, data_of(gathered)->kernels[kernel]);
    }
  }

  /// Complete after `flush`.
  summary gathered;

 private:
  static constexpr std::uint32_t no_row = ~std::uint32_t{0};

  /// Chains the held rows of one kernel.
  struct link {
    std::uint32_t kernel;
    std::uint32_t next;
  };

  void run_from(std::uint32_t first, kernel_summary& into) {
    const std::size_t kept = plan_->shape.kept_width;
    for (std::uint32_t at = first; at != no_row; at = links_[at].next) {
      const double* values = held_.data() + at * width();
      if (kept > 0) into.rows.insert(into.rows.end(), values, values + kept);
      if (runner_) {
        runner_->add(values, into.first_stage);
      } else {
        ++into.first_stage.dispatches;
      }
    }
    if (runner_) runner_->flush(into.first_stage);
  }

  std::shared_ptr<const recording> plan_;
  /// Empty when no formula depends on the dispatches.
  std::optional<row_runner> runner_;
  std::vector<double> held_;
  std::array<link, block_rows> links_{};
  std::uint32_t count_ = 0;
  /// By kernel.
  std::vector<std::uint32_t> last_held_;
};

}  // namespace wavemeter::detail
