#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/suite/check.hpp>
#include <wavemeter/write/text_style.hpp>

#include <string>

namespace wavemeter {

/// A line for each workload and each difference, then a count. Lines are not wrapped.
std::string to_text(const check_report& checked, const text_style& style = {});

/// JUnit XML with one test case per workload: a difference is a failure, and a broken workload an error.
std::string to_junit(const check_report& checked);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/suite/check_text.ipp>
#endif
