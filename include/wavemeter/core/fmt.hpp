#pragma once

// Include this instead of fmt's own headers, so that header-only use links nothing.

#include <wavemeter/core/config.hpp>

#if !defined(WAVEMETER_SEPARATE_COMPILATION) && !defined(FMT_HEADER_ONLY) && !defined(FMT_VERSION) && \
    !defined(FMT_SHARED)
#define FMT_HEADER_ONLY 1
#endif

#include <fmt/format.h>
