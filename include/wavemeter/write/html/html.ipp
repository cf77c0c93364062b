#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/html.hpp>
#include <wavemeter/write/html/generated_page.hpp>
#include <wavemeter/write/html/page_data.hpp>
#include <wavemeter/write/svg.hpp>

namespace wavemeter {
namespace detail {

/// One template per figure and run, which the script copies into the page.
inline std::string page_figures(std::span<const survey> runs) {
  std::string out;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const report& whole = runs[i].whole;
    out += fmt::format(
        "<template id=\"roofline-{0}\">{1}</template>\n<template id=\"memory-{0}\">{2}</template>\n", i,
        whole.roofline ? roofline_svg(*whole.roofline) : "", memory_chart_svg(whole));
  }
  return out;
}

}  // namespace detail

WAVEMETER_INLINE std::string to_html(std::span<const survey> runs, const text_style& style) {
  using namespace detail;
  if (runs.empty()) throw error{"a page needs a run", error_kind::usage};
  return concat(page_before_title, xml_escaped(runs[0].whole.run), page_before_figures, page_figures(runs),
                page_before_data, page_data(runs, style.decimals), page_end);
}

}  // namespace wavemeter
