#pragma once

// New content on its way to a file's name. However the process ends, no part of it should stay behind.

#include <wavemeter/core/config.hpp>

#include <filesystem>
#include <optional>
#include <string_view>

namespace wavemeter::detail {

/// Writes all of `content`. On failure, `errno` says why.
bool write_all(int descriptor, std::string_view content);

/// Gives `target` the content in one step. Returns 0, or the `errno` of the failure.
int publish_file(const std::filesystem::path& target, std::string_view content,
                 std::optional<std::filesystem::perms> permissions);

/// Removes the drafts that have a name, and lets no more be made. Safe in a signal handler.
void remove_named_drafts() noexcept;

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/core/draft_file.ipp>
#endif
