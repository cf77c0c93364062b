#pragma once

#include <wavemeter/core/text.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// A kernel's name as it is in every pass and run: demangled, and without `.kd` decorations.
std::string clean_kernel_name(std::string_view written);

/// Numbers names in the order in which they are first seen.
class name_pool {
 public:
  std::uint32_t number_of(std::string_view name);
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  struct slot {
    std::uint32_t hash = 0;
    /// 0 in a free slot.
    std::uint32_t number_plus_one = 0;
  };

  slot& slot_for(std::string_view name, std::uint32_t hash);

  /// An open hash table, since every row of every file is looked up.
  std::vector<slot> slots_;
  std::vector<std::string> names_;
};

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
