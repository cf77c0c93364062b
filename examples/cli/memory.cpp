#include "memory.hpp"

#include <algorithm>
#include <array>
#include <atomic>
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
  // Clearing a huge page takes long enough to matter, and the first blocks are those that start a thread.
  const std::size_t in_small_pages = std::min<std::size_t>(gap, 16 << 10);
  static auto* const first = static_cast<std::byte*>(std::malloc(gap + first_bytes));
  if (first != nullptr) serve_first_blocks_from({first + gap - in_small_pages, in_small_pages + first_bytes});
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

/// glibc aligns a thread's heap to its size.
constexpr std::uintptr_t thread_heap_bytes = 64 << 20;

/// The main heap grows by new mappings, each of which needs the advice again.
void follow_main_heap() {
  static std::atomic<char*> advised_end{static_cast<char*>(::sbrk(0))};
  char* const end = static_cast<char*>(::sbrk(0));
  char* const before = advised_end.exchange(end);
  if (end > before) ::madvise(before, static_cast<std::size_t>(end - before), MADV_HUGEPAGE);
}

/// Prepares the huge page that malloc is about to reach. It would wait for that page with its lock held, and
/// so stop every thread that frees a block. Small pages would slow the end of the process, on one core.
void prepare_page_after(char* block, std::size_t size) {
  // By heap, the latest page. Heaps that share an entry only lose time.
  static constinit std::array<std::atomic<std::uint8_t>, 1 << 16> prepared{};
  const std::uintptr_t heap = reinterpret_cast<std::uintptr_t>(block) / thread_heap_bytes;
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(block) % thread_heap_bytes;
  const std::uintptr_t page = std::min(offset + size + huge_page / 2, thread_heap_bytes - 1) / huge_page;
  std::atomic<std::uint8_t>& latest = prepared.at(heap % prepared.size());
  if (page <= latest) return;
  char* const first = block - offset + page * huge_page;
  if (latest.exchange(static_cast<std::uint8_t>(page)) == 0)
    ::madvise(first, thread_heap_bytes - page * huge_page, MADV_HUGEPAGE);
  follow_main_heap();
#ifdef MADV_POPULATE_WRITE
  ::madvise(first, 1, MADV_POPULATE_WRITE);
#endif
}

}  // namespace

void* from_heap(std::size_t size) {
  char* const block = static_cast<char*>(std::malloc(size));
  // Larger ones are mapped by themselves.
  if (block != nullptr && size < std::size_t{2} * huge_page) prepare_page_after(block, size);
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
  constexpr int thread_heap = thread_heap_bytes;
  if (!is_limited(RLIMIT_AS) && !is_limited(RLIMIT_DATA)) ::mallopt(M_TOP_PAD, thread_heap);
}

}  // namespace cli

#else

void* cli::from_heap(std::size_t size) { return std::malloc(size); }

void cli::prepare_memory() {}

#endif
