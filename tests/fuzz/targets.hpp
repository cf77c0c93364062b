#pragma once

// What is fuzzed. Each may fail with a `wavemeter::error`; anything else is a finding.

#include <string_view>

namespace fuzz {

/// Parses a formula, and evaluates it over a small profile.
void formula(std::string_view text);

/// Adds a metric file to the built-in catalogue, and analyzes with its panel 90.
void metrics(std::string_view text);

/// Loads a folder and reads every column. Form feeds part the files; a digit after one picks a file's name.
void csv(std::string_view text);

/// The same, with rocprofv3's JSON, samples and ranges among the files, which are then listed and grouped by.
void annotations(std::string_view text);

}  // namespace fuzz
