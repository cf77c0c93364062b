#pragma once

#include <wavemeter/catalog/survey.hpp>

#include <span>
#include <string>

namespace wavemeter::detail {

/// The JSON that the page's script reads; page/data.js has its types. Beside each report stands what the
/// library decides about it, so that the script only draws.
std::string page_data(std::span<const survey> runs, unsigned decimals);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/html/page_data.ipp>
#endif
