#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/arch/generated/memory_charts.hpp>
#include <wavemeter/catalog/panels/layout.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/charts/memory_chart.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/terminal/canvas.hpp>

#include <algorithm>
#include <array>

namespace wavemeter::detail {

WAVEMETER_INLINE const chart_facts& memory_chart_of(const report& found) {
  return for_family_of(find_schema(found.system.gpu_arch), memory_charts);
}

inline std::optional<std::string> chart_value(const report_table& table, std::string_view key,
                                              std::size_t group) {
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    if (table.rows[row].key_in(0) != key || !table.at(row, 0, group)) continue;
    return compact_number(*table.at(row, 0, group)) + (table.is_share(table.rows[row], 0) ? "%" : "");
  }
  return std::nullopt;
}

inline chart_part filled_part(const chart_part_facts& facts, const report_table& table, std::size_t group) {
  chart_part part{facts.title, facts.level, facts.lane, facts.lanes, {}};
  const std::size_t depth = (facts.values.size() + facts.lanes - 1) / facts.lanes;
  // A box has a border above and below.
  const std::size_t border = facts.title.empty() ? 0 : 1;
  for (std::size_t i = 0; i < facts.values.size(); ++i) {
    const auto [label, key] = facts.values[i];
    part.entries.push_back(
        {label, key, chart_value(table, key, group), facts.lane + i / depth, border + i % depth});
  }
  part.lines = std::max<std::size_t>(depth, 1) + 2 * border;
  return part;
}

WAVEMETER_INLINE std::vector<chart_part> memory_chart_parts(const report& found, const report_table& table,
                                                            std::size_t group) {
  const chart_facts& chart = memory_chart_of(found);
  std::vector<chart_part> parts;
  std::vector<std::size_t> heights(chart.parts.back().level + 1);
  for (const chart_part_facts& facts : chart.parts) {
    parts.push_back(filled_part(facts, table, group));
    heights[facts.level] = std::max(heights[facts.level], parts.back().lines);
  }
  for (chart_part& part : parts) {
    part.lines = heights[part.level];
    for (std::size_t above = 0; above < part.level; ++above) part.top += heights[above];
  }
  return parts;
}

WAVEMETER_INLINE bool suits_memory_chart(const report& found, const report_table& table) {
  if (table.style != table_style::memory_chart || table.columns.size() != 1) return false;
  std::vector<std::string_view> keys;
  std::size_t filled = 0;
  for (const chart_part& part : memory_chart_parts(found, table, 0)) {
    for (const chart_entry& entry : part.entries) {
      keys.push_back(entry.key);
      if (entry.value) ++filled;
    }
  }
  return 2 * filled > keys.size() &&
         std::all_of(table.rows.begin(), table.rows.end(), [&](const report_row& row) {
           return std::find(keys.begin(), keys.end(), row.key_in(0)) != keys.end();
         });
}

WAVEMETER_INLINE std::string memory_chart_caption(const report& found) {
  return shown_unit(memory_chart_of(found).caption, found.per);
}

WAVEMETER_INLINE std::vector<std::string> memory_chart_notes(const report_table& table, std::size_t group) {
  std::vector<std::pair<std::string_view, std::string_view>> notes;
  notes.reserve(table.rows.size());
  launch_span launches;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    notes.emplace_back(table.rows[row].name, table.at(row, 0, group).note());
    launches.add(table.at(row, 0, group));
  }
  std::vector<std::string> lines = note_lines(notes);
  launches.append_to(lines);
  return lines;
}

inline void draw_box(canvas& page, const chart_part& box, std::size_t lane_width) {
  const std::size_t left = box.lane * lane_width;
  const std::string edge = repeated("─", box.lanes * lane_width - 3);
  const std::string inside = concat("│", std::string(box.lanes * lane_width - 3, ' '), "│");
  page.put(left, box.top, concat("┌", edge, "┐"), tone::faint);
  for (std::size_t line = 1; line + 1 < box.lines; ++line)
    page.put(left, box.top + line, inside, tone::faint);
  page.put(left, box.top + box.lines - 1, concat("└", edge, "┘"), tone::faint);
  page.put(left + 1, box.top, concat(' ', box.title, ' '), tone::accent);
}

inline void draw_link(canvas& page, const chart_part& link, std::size_t lane_width) {
  const std::size_t x = link.lane * lane_width + 2;
  page.put(x, link.top - 1, "┬", tone::faint);
  for (std::size_t line = 0; line < link.lines; ++line)
    page.put(x, link.top + line, line + 1 < link.lines ? "│" : "▼", tone::faint);
}

WAVEMETER_INLINE std::string draw_memory_chart(const report& found, const report_table& table,
                                               const text_style& style) {
  const std::size_t lane_width = std::clamp<std::size_t>(style.width / chart_lanes, 20, 24);
  const std::vector<chart_part> parts = memory_chart_parts(found, table, 0);
  canvas page{chart_lanes * lane_width, parts.back().top + parts.back().lines};
  for (const chart_part& part : parts) {
    const bool is_link = part.title.empty();
    (is_link ? draw_link : draw_box)(page, part, lane_width);
    for (const chart_entry& entry : part.entries) {
      const std::size_t left = entry.lane * lane_width;
      page.put(left + (is_link ? 4 : 2), part.top + entry.line, entry.label);
      page.put_before(left + lane_width - 3, part.top + entry.line, ' ' + entry.value.value_or("n/a"),
                      entry.value ? tone::strong : tone::faint);
    }
  }
  return page.render(style);
}

}  // namespace wavemeter::detail
