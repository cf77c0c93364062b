#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/data/counter_needs.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter {
namespace detail {
struct format_adapter;
}

/// A container that needs a library to be linked. `gzip_format()`, `rocpd_format()` and
/// `rocprofv3_json_format()` make them.
struct input_format {
  const detail::format_adapter* adapter = nullptr;
};

/// What the several counter files of a folder are to each other.
enum class file_role {
  detect,  ///< Tell from their names, hosts and counters; an error where that leaves it open.
  passes,  ///< Runs of one program, joined launch by launch: more counters.
  ranks,   ///< Different processes, one after the other: more dispatches.
};

/// How `load` reads a profile.
struct load_options {
  /// The arch, such as "gfx942", of a profile that does not name one.
  std::string arch{};
  /// The GPU model, such as "MI300X", whose figures fill what the profile does not say.
  std::string gpu{};
  /// "field:value,field:value": replaces fields of the system information.
  std::string specs_correction{};
  file_role files_are = file_role::detect;
  /// The containers to accept besides plain text, such as `{gzip_format(), rocpd_format()}`.
  std::vector<input_format> formats{};
  execution run{};
  /// Takes samples of the program counter as a profile even without the dispatches of their run.
  bool samples_alone = false;
  /// What will be read of a profile of this arch, which is empty if it is not known yet; `needs_of` tells.
  /// Those counters of a large file are parsed while it is loaded, so that it is read only once. No result
  /// depends on it. It is called at most once, on any worker, and an `error` from it is ignored.
  std::function<counter_needs(std::string_view arch)> needs{};
};

}  // namespace wavemeter
