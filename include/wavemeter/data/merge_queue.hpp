#pragma once

#include <condition_variable>
#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

namespace wavemeter::detail {

/// Takes numbered parts from several threads, and has them merged in the order of their numbers, so that
/// sums do not depend on which thread was first. While one merges, the others go on with their work.
template <class Part>
class merge_queue {
 public:
  /// `merge` may move from a part. One that has to wait is moved from, or swapped for one that is merged.
  void add(std::size_t number, Part& part, const auto& merge) {
    std::unique_lock guard{lock_};
    has_room_.wait(guard, [&] { return !is_merging_ || early_.size() < most_early; });
    if (number != next_) {
      early_.emplace(number, std::move(part));
      if (spare_) part = *std::exchange(spare_, std::nullopt);
      return;
    }
    merge_unlocked(guard, part, merge);
    while (!early_.empty() && early_.begin()->first == next_) {
      auto waiting = early_.extract(early_.begin());
      merge_unlocked(guard, waiting.mapped(), merge);
      if (!spare_) spare_ = std::move(waiting.mapped());
    }
  }

 private:
  /// Many workers can make parts faster than one merges them.
  static constexpr std::size_t most_early = 8;

  void merge_unlocked(std::unique_lock<std::mutex>& guard, Part& part, const auto& merge) {
    const auto end_turn = [&] {
      guard.lock();
      is_merging_ = false;
      has_room_.notify_all();
    };
    is_merging_ = true;
    guard.unlock();
    try {
      merge(part);
    } catch (...) {
      end_turn();
      throw;
    }
    end_turn();
    ++next_;
  }

  std::mutex lock_;
  std::condition_variable has_room_;
  bool is_merging_ = false;
  std::size_t next_ = 0;
  std::map<std::size_t, Part> early_;
  std::optional<Part> spare_;
};

}  // namespace wavemeter::detail
