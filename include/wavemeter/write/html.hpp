#pragma once

#include <wavemeter/catalog/survey.hpp>
#include <wavemeter/write/text_style.hpp>

#include <span>
#include <string>

namespace wavemeter {

/// One self-contained page that works offline. With several runs it compares them with the first. Of the
/// style, only the decimals apply.
std::string to_html(std::span<const survey> runs, const text_style& style = {});

/// The page of one run.
inline std::string to_html(const survey& run, const text_style& style = {}) {
  return to_html({&run, 1}, style);
}

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/html/html.ipp>
#endif
