#include "heap.hpp"

#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace cli {

void prepare_heap() {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
  constexpr int huge_page = 2 << 20;
  // Address space only: a page takes memory once it is used.
  constexpr int reserve = 64 * huge_page;
  constexpr int usual_padding = 128 << 10;
  ::mallopt(M_TRIM_THRESHOLD, 2 * reserve);
  ::mallopt(M_MMAP_THRESHOLD, 2 * huge_page);
  ::mallopt(M_TOP_PAD, reserve);
  // Grows the heap, and is kept, so that what follows starts in the first huge page.
  const auto end = reinterpret_cast<std::uintptr_t>(::sbrk(0));
  const std::size_t gap = huge_page - (end % huge_page);
  static char* const volatile filler = static_cast<char*>(std::malloc(gap + usual_padding));  // NOLINT
  ::mallopt(M_TOP_PAD, usual_padding);
  char* const first = filler + (huge_page - reinterpret_cast<std::uintptr_t>(filler) % huge_page);
  if (filler != nullptr) ::madvise(first, reserve - huge_page, MADV_HUGEPAGE);
#endif
}

}  // namespace cli
