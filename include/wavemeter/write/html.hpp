#pragma once

#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/catalog/survey.hpp>
#include <wavemeter/write/text_style.hpp>

#include <cstddef>
#include <functional>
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

/// The same for many runs: it asks for each one's survey in turn, and holds one at a time. The page compares
/// each renamed kernel with its predecessor.
std::string to_html(std::size_t runs, const std::function<survey(std::size_t)>& survey_of,
                    std::span<const kernel_pair> pairs = {}, const text_style& style = {});

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/html/html.ipp>
#endif
