// A report on a few dispatches makes and frees 100,000 blocks, and malloc and its page faults would take a
// third of the run, and a fifth of one on thousands of files. So `new` cuts the first megabytes from one
// region of huge pages, and each thread reuses what it frees.

#include "memory.hpp"

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define CLI_IS_SANITIZED
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(CLI_IS_SANITIZED)

void cli::serve_first_blocks_from(std::span<std::byte>) {}

#else

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

namespace cli {
namespace {

constexpr std::size_t block_step = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
constexpr std::size_t largest_small_block = 32 * block_step;
constexpr std::size_t largest_block = 512 << 10;
constexpr std::size_t share_bytes = 16 << 10;
/// Past this only the first thread cuts, and only small blocks: a freed block waits for another of its size
/// on the same thread, and the others soon end.
constexpr std::size_t usual_bytes = 8 << 20;

/// The sizes rise in steps up to the largest small block, and from there four times per doubling.
struct size_class {
  std::size_t index;
  std::size_t bytes;

  constexpr explicit size_class(std::size_t size)
      : index{(size - (size != 0 ? 1 : 0)) / block_step}, bytes{(index + 1) * block_step} {
    if (size <= largest_small_block) return;
    const auto shift = static_cast<std::size_t>(std::bit_width(size - 1)) - 3;
    const std::size_t quarters = (size - 1) >> shift;
    index = 4 * shift + quarters;
    bytes = (quarters + 1) << shift;
  }
};
static_assert(size_class{largest_small_block}.index < size_class{largest_small_block + 1}.index);

struct free_block {
  free_block* next;
};

struct thread_share {
  std::byte* next;
  std::size_t left;
  bool is_of_first_thread;
  std::array<free_block*, size_class{largest_block}.index + 1> freed;
};

std::span<std::byte> first_region;
std::atomic<std::size_t> first_region_used;
std::size_t used_at_start = 0;
std::atomic<std::size_t> used_at_end;
constinit thread_local thread_share own_share{};

bool is_in_first_region(const void* block) {
  return reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(first_region.data()) <
         first_region.size();
}

/// Null once `limit` bytes of the region are used up. The first thread cuts from the start and the others
/// from the end, so that they do not wait for the same pages to be cleared.
std::byte* cut_from_region(std::size_t bytes, std::size_t limit) {
  if (first_region_used.load(std::memory_order_relaxed) + bytes > limit) return nullptr;
  if (first_region_used.fetch_add(bytes, std::memory_order_relaxed) + bytes > limit) return nullptr;
  if (own_share.is_of_first_thread)
    return first_region.data() + std::exchange(used_at_start, used_at_start + bytes);
  return first_region.data() + first_region.size() - used_at_end.fetch_add(bytes, std::memory_order_relaxed) -
         bytes;
}

void* first_block(size_class size) {
  thread_share& own = own_share;
  if (free_block* const reused = own.freed[size.index]) {
    own.freed[size.index] = reused->next;
    return reused;
  }
  const std::size_t usual = std::min(first_region.size(), usual_bytes);
  if (size.bytes > largest_small_block) return cut_from_region(size.bytes, usual);
  if (own.left < size.bytes) {
    own.next = cut_from_region(share_bytes, own.is_of_first_thread ? first_region.size() : usual);
    own.left = own.next != nullptr ? share_bytes : 0;
    if (own.next == nullptr) return nullptr;
  }
  own.left -= size.bytes;
  return std::exchange(own.next, own.next + size.bytes);
}

}  // namespace

void serve_first_blocks_from(std::span<std::byte> region) {
  first_region = region;
  own_share.is_of_first_thread = true;
}

}  // namespace cli

[[gnu::noinline]] void* operator new(std::size_t size) {
  void* block = size <= cli::largest_block ? cli::first_block(cli::size_class{size}) : nullptr;
  if (block == nullptr) block = cli::from_heap(size == 0 ? 1 : size);
  if (block == nullptr) throw std::bad_alloc{};
  return block;
}

/// Without its size, a block of the region is not used again.
[[gnu::noinline]] void operator delete(void* block) noexcept {
  if (!cli::is_in_first_region(block)) std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t size) noexcept {
  if (!cli::is_in_first_region(block)) return std::free(block);
  cli::free_block*& first = cli::own_share.freed[cli::size_class{size}.index];
  first = new (block) cli::free_block{first};
}

#endif
