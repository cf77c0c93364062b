// A GPU program on the fake SDK, for a tool to be preloaded into: program SCENARIO [PROFILE DISPATCH
// [channels]]

#include "replayed.hpp"

#include <direct_calls.hpp>
#include <fake_gpus.hpp>
#include <unit/typed/allocations.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

namespace {

constexpr int launches = 45;

void repeat(const fake_sdk::launch& kernel) {
  for (int i = 0; i < launches; ++i) fake_sdk::run(kernel);
}

fake_sdk::launch with_hits(std::size_t device, double hits) {
  return {.device = device, .values = {{"TCC_HIT", hits}, {"TCC_MISS", 100 - hits}}};
}

/// Two like GPUs from four threads, a GPU of another arch, one without metrics, and a kernel that runs once.
void busy_machine() {
  std::vector<std::thread> threads;
  for (const std::size_t device : {0U, 0U, 1U, 1U})
    threads.emplace_back(repeat, with_hits(device, device == 0 ? 90 : 10));
  repeat(with_hits(2, 25));
  fake_sdk::run({.device = 3});
  fake_sdk::run({.kernel = "_Z4oncev"});
  for (std::thread& thread : threads) thread.join();
}

void count_allocations() {
  fake_sdk::direct_calls calls{{with_hits(0, 90), {.kernel = "_Z5otherv"}}};
  std::size_t before = 0;
  for (std::size_t i = 0; i < 800; ++i) {
    if (i == 100) before = test::allocations();
    calls.run(i % 2);
  }
  std::printf("%zu allocations\n", test::allocations() - before);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string scenario = argv[1];
  if (scenario == "no_gpu") {
    fake_sdk::start({});
    return 0;
  }
  fake_sdk::start(
      {fake_sdk::mi300x(), fake_sdk::mi300x(), fake_sdk::unknown_gfx90a(), fake_sdk::integrated_radeon()});
  if (scenario == "replay") repeat(test::replayed(argv[2], argc > 4).at(std::stoul(argv[3])));
  if (scenario == "busy") busy_machine();
  if (scenario == "allocations") count_allocations();
  if (scenario == "late") {
    fake_sdk::suffer({.records_are_held = true});
    repeat(with_hits(0, 90));
  }
  if (scenario == "fork") {
    fake_sdk::direct_calls{{with_hits(0, 90)}}.run(0);
    if (fork() == 0) return 0;
    wait(nullptr);
  }
  return 7;
}
