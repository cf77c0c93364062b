#pragma once

#include <wavemeter/read/load.hpp>
#include <wavemeter/views/profile.hpp>

#include <filesystem>
#include <string>

namespace wavemeter {

/// Opens a profile of one arch. One that names another arch is an error; one that names none is taken to be
/// of this one.
template <counter_schema Arch>
profile<Arch> load(const std::filesystem::path& path, load_options options = {}) {
  if (options.arch.empty()) options.arch = Arch::info.name;
  return profile<Arch>{load(path, options)};
}

}  // namespace wavemeter
