#pragma once

#include <wavemeter/eval/any_recorder.hpp>
#include <wavemeter/ext/hip/events.hpp>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// A launch from its start until the GPU has finished it.
struct pooled_launch {
  struct value {
    counter_handle counter;
    std::size_t instance;
    double amount;
  };

  hip_interval interval{};
  kernel_handle kernel{};
  std::vector<value> values{};
};

/// The launches of a `hip::timer`. Each is free, open (started and not yet stopped) or pending.
class launch_pool {
 public:
  /// `into` must outlive the pool.
  launch_pool(any_recorder& into, std::size_t capacity)
      : recorder_{&into}, duration_{into.counter("Duration")}, launches_(capacity) {
    if (capacity == 0) throw error{"a timer needs a capacity of at least 1", error_kind::usage};
    constexpr std::size_t usual_values = 4;
    make_room_for_values(usual_values);
    free_.reserve(capacity);
    pending_.reserve(capacity);
    busy_streams_.reserve(capacity);
    for (pooled_launch& launch : launches_) free_.push_back(&launch);
    into.discard();
  }

  pooled_launch& start(std::string_view kernel_name, hipStream_t stream) {
    if (free_.empty()) make_one_free();
    pooled_launch& launch = *free_.back();
    launch.kernel = recorder_->kernel(kernel_name);
    launch.values.clear();
    launch.interval.start(stream);
    free_.pop_back();
    return launch;
  }

  void add(pooled_launch& launch, const pooled_launch::value& value) {
    // For all at once, so that one launch warms the whole pool.
    if (launch.values.size() == launch.values.capacity()) make_room_for_values(2 * launch.values.size());
    launch.values.push_back(value);
  }

  /// After an error the launch is still open.
  void stop(pooled_launch& launch) {
    launch.interval.stop();
    pending_.push_back(&launch);
  }

  /// Gives up an open launch. A `cause` that is not empty is kept for `report_failures`.
  void drop(pooled_launch& launch, std::string_view cause = {}) {
    free_.push_back(&launch);
    ++dropped_;
    if (!cause.empty() && unreported_++ == 0) first_cause_ = cause;
  }

  /// Commits the launches that have finished, and waits for none.
  void collect() {
    busy_streams_.clear();
    settle_each([&](const hip_interval& interval) {
      // A stream finishes its work in order, so its first unfinished launch answers for the later ones.
      if (std::ranges::find(busy_streams_, interval.stream()) != busy_streams_.end()) return false;
      if (interval.has_ended()) return true;
      busy_streams_.push_back(interval.stream());
      return false;
    });
  }

  void wait_for_all() {
    if (free_.size() + pending_.size() != launches_.size())
      throw error{"a timed launch is still open: end its scope first, or call its finish()",
                  error_kind::usage};
    settle_each([](const hip_interval& interval) {
      if (!interval.has_ended()) interval.wait();
      return true;
    });
  }

  /// Throws if launches have failed since the last call.
  void report_failures() {
    if (const std::size_t failed = std::exchange(unreported_, 0); failed != 0)
      throw error{concat(first_cause_, "; timed launches dropped after errors: ", failed)};
  }

  [[nodiscard]] std::size_t dropped() const { return dropped_; }

 private:
  void make_room_for_values(std::size_t count) {
    for (pooled_launch& launch : launches_) launch.values.reserve(count);
  }

  void make_one_free() {
    collect();
    if (!free_.empty()) return;
    if (pending_.empty()) {
      throw error{concat("all ", launches_.size(), " launches of the timer are open: raise its capacity"),
                  error_kind::usage};
    }
    settle_each([&](const hip_interval& interval) {
      if (!free_.empty()) return false;
      interval.wait();
      return true;
    });
  }

  /// Takes each pending launch, oldest first, that `has_ended` is true for or fails on.
  void settle_each(auto has_ended) {
    std::erase_if(pending_, [&](pooled_launch* launch) {
      try {
        if (!has_ended(launch->interval)) return false;
        commit(*launch);
        free_.push_back(launch);
      } catch (const std::exception& fault) {
        recorder_->discard();
        drop(*launch, fault.what());
      }
      return true;
    });
  }

  void commit(const pooled_launch& launch) {
    recorder_->add(duration_, launch.interval.nanoseconds());
    for (const auto& [counter, instance, amount] : launch.values) recorder_->add(counter, instance, amount);
    recorder_->commit(launch.kernel);
  }

  any_recorder* recorder_;
  counter_handle duration_;
  std::vector<pooled_launch> launches_;
  std::vector<pooled_launch*> free_;
  /// In the order in which they were stopped.
  std::vector<pooled_launch*> pending_;
  std::vector<hipStream_t> busy_streams_;
  std::size_t dropped_ = 0;
  std::size_t unreported_ = 0;
  std::string first_cause_;
};

}  // namespace wavemeter::detail
