#pragma once

#include <wavemeter/eval/compile/program_builder.hpp>

#include <cstddef>
#include <utility>

namespace wavemeter::detail {

/// Where the plans of this folder ask for a value per kernel.
struct per_kernel_outputs {
  program_builder& code;
  /// A summary keeps each kernel apart, so its ordinary outputs serve. It must not grow with the dispatches.
  bool in_summary = false;

  /// The value's place among a kernel's values.
  std::size_t add(node_id value, shared_remark note = {}) const {
    return in_summary ? code.add(value, std::move(note)) : code.add_by_kernel(value, std::move(note));
  }
};

}  // namespace wavemeter::detail
