#pragma once

#include <wavemeter/catalog/compare.hpp>

namespace wavemeter::detail {

/// Fills `kernels` from the timings of `aligned`, and adds to `losses` the kernels that a run lacks.
void find_kernel_changes(comparison& compared);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/compare/kernel_changes.ipp>
#endif
