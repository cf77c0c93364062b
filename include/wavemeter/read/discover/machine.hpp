#pragma once

// Which machine, and which of its GPUs, a counter file is from.

#include <wavemeter/read/discover/list_folder.hpp>
#include <wavemeter/read/formats/pass.hpp>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// In the order of their first dispatches; none if the file does not say.
std::vector<std::uint32_t> gpus_used_by(const pass_data& pass);

/// The files of a folder that describe a machine. The folder must outlive it.
class machine_files {
 public:
  explicit machine_files(const found_folder& folder);

  /// The best for `file`: sysinfo.csv, else the agents of the file itself, else those of its process, else
  /// any. Null if there is none.
  [[nodiscard]] const file_content* describing(const found_file& file) const;

 private:
  const file_content* sysinfo_ = nullptr;
  const file_content* first_system_ = nullptr;
  const file_content* first_agents_ = nullptr;
  /// The first file of agents whose name starts with each of these, and then '_'.
  std::map<std::string, const file_content*> by_prefix_;
};

/// Gives the passes of one file the machine's figures, or its GPUs to choose from.
void attach_machine(const file_content& machine, std::span<pass_data> passes);

/// Gives each pass of a profile the figures of the GPU that ran it. It takes all of them to tell how
/// rocprofv3 numbered the agents.
void choose_agents(std::span<pass_data> passes, std::vector<std::string>& warnings);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/discover/machine.ipp>
#endif
