#pragma once

// New content on its way to a file's name. However the process ends, no part of it should stay behind.

#include <wavemeter/core/config.hpp>

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

namespace wavemeter::detail {

/// Writes all of `content`. On failure, `errno` says why.
bool write_all(int descriptor, std::string_view content);

/// Gives `target`, in one step, what `fill` writes to a descriptor. Returns 0, or the `errno` of the failure.
int publish_file(const std::filesystem::path& target, const std::function<void(int)>& fill,
                 std::optional<std::filesystem::perms> permissions);

/// Removes the drafts that have a name, and lets no more be made. Safe in a signal handler.
void remove_named_drafts() noexcept;

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/core/draft_file.ipp>
#endif
