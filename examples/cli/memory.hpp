#pragma once

#include <cstddef>
#include <span>

namespace cli {

/// Tunes glibc's heap and stacks for a short run. Call it before anything else.
void prepare_memory();

/// Has the system clear the pages that a report will need, which an idle thread can do ahead.
void clear_first_pages();

/// `std::malloc`, with huge pages for the heaps of threads too.
void* from_heap(std::size_t size);

/// `region` is aligned for any type, and is never given back. Call it before any thread starts.
void serve_first_blocks_from(std::span<std::byte> region);

}  // namespace cli
