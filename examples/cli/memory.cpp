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

/// Of the region that `new` serves from first.
std::span<std::byte> first_pages;

std::size_t to_next_page(const void* at) {
  return huge_page - reinterpret_cast<std::uintptr_t>(at) % huge_page;
}

/// Clearing a huge page takes long enough to matter, so the blocks that start a thread get small ones.
void map_first_region(std::size_t huge_pages) {
  constexpr std::size_t in_small_pages = 16 << 10;
  const std::size_t in_huge_pages = huge_pages * huge_page;
  void* const mapped = ::mmap(nullptr, in_small_pages + huge_page + in_huge_pages, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return;
  std::byte* const start =
      static_cast<std::byte*>(mapped) + to_next_page(static_cast<std::byte*>(mapped) + in_small_pages);
  first_pages = {start + in_small_pages, in_huge_pages};
  ::madvise(first_pages.data(), first_pages.size(), MADV_HUGEPAGE);
  serve_first_blocks_from({start, in_small_pages + in_huge_pages});
}

/// All but its start, which is all that a short run uses.
void grow_heap_in_huge_pages() {
  // Address space only: a page takes memory once it is used.
  constexpr int reserve = 64 * huge_page;
  constexpr int usual_padding = 128 << 10;
  ::mallopt(M_TRIM_THRESHOLD, 2 * reserve);
  ::mallopt(M_MMAP_THRESHOLD, 2 * huge_page);
  ::mallopt(M_TOP_PAD, reserve);
  // Grows the heap. It comes before the advice, so the page that it touches stays small.
  constexpr std::size_t past_first_heap = std::size_t{2} * usual_padding;
  static char* const filler = static_cast<char*>(std::malloc(past_first_heap));
  ::mallopt(M_TOP_PAD, usual_padding);
  if (filler == nullptr) return;
  constexpr std::size_t in_small_pages = 256 << 10;
  const std::size_t gap = to_next_page(filler + past_first_heap + in_small_pages);
  static void* const skipped = std::malloc(gap);
  if (skipped != nullptr)
    ::madvise(filler + past_first_heap + in_small_pages + gap, reserve - 2 * huge_page, MADV_HUGEPAGE);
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

void clear_first_pages() {
  if (first_pages.empty()) return;
  // The second from each end, by a write that changes nothing, since the byte may be in use. `madvise` would
  // keep threads from starting.
  for (std::byte* const page : {&first_pages[huge_page], &first_pages.back() - huge_page})
    __atomic_fetch_or(reinterpret_cast<volatile unsigned char*>(page), 0, __ATOMIC_RELAXED);
}

void prepare_memory() {
  const auto is_limited = [](auto resource) {
    rlimit limit{};
    return ::getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  };
  const bool has_room = !is_limited(RLIMIT_AS) && !is_limited(RLIMIT_DATA);
  if (is_limited(RLIMIT_AS)) spare_address_space();
  // Otherwise page faults take a fifth of a short run.
  map_first_region(has_room ? 32 : 4);
  grow_heap_in_huge_pages();
  // A thread's heap would otherwise grow a few pages at a time, each time stopping all the others.
  constexpr int thread_heap = thread_heap_bytes;
  if (has_room) ::mallopt(M_TOP_PAD, thread_heap);
}

}  // namespace cli

#else

void* cli::from_heap(std::size_t size) { return std::malloc(size); }

void cli::clear_first_pages() {}

void cli::prepare_memory() {}

#endif
