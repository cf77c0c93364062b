#pragma once

// The page's data on tables: their shapes, values, charts and definitions.

#include <wavemeter/write/charts/memory_chart.hpp>
#include <wavemeter/write/html/page_data.hpp>

#include <algorithm>
#include <array>

namespace wavemeter::detail {

inline void write_column_shape(json_writer& json, const report_column& column, bool is_main) {
  json.key("title").value(column.title);
  json.key("unit").value(column.unit);
  json.key("statistic").value(static_cast<int>(column.shows));
  if (is_main) json.key("main").value(true);
  if (column.role == column_kind::average) json.key("average").value(true);
  if (column.role == column_kind::label || column.role == column_kind::place) json.key("text").value(true);
  if (column.role == column_kind::depth) json.key("depth").value(true);
  if (column.role == column_kind::share) json.key("share").value(true);
  if (column.shows == statistic::peak) json.key("peak").value(true);
  if (column.shows == statistic::percent_of_peak) json.key("of_peak").value(true);
}

inline void write_table_shape(json_writer& json, page_pool& shared, const report_table& table) {
  json.key("id").value(table.id);
  json.key("title").value(table.title);
  json.key("panel_id").value(table.panel_id);
  json.key("panel_title").value(table.panel_title);
  json.key("style").value(table_style_names.at(static_cast<std::size_t>(table.style)));
  json.key("per_channel").value(table.per_channel);
  json.key("rows_left_out").value(table.rows_left_out);
  const std::vector<std::size_t> main = main_columns(table);
  std::size_t index = 0;
  json.key("columns").objects(table.columns, [&](const report_column& column) {
    write_column_shape(json, column, std::ranges::count(main, index++) != 0);
  });
  json.key("rows").array([&] {
    for (const report_row& row : table.rows) {
      json.array([&] {
        json.value(row.id);
        for (const std::string* text : {&row.name, &row.unit, &row.description})
          json.value(shared.text(*text));
        const bool has_one_key = std::ranges::count(row.keys, row.key_in(0)) == std::ssize(row.keys);
        json.array([&] {
          for (std::size_t i = 0; i < (has_one_key ? 1 : row.keys.size()); ++i)
            json.value(shared.text(row.key_in(i)));
        });
        if (row.text.empty()) return;
        json.array([&] {
          for (const std::string& text : row.text) json.value(shared.text(text));
        });
      });
    }
  });
}

WAVEMETER_INLINE std::vector<std::size_t> share_table_shapes(page_store& store, const report& found,
                                                             bool grouped) {
  std::vector<std::size_t> shapes;
  for (const report_table& table : found.tables) {
    if (table.grouped != grouped) continue;
    shapes.push_back(
        store.shared.object([&](json_writer& json) { write_table_shape(json, store.shared, table); }));
  }
  return shapes;
}

/// A column of channels is one series, since they are alike. In other tables each value is its own.
inline void pack_column(number_packer& numbers, const report_table& table, precision kept,
                        const auto& value_in) {
  std::vector<result> channels;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    if (table.per_channel) channels.push_back(value_in(row));
    if (!table.per_channel) numbers.add(value_in(row), kept);
  }
  numbers.add_series(channels, kept);
}

WAVEMETER_INLINE std::string pack_lists(page_store& store, const report& found) {
  for (const report_table& table : found.tables) {
    for (std::size_t column = 0; !table.grouped && column < table.columns.size(); ++column)
      pack_column(store.numbers, table, store.compared(),
                  [&](std::size_t row) { return table.at(row, column); });
  }
  return store.numbers.take();
}

/// Column after column, each followed by its noise if it holds averages.
inline std::string pack_group(page_store& store, const report& found, std::size_t group, bool details) {
  constexpr int channel_digits = 6;
  for (const report_table& table : found.tables) {
    if (!table.grouped) continue;
    const std::vector<std::size_t> main = main_columns(table);
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      const bool is_main = std::ranges::count(main, column) != 0;
      const precision of_main =
          table.per_channel ? precision{store.decimals, channel_digits} : store.compared();
      if (details == (table.per_channel && !is_main)) {
        pack_column(store.numbers, table, is_main ? of_main : store.shown(),
                    [&](std::size_t row) -> const result& { return table.at(row, column, group); });
      }
      if (details != table.per_channel || table.columns[column].role != column_kind::average) continue;
      pack_column(store.numbers, table, page_store::noise, [&](std::size_t row) {
        return result{noise_in(found, table, table.index_of(row, column, group))};
      });
    }
  }
  return store.numbers.take();
}

WAVEMETER_INLINE std::string pack_panels(page_store& store, const report& found, std::size_t group) {
  return pack_group(store, found, group, false);
}

WAVEMETER_INLINE std::string pack_channel_details(page_store& store, const report& found, std::size_t group) {
  return pack_group(store, found, group, true);
}

WAVEMETER_INLINE std::size_t share_charts(page_store& store, const report& found) {
  const chart_facts& chart = memory_chart_of(found);
  return store.shared.object([&](json_writer& json) {
    const auto write_entry = [&](const chart_value_facts& entry) {
      json.key("label").value(entry.label);
      json.key("key").value(entry.key);
    };
    json.key("mix_tables").values(chart.mix_tables);
    json.key("caption").value(memory_chart_caption(found));
    json.key("parts").objects(chart.parts, [&](const chart_part_facts& part) {
      json.key("title").value(part.title);
      json.key("level").value(part.level);
      json.key("lane").value(part.lane);
      json.key("lanes").value(part.lanes);
      json.key("values").objects(part.values, write_entry);
      json.key("loads").objects(part.loads, write_entry);
    });
  });
}

WAVEMETER_INLINE std::size_t share_definitions(page_store& store, std::span<const explanation> definitions) {
  const auto share_term = [&](const explained_term& term) {
    return store.shared.share([&](json_writer& json) { json.values(std::array{term.name, term.formula}); });
  };
  const auto share_definition = [&](const explanation& one) {
    return store.shared.object([&](json_writer& json) {
      // A cell of an AMD panel file has no key, and is known by its row.
      if (!one.rows.empty()) json.key("row").value(one.rows.front().substr(0, one.rows.front().find(' ')));
      json.key("description").value(store.shared.text(one.description));
      json.key("terms").array([&] {
        json.value(share_term(one.metric));
        if (one.peak) json.value(share_term(*one.peak));
        for (const explained_term& step : one.steps) json.value(share_term(step));
      });
    });
  };
  return store.shared.share([&](json_writer& json) {
    json.array([&] {
      for (const explanation& one : definitions) json.value(share_definition(one));
    });
  });
}

}  // namespace wavemeter::detail
