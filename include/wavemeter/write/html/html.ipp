#pragma once

#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/html.hpp>
#include <wavemeter/write/html/generated_page.hpp>
#include <wavemeter/write/html/page_data.hpp>

#include <utility>

namespace wavemeter {
namespace detail {

inline std::string page_around(page_data data) {
  std::string page;
  const auto add = [&](std::span<const std::string_view> markup, std::string_view filling) {
    for (const std::string_view part : markup) page += part;
    page += filling;
  };
  add(page_before_title, xml_escaped(data.title()));
  add(page_before_data, std::move(data).finish());
  add(page_end, "");
  return page;
}

}  // namespace detail

WAVEMETER_INLINE std::string to_html(std::span<const survey> runs, const text_style& style) {
  detail::page_data data{runs.size(), style.decimals, {}};
  for (const survey& run : runs) data.add(run);
  return detail::page_around(std::move(data));
}

WAVEMETER_INLINE std::string to_html(std::size_t runs, const std::function<survey(std::size_t)>& survey_of,
                                     std::span<const kernel_pair> pairs, const text_style& style) {
  detail::page_data data{runs, style.decimals, pairs};
  for (std::size_t run = 0; run < runs; ++run) data.add(survey_of(run));
  return detail::page_around(std::move(data));
}

}  // namespace wavemeter
