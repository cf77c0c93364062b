#pragma once

#include <wavemeter/write/data/advice_files.hpp>
#include <wavemeter/write/data/json_writer.hpp>
#include <wavemeter/write/data/report_files.hpp>

#include <array>
#include <map>
#include <span>
#include <vector>

namespace wavemeter::detail {

inline constexpr int json_version = 1;

// Indexed by `statistic` and by `missing_cause`.
inline constexpr std::array<std::string_view, 11> json_statistics{
    "avg", "min", "max", "median", "q1", "q3", "sum", "std_dev", "peak", "percent_of_peak", "other"};
inline constexpr std::array<std::string_view, 7> json_causes{
    "none", "not_collected", "not_on_arch", "unknown_spec", "zero_divisor", "bad_formula", "no_value"};

WAVEMETER_INLINE void write_header(json_writer& json, std::string_view format) {
  json.key("format").value(format);
  json.key("version").value(json_version);
}

inline void write_system(json_writer& json, const system_info& system) {
  json.key("gpu_arch").value(system.gpu_arch);
  json.key("gpu_model").value(system.gpu_model);
  for (const spec_field& field : spec_fields)
    json.key(field.name).value(result{(system.*field.member).value_or(missing_value)});
  json.key("details").object([&] {
    for (const auto& [name, text] : system.details) json.key(name).value(text);
  });
}

/// The reasons and notes of a row, each once, with the cells that it applies to.
inline void write_notes(json_writer& json, const report_table& table, std::size_t row, std::size_t groups) {
  std::map<std::pair<missing_cause, std::string_view>, std::vector<std::array<std::size_t, 2>>> notes;
  for (std::size_t group = 0; group < groups; ++group) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      const result& value = table.at(row, column, group);
      const std::string_view text = value ? value.note() : value.why();
      if (!text.empty() && table.rows[row].text_in(column).empty())
        notes[{value.cause(), text}].push_back({group, column});
    }
  }
  json.objects(notes, [&](const auto& note) {
    json.key("cause").value(json_causes.at(static_cast<std::size_t>(note.first.first)));
    json.key("text").value(note.first.second);
    json.key("cells").array([&] {
      for (const auto& cell : note.second) json.values(cell);
    });
  });
}

inline void write_cells(json_writer& json, const report_table& table, std::size_t row, std::size_t group) {
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (const std::string_view text = table.rows[row].text_in(column); !text.empty()) {
      json.value(text);
    } else {
      json.value(table.at(row, column, group));
    }
  }
}

/// Beside `values`, for a row of multiplexed counters.
inline void write_launches(json_writer& json, const report_table& table, std::size_t row,
                           std::size_t groups) {
  const std::size_t columns = table.columns.size();
  const auto launches = [&](std::size_t cell) {
    return table.at(row, cell % columns, cell / columns).launches();
  };
  std::size_t first = 0;
  while (first < groups * columns && !launches(first)) ++first;
  if (first == groups * columns) return;
  json.key("launches").array([&] {
    for (std::size_t group = 0; group < groups; ++group) {
      json.array([&] {
        for (std::size_t column = 0; column < columns; ++column) {
          const auto count = launches(group * columns + column);
          json.value(count ? result{static_cast<double>(*count)} : result{});
        }
      });
    }
  });
}

inline void write_values(json_writer& json, const report_table& table, std::size_t row, std::size_t groups) {
  json.key("values").array([&] {
    for (std::size_t group = 0; group < groups; ++group)
      json.array([&] { write_cells(json, table, row, group); });
  });
  write_notes(json.key("notes"), table, row, groups);
  write_launches(json, table, row, groups);
}

inline void write_table(json_writer& json, const report_table& table, std::size_t groups,
                        const spooled_cells* spooled) {
  json.key("id").value(table.id);
  json.key("title").value(table.title);
  json.key("panel_id").value(table.panel_id);
  json.key("panel_title").value(table.panel_title);
  json.key("style").value(table_style_names.at(static_cast<std::size_t>(table.style)));
  json.key("per_channel").value(table.per_channel);
  json.key("grouped").value(table.grouped);
  if (is_annotation(table.style)) json.key("rows_left_out").value(table.rows_left_out);
  json.key("columns").objects(table.columns, [&](const report_column& column) {
    json.key("title").value(column.title);
    json.key("statistic").value(json_statistics.at(static_cast<std::size_t>(column.shows)));
    json.key("unit").value(column.unit);
  });
  json.key("rows").objects(table.rows, [&](const report_row& row) {
    const auto index = static_cast<std::size_t>(&row - table.rows.data());
    json.key("id").value(row.id);
    json.key("name").value(row.name);
    json.key("unit").value(row.unit);
    json.key("description").value(row.description);
    json.key("keys").array([&] {
      for (std::size_t column = 0; column < table.columns.size(); ++column) json.value(row.key_in(column));
    });
    if (spooled != nullptr && table.grouped)
      return write_values(json, spooled->row_alone(table, index), 0, groups);
    write_values(json, table, index, groups);
  });
}

inline void write_roofline(json_writer& json, const roofline_model& model) {
  const auto write_ceiling = [&](const ceiling& limit) {
    json.key("name").value(limit.name);
    json.key("rate").value(limit.rate);
    json.key("measured").value(limit.measured);
  };
  json.key("operation").value(model.operation);
  json.key("memory").objects(model.memory, write_ceiling);
  json.key("compute").objects(model.compute, write_ceiling);
  json.key("kernels").objects(model.kernels, [&](const roofline_kernel& kernel) {
    json.key("id").value(kernel.id.value);
    json.key("name").value(kernel.name);
    json.key("performance").value(kernel.performance);
    json.key("bound").value(kernel.bound);
    json.key("memory_bound").value(kernel.memory_bound);
    json.key("percent_of_roof").value(kernel.percent_of_roof);
    json.key("verdict").value(name_of_kind(kernel.verdict));
    json.key("points").objects(kernel.points, [&](const roofline_point& point) {
      json.key("intensity").value(point.intensity);
      json.key("bandwidth").value(point.bandwidth);
    });
  });
}

inline void write_group(json_writer& json, const report& found, const report_group& group) {
  json.key("name").value(group.name);
  json.key("dispatches").value(group.dispatches);
  if (group.kernel) json.key("kernel").value(group.kernel->value);
  if (!found.sorted_by.empty()) json.key("sort_value").value(group.sort_value);
  if (!group.launch) return;
  const group_launch& launch = *group.launch;
  json.key("launch").object([&] {
    json.key("kernel").value(launch.kernel.value);
    json.key("kernel_name").value(found.kernel_names.at(launch.kernel.value));
    json.key("grid_size").value(result{launch.grid_size.value_or(missing_value)});
    json.key("workgroup_size").value(result{launch.workgroup_size.value_or(missing_value)});
    if (!launch.dispatch || !launch.gpu) return;
    json.key("dispatch").value(launch.dispatch->value);
    json.key("gpu").value(launch.gpu->value);
    json.key("node").value(launch.node);
    json.key("duration").value(result{launch.duration.value_or(missing_value)});
  });
}

inline void write_run(json_writer& json, const report& found, const spooled_cells* spooled) {
  json.key("run").value(found.run);
  json.key("system").object([&] { write_system(json, found.system); });
  json.key("normalization").value(name_of(found.per));
  json.key("average").value(name_of(found.average));
  json.key("by").value(name_of_grouping(found.by));
  json.key("dispatches").value(found.dispatches);
  json.key("kernels").value(found.kernels);
  json.key("warnings").values(found.warnings);
  json.key("groups").objects(found.groups,
                             [&](const report_group& group) { write_group(json, found, group); });
  if (!found.sorted_by.empty()) {
    json.key("sorted_by").value(found.sorted_by);
    json.key("groups_left_out").value(found.groups_left_out);
  }
  json.key("better").object([&] {
    for (const auto& [key, better] : found.better) json.key(key).value(name_of_direction(better));
  });
  json.key("tables").objects(found.tables, [&](const report_table& table) {
    write_table(json, table, table.grouped ? found.groups.size() : 1, spooled);
  });
  if (found.roofline) json.key("roofline").object([&] { write_roofline(json, *found.roofline); });
  if (found.advised) json.key("advice").object([&] { write_advice(json, *found.advised); });
}

inline void write_change(json_writer& json, const change& each) {
  json.key("run").value(each.run);
  json.key("group").value(each.group);
  json.key("id").value(each.id);
  json.key("metric").value(each.metric);
  json.key("key").value(each.key);
  json.key("unit").value(each.unit);
  json.key("baseline").value(each.baseline);
  json.key("value").value(each.value);
  json.key("percent").value(each.percent);
  json.key("verdict").value(name_of_trend(each.verdict));
}

inline void write_changes(json_writer& json, const comparison& compared) {
  const auto write_one = [&](const change& each) { write_change(json, each); };
  json.key("changes").objects(compared.changes, write_one);
  json.key("kernel_changes").objects(compared.kernels, [&](const kernel_change& each) {
    json.key("run").value(each.run);
    json.key("name").value(each.name);
    json.key("baseline_dispatches").value(each.baseline_dispatches);
    json.key("dispatches").value(each.dispatches);
    json.key("baseline").value(each.baseline);
    json.key("value").value(each.value);
    json.key("percent").value(each.percent);
    json.key("verdict").value(name_of_trend(each.verdict));
    json.key("causes").objects(each.causes, write_one);
  });
  json.key("losses").objects(compared.losses, [&](const loss& each) {
    json.key("run").value(each.run);
    json.key("kind").value(name_of_grouping(each.kind));
    json.key("group").value(each.group);
    json.key("metric").value(each.metric);
    json.key("why").value(each.why);
  });
}

WAVEMETER_INLINE void stream_json(std::span<const report> runs, const comparison& compared,
                                  const spooled_cells* spooled, const text_sink& write) {
  json_writer json{write};
  json.object([&] {
    write_header(json, "wavemeter-report");
    json.key("runs").objects(runs, [&](const report& found) { write_run(json, found, spooled); });
    write_changes(json, compared);
  });
  write(json.take());
}

}  // namespace wavemeter::detail
