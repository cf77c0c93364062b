#pragma once

// AMD's panel files, through yaml-cpp. CMake target: wavemeter::yaml.

#include <wavemeter/catalog/catalog.hpp>

#include <filesystem>
#include <string_view>

namespace wavemeter {

/// The built-in metrics with the panels of a folder of Omniperf or rocprof-compute YAML files, in place of
/// the built-in panels. The folder holds the files, or a subfolder of them for `arch` or its family.
catalog load_panel_files(const std::filesystem::path& folder, std::string_view arch);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/ext/formats/yaml.ipp>
#endif
