#pragma once

#include <wavemeter/write/document/compose.hpp>
#include <wavemeter/write/table_options.hpp>
#include <wavemeter/write/text_style.hpp>

#include <string>

namespace wavemeter {

/// What `to_text` says, as Markdown with GitHub's tables. The style's width applies to the diagrams.
inline std::string to_markdown(const report& found, const text_style& style = {},
                               const table_options& options = {}) {
  return detail::composed(found, detail::document::markup::markdown, style, options);
}

/// The same for a comparison.
inline std::string to_markdown(const comparison& compared, const text_style& style = {},
                               const table_options& options = {}) {
  return detail::composed(compared, detail::document::markup::markdown, style, options);
}

/// The same for advice.
inline std::string to_markdown(const advice& advised, const text_style& style = {},
                               const table_options& options = {}) {
  return detail::composed(advised, detail::document::markup::markdown, style, options);
}

/// The same for a roofline.
inline std::string to_markdown(const roofline_model& model, const text_style& style = {},
                               const table_options& options = {}) {
  return detail::composed(model, detail::document::markup::markdown, style, options);
}

}  // namespace wavemeter
