// libFuzzer's way into the target that the build names.

#include "targets.hpp"

#include <cstddef>
#include <cstdint>

#ifdef FUZZ_TARGET
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  fuzz::FUZZ_TARGET({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
#endif
