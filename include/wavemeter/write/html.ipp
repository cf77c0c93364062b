#pragma once

#include <wavemeter/catalog/align.hpp>
#include <wavemeter/write/compose.hpp>
#include <wavemeter/write/html.hpp>
#include <wavemeter/write/html_page.hpp>
#include <wavemeter/write/html_script.hpp>
#include <wavemeter/write/json.hpp>
#include <wavemeter/write/json_writer.hpp>
#include <wavemeter/write/labels.hpp>
#include <wavemeter/write/svg.hpp>

#include <vector>

namespace wavemeter {
namespace detail {

/// One report of each run, aligned so that the script finds a cell at the same place in all.
inline std::vector<report> aligned_parts(std::span<const survey> runs, report survey::* part) {
  std::vector<report> parts;
  for (const survey& run : runs) parts.push_back(run.*part);
  return runs.size() > 1 ? align(parts) : parts;
}

inline std::string page_data(std::span<const survey> runs, const text_style& style) {
  const std::vector<report> wholes = aligned_parts(runs, &survey::whole);
  const std::vector<report> groups = aligned_parts(runs, &survey::groups);
  json_writer json;
  json.object([&] {
    json.key("decimals").value(std::min(style.decimals, 20U));
    json.key("runs").objects(runs, [&](const survey& run) {
      const auto index = static_cast<std::size_t>(&run - runs.data());
      std::vector<std::string> notes = run.warnings;
      notes.insert(notes.end(), run.whole.warnings.begin(), run.whole.warnings.end());
      if (run.group_count > run.groups.groups.size())
        notes.push_back(concat("The picker holds the first ", run.groups.groups.size(), " of ",
                               run.group_count, " groups."));
      for (const std::string& line : omissions(run.whole)) notes.push_back(line);
      json.key("summary").value(run_summary(run.whole));
      json.key("notes").values(notes);
      json.key("whole").raw(to_json(wholes[index]));
      json.key("groups").raw(to_json(groups[index]));
      json.key("advice").raw(to_json(run.advised));
    });
  });
  return json.take();
}

/// A template a run, which the script copies into the page.
inline std::string page_figures(std::span<const survey> runs) {
  std::string out;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const report& whole = runs[i].whole;
    out += concat("<template id=\"roofline-", i, "\">", whole.roofline ? roofline_svg(*whole.roofline) : "",
                  "</template>\n<template id=\"memory-", i, "\">", memory_chart_svg(whole), "</template>\n");
  }
  return out;
}

}  // namespace detail

WAVEMETER_INLINE std::string to_html(std::span<const survey> runs, const text_style& style) {
  using namespace detail;
  if (runs.empty()) throw error{"a page needs a run", error_kind::usage};
  return concat(html_head, "<title>", xml_escaped(runs[0].whole.run), " · wavemeter</title>\n<style>",
                html_style, "</style>\n", html_body, page_figures(runs),
                R"(<script type="application/json" id="data">)", page_data(runs, style),
                "</script>\n<script>", html_script, "</script>\n</body>\n</html>\n");
}

}  // namespace wavemeter
