#pragma once

// Which machine, and which of its GPUs, a counter file is from.

#include <wavemeter/read/discover/list_folder.hpp>
#include <wavemeter/read/formats/pass.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// In the order of their first dispatches; none if the file does not say.
std::vector<std::uint32_t> gpus_used_by(const pass_data& pass);

/// The best description of the machine that a folder has for `file`: sysinfo.csv, else the agents of the
/// file itself, else those of its process, else any. Null if it has none.
const file_content* describing_file(const found_folder& folder, const found_file& file);

/// Gives the passes of one file the machine's figures, or its GPUs to choose from.
void attach_machine(const file_content& machine, std::span<pass_data> passes);

/// Gives each pass of a profile the figures of the GPU that ran it. It takes all of them to tell how
/// rocprofv3 numbered the agents.
void choose_agents(std::span<pass_data> passes, std::vector<std::string>& warnings);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/discover/machine.ipp>
#endif
