#include "tables.hpp"

#include <support/catch.hpp>
#include <support/files.hpp>
#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/core/sort.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <thread>
#include <utility>

#include <sched.h>

namespace {

using namespace test;
using namespace std::string_literals;
namespace detail = wavemeter::detail;
namespace fs = std::filesystem;

double selected(const wm::dispatch_filter& filter) {
  const auto profile = profile_of({{"X", {1, 2, 4, 8, 16}}, {"Duration", {1, 9, 1, 9, 1}}},
                                  {.launches = {.ids = {0, 2, 3, 7, 8},
                                                .kernels = {0, 1, 0, 1, 0},
                                                .gpus = {0, 1, 1, 0, 2},
                                                .kernel_names = {"axpy", "gemm"}}});
  return eval("SUM(X)", wm::select(profile, filter)).value();
}

}  // namespace

TEST_CASE("selections intersect, and rank kernels over the whole profile") {
  CHECK(selected({.dispatches = {"0", "3-7"}}) == 13);
  CHECK(selected({.dispatches = {"> 3", "<1"}}) == 25);
  CHECK(selected({.kernels = {wm::kernel_id{0}}}) == 10);
  CHECK(selected({.dispatches = {"8"}, .kernels = {wm::kernel_id{1}}}) == 16);
  CHECK(selected({.gpus = {wm::gpu_id{0}, wm::gpu_id{2}}, .launches = {"2-3"}}) == 24);
  CHECK_THROWS_WITH(selected({.dispatches = {"0", "1"}}),
                    mentions("no dispatch 1; its ids are 0, 2, 3, 7, 8"));
  CHECK_THROWS_WITH(selected({.dispatches = {"two"}}), mentions("'two'"));
  CHECK_THROWS_WITH(selected({.dispatches = {"0"}, .gpus = {wm::gpu_id{1}}}), mentions("together"));
}

TEST_CASE("one thread means the caller's, and the first failure is the one reported") {
  std::thread::id ran_on;
  detail::parallel_for(100, 1, [&](std::size_t, unsigned) { ran_on = std::this_thread::get_id(); });
  CHECK(ran_on == std::this_thread::get_id());

  const auto fail_from_40 = [](std::size_t index, unsigned) {
    if (index >= 40) throw wm::error{std::to_string(index)};
  };
  for (int round = 0; round < 20; ++round)
    CHECK_THROWS_WITH(detail::parallel_for(100, 4, fail_from_40), "40");
}

TEST_CASE("loops within loops do each task once, on no more threads than were allowed") {
  constexpr unsigned threads = 3;
  constexpr std::size_t tasks = 20;
  const detail::kept_workers kept{0};
  static std::atomic<unsigned> threads_seen;
  threads_seen = 0;
  std::array<std::atomic<int>, tasks * tasks> times_done{};
  std::atomic<int> shared_workers{0};
  for (int round = 0; round < 5; ++round) {
    detail::parallel_for(tasks, threads, [&](std::size_t outer, unsigned) {
      std::array<std::atomic<bool>, threads> is_busy{};
      detail::parallel_for(tasks, threads, [&](std::size_t inner, unsigned worker) {
        [[maybe_unused]] thread_local const unsigned number = ++threads_seen;
        if (is_busy.at(worker).exchange(true)) ++shared_workers;
        std::this_thread::yield();
        ++times_done.at(outer * tasks + inner);
        is_busy.at(worker) = false;
      });
    });
  }
  CHECK(std::ranges::all_of(times_done, [](const auto& times) { return times == 5; }));
  CHECK(shared_workers == 0);
  CHECK(threads_seen <= threads);
}

TEST_CASE("workers that find no task of an outer loop left help with an inner one") {
  constexpr unsigned threads = 5;
  const std::size_t long_task = GENERATE(0U, 1U);
  std::atomic<unsigned> arrived{0};
  std::atomic<unsigned> met_all{0};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{60};
  detail::parallel_for(2, threads, [&](std::size_t outer, unsigned) {
    detail::parallel_for(outer == long_task ? threads : 0, threads, [&](std::size_t, unsigned) {
      ++arrived;
      while (arrived < threads && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
      if (arrived == threads) ++met_all;
    });
  });
  CHECK(met_all == threads);
}

#ifdef __linux__
TEST_CASE("the number of workers stays while they are kept, even if the thread is pinned meanwhile") {
  const unsigned before = detail::worker_count(0);
  std::pair<unsigned, unsigned> kept_and_after;
  std::thread{[&] {
    {
      const detail::kept_workers kept{0};
      cpu_set_t one{};
      CPU_SET(static_cast<unsigned>(::sched_getcpu()), &one);
      ::sched_setaffinity(0, sizeof one, &one);
      kept_and_after.first = detail::worker_count(0);
    }
    kept_and_after.second = detail::worker_count(0);
  }}.join();
  CHECK(kept_and_after == std::pair{before, 1U});
}
#endif

TEST_CASE("text is decoded from what editors save") {
  CHECK(wm::decode_text("\xEF\xBB\xBFok", "f") == "ok");
  CHECK(wm::decode_text("\xFF\xFEo\0\xE9\0\x3D\xD8\x00\xDE"s, "f") == "o\u00E9\U0001F600");
  CHECK(wm::decode_text("\0o\0k"s, "f") == "ok");
  CHECK_THROWS_WITH(wm::decode_text("\xFF\xFEo", "f"), mentions("cut"));
}

TEST_CASE("replacing a file keeps its links and permissions, and leaves nothing behind") {
  scratch_folder folder;
  const fs::path file = folder.write("report.txt", "old");
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(file, folder.path() / "link");
  wm::replace_file(folder.path() / "link", "new");
  CHECK(wm::read_text_file(file, 10) == "new");
  CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(std::distance(fs::directory_iterator{folder.path()}, {}) == 2);
  CHECK_THROWS_WITH(wm::replace_file(folder.path() / "absent/report.txt", ""),
                    mentions("absent/report.txt: cannot write"));
}

TEST_CASE("a stable sort keeps equal items in their order") {
  std::vector<std::pair<int, int>> items;
  items.reserve(100);
  for (int i = 0; i < 100; ++i) items.emplace_back(i * 7 % 3, i);
  wavemeter::detail::sort_stably(items, [](const auto& a, const auto& b) { return a.first < b.first; });
  CHECK((items.size() == 100 && std::is_sorted(items.begin(), items.end())));
}
