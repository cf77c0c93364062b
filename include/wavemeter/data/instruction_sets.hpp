#pragma once

// Choosing loops for the CPU at run time, since the library cannot count on its user's compiler flags.

#if defined(__x86_64__) && !defined(__HIP_DEVICE_COMPILE__)
#define WAVEMETER_X86
#define WAVEMETER_AVX512 gnu::target("avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,popcnt")
#endif

namespace wavemeter::detail {

/// Every loop gives the same result with each. A CPU that has one has those before it too.
enum class instruction_set { portable, avx2, avx512 };

inline instruction_set best_instruction_set() {
#ifdef WAVEMETER_X86
  if (__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vbmi") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl"))
    return instruction_set::avx512;
  if (__builtin_cpu_supports("avx2")) return instruction_set::avx2;
#endif
  return instruction_set::portable;
}

using two_lanes [[gnu::vector_size(16)]] = double;
using four_lanes [[gnu::vector_size(32)]] = double;

template <class Lanes>
inline constexpr unsigned lane_count = sizeof(Lanes) / sizeof(double);

#ifdef WAVEMETER_X86
template <class Loop>
[[gnu::target("avx2")]] auto with_four_lanes(const Loop& loop) {
  return loop.template run<four_lanes>();
}
#endif

/// Calls `loop.run<Lanes>()` for the widest vectors of `isa`, up to AVX2. It must be forced inline, so that
/// it takes the instructions of its caller.
template <class Loop>
auto with_lanes(const Loop& loop, [[maybe_unused]] instruction_set isa = best_instruction_set()) {
#ifdef WAVEMETER_X86
  if (isa >= instruction_set::avx2) return with_four_lanes(loop);
#endif
  return loop.template run<two_lanes>();
}

}  // namespace wavemeter::detail
