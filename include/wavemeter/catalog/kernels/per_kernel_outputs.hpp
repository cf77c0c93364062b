#pragma once

#include <wavemeter/eval/compile/program_builder.hpp>

namespace wavemeter::detail {

/// Where the plans of this folder ask for a value per kernel.
struct per_kernel_outputs {
  program_builder& code;
  /// `code` is then that of the panels too, since a summary keeps each kernel apart by itself. It must not
  /// grow with the dispatches.
  bool in_summary = false;
};

}  // namespace wavemeter::detail
