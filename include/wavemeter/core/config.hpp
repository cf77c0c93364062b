#pragma once

// Build modes. A header `x.hpp` declares; its `x.ipp` defines what is not a template. By default the header
// includes the definitions. With WAVEMETER_SEPARATE_COMPILATION it does not, and the program links
// `wavemeter::compiled`, which holds them once.

#define WAVEMETER_VERSION "1.1.0"

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "wavemeter marks missing values with NaN, which -ffast-math discards: add -fno-finite-math-only"
#endif

// Marks a member whose result points into its object, so that clang warns when that is a temporary.
#if __has_cpp_attribute(clang::lifetimebound)
#define WAVEMETER_LIFETIME_BOUND [[clang::lifetimebound]]
#else
#define WAVEMETER_LIFETIME_BOUND
#endif

// Marks a function that device code may refer to, though it is not constexpr.
#ifdef __HIP__
#define WAVEMETER_HOST_AND_DEVICE __attribute__((host, device))
#else
#define WAVEMETER_HOST_AND_DEVICE
#endif

#ifdef WAVEMETER_SEPARATE_COMPILATION
#define WAVEMETER_INLINE
#else
#define WAVEMETER_INLINE inline
#endif
