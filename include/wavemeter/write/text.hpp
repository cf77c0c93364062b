#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/write/document/compose.hpp>
#include <wavemeter/write/result_format.hpp>
#include <wavemeter/write/table_options.hpp>
#include <wavemeter/write/text_style.hpp>

#include <string>

namespace wavemeter {

/// Aligned tables, the memory chart and the roofline. Rows that the profile cannot give are left out, and the
/// last lines say how many and why.
inline std::string to_text(const report& found, const text_style& style = {},
                           const table_options& options = {}) {
  return detail::composed(found, detail::document::markup::text, style, options);
}

/// The largest changes, then each table with the runs side by side.
inline std::string to_text(const comparison& compared, const text_style& style = {},
                           const table_options& options = {}) {
  return detail::composed(compared, detail::document::markup::text, style, options);
}

/// For each kernel, what bounds it and what to try.
inline std::string to_text(const advice& advised, const text_style& style = {},
                           const table_options& options = {}) {
  // Advice from a summary names no run, since it follows the report of that summary.
  return detail::concat(advised.run.empty() ? "\n" : "",
                        detail::composed(advised, detail::document::markup::text, style, options));
}

/// The kernels, the plot and the ceilings.
inline std::string to_text(const roofline_model& model, const text_style& style = {},
                           const table_options& options = {}) {
  return detail::composed(model, detail::document::markup::text, style, options);
}

namespace detail {

/// Lets fmt print what `to_text` takes.
struct text_formatter {
  static constexpr auto parse(fmt::format_parse_context& context) { return context.begin(); }
  static auto format(const auto& subject, auto& context) {
    return fmt::format_to(context.out(), "{}", to_text(subject));
  }
};

}  // namespace detail
}  // namespace wavemeter

template <>
struct fmt::formatter<wavemeter::report> : wavemeter::detail::text_formatter {};
template <>
struct fmt::formatter<wavemeter::comparison> : wavemeter::detail::text_formatter {};
template <>
struct fmt::formatter<wavemeter::advice> : wavemeter::detail::text_formatter {};
template <>
struct fmt::formatter<wavemeter::roofline_model> : wavemeter::detail::text_formatter {};
