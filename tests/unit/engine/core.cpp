#include "tables.hpp"

#include <support/catch.hpp>
#include <support/files.hpp>
#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/core/sort.hpp>

#include <thread>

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
