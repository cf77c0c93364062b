#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/write/canvas.hpp>
#include <wavemeter/write/labels.hpp>
#include <wavemeter/write/memory_chart.hpp>

#include <algorithm>
#include <array>

namespace wavemeter::detail {

/// A part of the chart. Its entries are "label=key", and fill its lanes one after the other.
struct chart_plan {
  std::string_view title;
  std::size_t level;
  std::size_t lane;
  std::size_t lanes;
  std::string_view entries;
};

inline constexpr std::array<chart_plan, 17> memory_chart_plan{{
    {"Compute units", 0, 0, 4,
     "CUs=cu.count,Active CUs=cu.active,Waves a CU=wave.occupancy_per_cu,Wave life=wave.lifetime,"
     "Waves=spi.waves,Groups=spi.workgroups,VGPRs=launch.vgprs,SGPRs=launch.sgprs,LDS bytes=launch.lds_bytes,"
     "Scratch=launch.scratch_bytes,VALU=valu.issued_instructions,MFMA=mfma.instructions,"
     "SALU=salu.instructions,Branch=branch.instructions,GDS=gds.instructions,VMEM=vmem.issued_instructions,"
     "SMEM=smem.instructions,LDS=lds.instructions"},
    {"", 1, 0, 1, "Access=lds.instructions"},
    {"", 1, 1, 1, "Read=vl1d.reads,Write=vl1d.writes,Atomic=vl1d.atomics"},
    {"", 1, 2, 1, "Read=sl1d.requests"},
    {"", 1, 3, 1, "Fetch=l1i.requests"},
    {"LDS", 2, 0, 1, "Busy=lds.utilization,Latency=lds.latency"},
    {"Vector L1", 2, 1, 1,
     "Hit=vl1d.hit_rate,Latency=vl1d.latency,Coalesced=vl1d.coalescing,Stalled=vl1d.l2_request_stall"},
    {"Scalar L1", 2, 2, 1, "Hit=sl1d.hit_rate,Latency=sl1d.latency"},
    {"Instruction L1", 2, 3, 1, "Hit=l1i.hit_rate,Latency=l1i.fetch_latency"},
    {"", 3, 1, 1, "Read=vl1d.l2_reads,Write=vl1d.l2_writes,Atomic=vl1d.l2_atomics"},
    {"", 3, 2, 1, "Read=sl1d.l2_reads,Write=sl1d.l2_writes,Atomic=sl1d.l2_atomics"},
    {"", 3, 3, 1, "Fetch=l1i.l2_reads"},
    {"L2 cache", 4, 1, 3,
     "Read=l2.reads,Write=l2.writes,Atomic=l2.atomics,Hit=l2.hit_rate,Read lat.=vl1d.l2_read_latency,"
     "Write lat.=vl1d.l2_write_latency"},
    {"", 5, 2, 1, "Read=fabric.reads,Write=fabric.writes,Atomic=fabric.atomics"},
    {"Fabric", 6, 1, 3,
     "Read lat.=fabric.read_latency,Write lat.=fabric.write_latency,Atom. lat.=fabric.atomic_latency"},
    {"", 7, 2, 1, ""},
    {"HBM", 8, 1, 3, "Read=fabric.hbm_reads,Write=fabric.hbm_writes"},
}};

inline std::string chart_value(const report_table& table, std::string_view key, std::size_t group) {
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    if (table.rows[row].key_in(0) != key || !table.at(row, 0, group)) continue;
    return compact_number(*table.at(row, 0, group)) + (table.rows[row].unit == "%" ? "%" : "");
  }
  return "n/a";
}

inline chart_part filled_part(const chart_plan& plan, const report_table& table, std::size_t group) {
  chart_part part{plan.title, plan.level, plan.lane, plan.lanes, {}};
  const auto entries = plan.entries.empty() ? std::vector<std::string_view>{} : split(plan.entries, ',');
  const std::size_t depth = (entries.size() + plan.lanes - 1) / plan.lanes;
  // A box has a border above and below.
  const std::size_t border = plan.title.empty() ? 0 : 1;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::string_view key = entries[i].substr(entries[i].find('=') + 1);
    part.entries.push_back({entries[i].substr(0, entries[i].find('=')), key, chart_value(table, key, group),
                            plan.lane + i / depth, border + i % depth});
  }
  part.lines = std::max<std::size_t>(depth, 1) + 2 * border;
  return part;
}

WAVEMETER_INLINE std::vector<chart_part> memory_chart_parts(const report_table& table, std::size_t group) {
  std::vector<chart_part> parts;
  std::vector<std::size_t> heights(memory_chart_plan.back().level + 1);
  for (const chart_plan& plan : memory_chart_plan) {
    parts.push_back(filled_part(plan, table, group));
    heights[plan.level] = std::max(heights[plan.level], parts.back().lines);
  }
  for (chart_part& part : parts) {
    part.lines = heights[part.level];
    for (std::size_t above = 0; above < part.level; ++above) part.top += heights[above];
  }
  return parts;
}

WAVEMETER_INLINE bool suits_memory_chart(const report_table& table) {
  if (table.style != table_style::memory_chart || table.columns.size() != 1) return false;
  std::vector<std::string_view> keys;
  std::size_t filled = 0;
  for (const chart_part& part : memory_chart_parts(table, 0)) {
    for (const chart_entry& entry : part.entries) {
      keys.push_back(entry.key);
      if (entry.value != "n/a") ++filled;
    }
  }
  return 2 * filled > keys.size() &&
         std::all_of(table.rows.begin(), table.rows.end(), [&](const report_row& row) {
           return std::find(keys.begin(), keys.end(), row.key_in(0)) != keys.end();
         });
}

WAVEMETER_INLINE std::string memory_chart_caption(normalization per) {
  return concat("Instructions and requests are ", replace_all(name_of(per), "_", " "),
                "; latencies and wave life are in cycles.");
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

WAVEMETER_INLINE std::string draw_memory_chart(const report_table& table, const text_style& style) {
  const std::size_t lane_width = std::clamp<std::size_t>(style.width / chart_lanes, 20, 24);
  const std::vector<chart_part> parts = memory_chart_parts(table, 0);
  canvas page{chart_lanes * lane_width, parts.back().top + parts.back().lines};
  for (const chart_part& part : parts) {
    const bool is_link = part.title.empty();
    (is_link ? draw_link : draw_box)(page, part, lane_width);
    for (const chart_entry& entry : part.entries) {
      const std::size_t left = entry.lane * lane_width;
      page.put(left + (is_link ? 4 : 2), part.top + entry.line, entry.label);
      page.put_before(left + lane_width - 3, part.top + entry.line, ' ' + entry.value,
                      entry.value == "n/a" ? tone::faint : tone::strong);
    }
  }
  return page.render(style);
}

}  // namespace wavemeter::detail
