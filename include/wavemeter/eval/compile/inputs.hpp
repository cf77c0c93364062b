#pragma once

#include <wavemeter/core/units.hpp>
#include <wavemeter/expr/definitions.hpp>
#include <wavemeter/expr/postfix.hpp>

#include <string>
#include <vector>

namespace wavemeter::detail {

/// What a formula reads, directly or through keys and variables. Each list is in order of first use.
struct formula_inputs {
  /// As written: `SQ_WAVES`, `TCC_HIT_sum`, `TCC_HIT[3]`, `TCC_HIT[channel]`, `TCC_HIT[all]`.
  std::vector<std::string> counters{};
  /// `Duration`, `Grid_Size`, ...
  std::vector<std::string> launch_fields{};
  /// Without their `$`.
  std::vector<std::string> spec_fields{};
  std::vector<std::string> keys{};
};

/// `keys` and `schema` may be null. A key that is not on the arch adds nothing but its name.
formula_inputs inputs_of(const postfix& formula, const definitions* keys, const schema_info* schema,
                         normalization per = normalization::per_kernel);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/compile/inputs.ipp>
#endif
