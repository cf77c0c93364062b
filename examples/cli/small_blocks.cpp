// A report on a few dispatches makes and frees 100,000 small blocks, which takes malloc a fifth of the run. So
// `new` cuts the first megabytes of them from one region, and each thread reuses those that it frees.

#include "memory.hpp"

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define CLI_IS_SANITIZED
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(CLI_IS_SANITIZED)

void cli::serve_small_blocks_from(std::span<std::byte>) {}

#else

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace cli {
namespace {

constexpr std::size_t block_step = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
constexpr std::size_t largest_small_block = 512;
constexpr std::size_t share_bytes = 16 << 10;

struct free_block {
  free_block* next;
};

struct thread_share {
  std::byte* next;
  std::size_t left;
  /// By size in steps.
  std::array<free_block*, largest_small_block / block_step + 1> freed;
};

std::span<std::byte> small_region;
std::atomic<std::size_t> small_region_used;
constinit thread_local thread_share own_share{};

bool is_in_small_region(const void* block) {
  return reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(small_region.data()) <
         small_region.size();
}

std::size_t steps_for(std::size_t size) { return size == 0 ? 1 : (size + block_step - 1) / block_step; }

/// Null once the region is used up.
void* small_block(std::size_t steps) {
  thread_share& own = own_share;
  if (free_block* const reused = own.freed[steps]) {
    own.freed[steps] = reused->next;
    return reused;
  }
  const std::size_t size = steps * block_step;
  if (own.left < size) {
    if (small_region_used.load(std::memory_order_relaxed) >= small_region.size()) return nullptr;
    const std::size_t start = small_region_used.fetch_add(share_bytes, std::memory_order_relaxed);
    if (start + share_bytes > small_region.size()) return nullptr;
    own.next = small_region.data() + start;
    own.left = share_bytes;
  }
  own.left -= size;
  own.next += size;
  return own.next - size;
}

}  // namespace

void serve_small_blocks_from(std::span<std::byte> region) { small_region = region; }

}  // namespace cli

[[gnu::noinline]] void* operator new(std::size_t size) {
  void* block = size <= cli::largest_small_block ? cli::small_block(cli::steps_for(size)) : nullptr;
  if (block == nullptr) block = std::malloc(size == 0 ? 1 : size);
  if (block == nullptr) throw std::bad_alloc{};
  return block;
}

/// Without its size, a block of the region is not used again.
[[gnu::noinline]] void operator delete(void* block) noexcept {
  if (!cli::is_in_small_region(block)) std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t size) noexcept {
  if (!cli::is_in_small_region(block)) return std::free(block);
  cli::free_block*& first = cli::own_share.freed[cli::steps_for(size)];
  first = new (block) cli::free_block{first};
}

#endif
