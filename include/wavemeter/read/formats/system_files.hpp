#pragma once

// The files that describe the machine: sysinfo.csv, agent_info.csv and roofline.csv.

#include <wavemeter/read/csv/csv_file.hpp>
#include <wavemeter/read/formats/pass.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace wavemeter::detail {

bool is_sysinfo_header(std::span<const std::string> names);
bool is_agent_header(std::span<const std::string> names);
bool is_roofline_header(std::span<const std::string> names);

file_content read_sysinfo(const csv_file& file);
file_content read_agent_info(const csv_file& file);
file_content read_roofline(const csv_file& file);

/// Takes one field of agent_info, or of a database's copy of it, if `system_info` has a place for it.
void take_agent_field(system_info& system, std::string_view name, std::string_view value, number_style style);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/formats/system_files.ipp>
#endif
