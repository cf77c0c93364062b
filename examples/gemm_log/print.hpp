#pragma once

#include "../logs/output.hpp"
#include "costs.hpp"

#include <span>
#include <string>
#include <utility>
#include <vector>

namespace gemm {

/// All that is printed of one library.
struct library_report {
  std::string_view name{};
  /// Most called first.
  std::vector<std::pair<std::string, total>> functions{};
  std::vector<ranked_shape> shapes{};
};

/// `gpu` is the model that bounds and times are for, or empty.
std::string as_text(const library_report& report, const logs::output_flags& output, std::string_view gpu,
                    bool with_shapes);
std::string shapes_as_csv(std::span<const library_report> reports, const logs::output_flags& output,
                          bool with_times);
std::string functions_as_csv(std::span<const library_report> reports);
/// A command for each distinct problem, in the order of the ranking.
std::string as_commands(std::span<const library_report> reports, const logs::output_flags& output);

}  // namespace gemm
