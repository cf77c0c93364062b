#pragma once

// What this machine has: rocprofv3, its version of ROCm, and a GPU.

#include <wavemeter/core/error.hpp>

#include <filesystem>
#include <optional>
#include <string>

namespace cli {

/// On PATH, else under ROCM_PATH, else in /opt/rocm.
std::optional<std::filesystem::path> find_rocprofv3();

/// Says what to install.
wavemeter::error rocprofv3_is_missing();

/// Such as "6.4.1"; empty if nothing tells.
std::string rocm_version_of(const std::filesystem::path& rocprofv3);

/// The one arch among this machine's GPUs that has metrics. None, or several, is an error.
std::string find_arch(const std::filesystem::path& rocprofv3);

}  // namespace cli
