#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/data/any_profile.hpp>
#include <wavemeter/read/load_options.hpp>

#include <filesystem>

namespace wavemeter {

/// Opens a folder or one file from Omniperf, rocprof-compute or rocprof, told apart by content.
/// Counters in large files are parsed when a formula reads them, unless `options.needs` names them. So the
/// files must stay as they are while the profile is in use, and a faulty counter cell is an error of the
/// evaluation that reads it.
any_profile load(const std::filesystem::path& path, const load_options& options = {});

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/join/load.ipp>
#endif
