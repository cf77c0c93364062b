#pragma once

// docs/json.md describes the formats.

#include <wavemeter/catalog/advise.hpp>
#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/catalog/report.hpp>

#include <string>

namespace wavemeter {

/// Everything in the report, with numbers that read back exactly.
std::string to_json(const report& found);

/// The same format, with every run and the changes.
std::string to_json(const comparison& compared);

/// Each kernel's bound and findings.
std::string to_json(const advice& advised);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/data/json.ipp>
#endif
