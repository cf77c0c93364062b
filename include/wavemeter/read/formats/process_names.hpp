#pragma once

#include <wavemeter/read/formats/kernel_names.hpp>
#include <wavemeter/read/formats/pass.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// Numbers processes in the order in which they are first seen. Pids repeat across containers and hosts, so
/// the Guid counts too.
class process_pool {
 public:
  std::uint32_t number_of(std::string_view pid, std::string_view guid);
  [[nodiscard]] const std::vector<process_name>& names() const { return names_; }

 private:
  std::uint32_t turn_to(std::string_view pid, std::string_view guid);

  name_pool keys_;
  std::vector<process_name> names_;
  std::uint32_t latest_ = 0;
};

/// Orders the passes of one file, which have a process each, and names them if they are several: by their
/// pids where those differ, else by their Guids.
void name_processes(std::vector<pass_data>& passes);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/formats/process_names.ipp>
#endif
