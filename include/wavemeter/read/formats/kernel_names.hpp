#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/data/name_pool.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// A kernel's name as it is in every pass and run: demangled, and without `.kd` decorations.
std::string clean_kernel_name(std::string_view written);

/// Numbers kernels by their clean names, and cleans each spelling once.
class kernel_pool {
 public:
  std::uint32_t number_of(std::string_view written);
  [[nodiscard]] const std::vector<std::string>& names() const { return clean_.names(); }

 private:
  name_pool written_;
  std::vector<std::uint32_t> clean_numbers_;
  name_pool clean_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/formats/kernel_names.ipp>
#endif
