#include "memory.hpp"

#include <cstdint>
#include <cstdlib>

#if defined(__GLIBC__) && defined(__linux__)

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace cli {
namespace {

constexpr int huge_page = 2 << 20;

std::size_t to_next_page(const void* at) {
  return huge_page - reinterpret_cast<std::uintptr_t>(at) % huge_page;
}

/// Otherwise page faults take a fifth of a short run.
void use_huge_pages() {
  // Address space only: a page takes memory once it is used.
  constexpr int reserve = 64 * huge_page;
  constexpr int usual_padding = 128 << 10;
  ::mallopt(M_TRIM_THRESHOLD, 2 * reserve);
  ::mallopt(M_MMAP_THRESHOLD, 8 * huge_page);
  ::mallopt(M_TOP_PAD, reserve);
  // Grows the heap. It comes before the advice, so the page that it touches stays small.
  constexpr std::size_t past_first_heap = std::size_t{2} * usual_padding;
  static char* const filler = static_cast<char*>(std::malloc(past_first_heap));
  ::mallopt(M_TOP_PAD, usual_padding);
  if (filler == nullptr) return;
  const std::size_t gap = to_next_page(filler + past_first_heap);
  ::madvise(filler + past_first_heap + gap, reserve - huge_page, MADV_HUGEPAGE);

  constexpr std::size_t first_bytes = std::size_t{4} * huge_page;
  static auto* const first = static_cast<std::byte*>(std::malloc(gap + first_bytes));
  if (first != nullptr) serve_first_blocks_from({first + gap, first_bytes});
  ::mallopt(M_MMAP_THRESHOLD, 2 * huge_page);
}

/// Login nodes have many cores and often a `ulimit -v`, of which each thread would reserve 72 MiB.
void spare_address_space() {
  constexpr std::size_t stack_bytes = std::size_t{1} << 20U;
  ::mallopt(M_ARENA_MAX, 1);
  pthread_attr_t threads;
  ::pthread_attr_init(&threads);
  ::pthread_attr_setstacksize(&threads, stack_bytes);
  ::pthread_setattr_default_np(&threads);
  ::pthread_attr_destroy(&threads);
}

constexpr std::uintptr_t thread_heap_bytes = 64 << 20;
constinit thread_local std::uintptr_t advised_heap = 0;

}  // namespace

void* from_heap(std::size_t size) {
  void* const block = std::malloc(size);
  // glibc aligns a thread's heap to its size. Small pages there would slow the end of the process, on one
  // core.
  const std::uintptr_t heap = reinterpret_cast<std::uintptr_t>(block) / thread_heap_bytes;
  constexpr std::size_t least_bulk = 32 << 10;
  if (size < least_bulk || size >= std::size_t{2} * huge_page || block == nullptr || heap == advised_heap)
    return block;
  advised_heap = heap;
  char* const first = static_cast<char*>(block) + to_next_page(block);
  const std::uintptr_t room = (heap + 1) * thread_heap_bytes - reinterpret_cast<std::uintptr_t>(first);
  if (room != 0) ::madvise(first, room, MADV_HUGEPAGE);
  return block;
}

void prepare_memory() {
  const auto is_limited = [](auto resource) {
    rlimit limit{};
    return ::getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  };
  if (is_limited(RLIMIT_AS)) spare_address_space();
  use_huge_pages();
  // A thread's heap would otherwise grow a few pages at a time, each time stopping all the others.
  constexpr int thread_heap = 60 << 20;
  if (!is_limited(RLIMIT_AS) && !is_limited(RLIMIT_DATA)) ::mallopt(M_TOP_PAD, thread_heap);
}

}  // namespace cli

#else

void* cli::from_heap(std::size_t size) { return std::malloc(size); }

void cli::prepare_memory() {}

#endif
