#pragma once

#include <wavemeter/catalog/definitions/advice_reader.hpp>
#include <wavemeter/catalog/definitions/giving_way.hpp>
#include <wavemeter/catalog/definitions/metric_file.hpp>
#include <wavemeter/catalog/definitions/statement_reader.hpp>
#include <wavemeter/parse/scanner.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

class metric_file_reader : statement_reader {
 public:
  using statement_reader::statement_reader;

  void read() {
    if (in_.accept("format")) read_format();
    while (!in_.at_end()) read_statement();
  }

 private:
  void read_statement() {
    if (in_.accept("metric")) return read_definition(true);
    if (in_.accept("let")) return read_definition(false);
    if (in_.accept("panel")) return read_panel();
    if (in_.accept("better")) return read_directions();
    if (advice_reader{in_, model_}.read_statement()) return;
    if (in_.accept("doubt")) return read_doubt();
    if (in_.accept("archs")) return read_arch_group();
    if (in_.accept("numbering")) return read_numbering();
    if (in_.accept("column")) return read_columns();
    throw in_.expected("metric, let, panel, rule, column or archs");
  }

  void read_format() {
    const origin where = here();
    const unsigned format = in_.number("a format number", 9999);
    if (format == 0 || format > metric_file_format) {
      throw where.fault(
          concat("the file has format ", format, ", and this release reads up to ", metric_file_format));
    }
  }

  void read_directions() {
    const direction better = in_.accept("higher") ? direction::higher : direction::lower;
    if (better == direction::lower && !in_.accept("lower")) throw in_.expected("'higher' or 'lower'");
    do {
      const origin where = here();
      model_.directions[read_key()] = {better, where};
    } while (in_.accept(','));
  }

  void read_columns() {
    model_.declare_column(in_.word("a column's name"));
    while (at_list_item()) model_.declare_column(in_.word("a column's name"));
  }

  void read_arch_group() {
    const origin where = here();
    const std::string name{in_.word("a name for the archs")};
    in_.expect('=');
    if (!model_.arch_groups.emplace(name, read_archs()).second)
      throw where.fault(concat(name, " is already defined"));
  }

  void read_numbering() {
    const arch_set arch = read_arch();
    if (!in_.accept("as")) throw in_.expected("'as'");
    model_.borrowed_numbering[arch] = read_arch();
  }

  void read_definition(bool is_metric) {
    definition entry{.is_metric = is_metric, .where = here()};
    entry.key = read_key();
    if (in_.at('[')) entry.unit = trim(in_.enclosed('[', ']', "a unit"));
    if (is_metric && in_.at('"')) entry.description = in_.quoted("a description");
    read_formulas(entry);
    while (is_metric && in_.accept("peak")) read_clause(entry.peaks, false);
    entry.cautions = read_cautions();
    while (in_.accept("instead")) entry.stand_ins.push_back({in_.formula(), read_cautions()});
    newer_.free_key(entry.key);
    model_.define(std::move(entry));
  }

  std::vector<caution_clause> read_cautions() {
    std::vector<caution_clause> cautions;
    while (in_.next_word() == "note" || in_.next_word() == "warn") {
      const bool is_warning = in_.word("note or warn") == "warn";
      const arch_set archs = read_optional_archs();
      cautions.push_back({{in_.quoted("what to say"), is_warning}, archs});
    }
    return cautions;
  }

  void read_doubt() {
    std::vector<std::string_view> counters{in_.word("a counter")};
    while (at_list_item()) counters.push_back(in_.word("a counter"));
    doubt_spec doubt{.text = in_.quoted("the warning")};
    if (!in_.accept("when")) throw in_.expected("'when'");
    doubt.condition = in_.formula();
    if (in_.accept("show")) doubt.shown = in_.formula();
    for (const std::string_view counter : counters) {
      doubt_spec& added = model_.doubts.emplace_back(doubt);
      added.counter = counter;
      for (postfix* formula : {&added.condition, &added.shown}) {
        for (instruction& at : formula->code) {
          if (at.code == op::name && at.name == "counter") at.name = counter;
        }
      }
    }
  }

  void read_panel() {
    const origin where = here();
    const unsigned number = in_.number("a panel number", 9999);
    const std::string title = in_.quoted("the panel's title");
    const arch_set archs = read_optional_archs();
    panel_spec& panel = model_.panel_named(number, title);
    if (panel.tables.empty() || number == other_metrics_panel) claim_number(panel, archs, where);
    while (in_.accept("table")) {
      const origin table_start = here();
      table_spec table = read_table();
      table.archs &= archs;
      newer_.free_tables(number, table.archs, [&](const panel_spec&, const table_spec& other) {
        return other.number == table.number;
      });
      if (!model_.add_table(panel, std::move(table)))
        throw table_start.fault("the panel already has a table with this number");
    }
  }

  /// On one arch, a number has one title.
  void claim_number(const panel_spec& panel, arch_set archs, const origin& where) {
    newer_.free_tables(panel.number, archs,
                       [&](const panel_spec& other, const table_spec&) { return &other != &panel; });
    const auto is_on_archs = [&](const table_spec& table) { return (table.archs & archs) != 0; };
    for (auto [each, end] = model_.panels.equal_range(panel.number); each != end; ++each) {
      if (panel.number != other_metrics_panel && std::ranges::none_of(each->second.tables, is_on_archs))
        continue;
      throw where.fault(concat("panel ", panel.number, " is already \"", each->second.title,
                               "\"; take another number, such as 50"));
    }
  }

  table_spec read_table() {
    table_spec table{.number = in_.number("a table number", 9999), .title = in_.quoted("the table's title")};
    if (in_.accept('(')) {
      table.columns.push_back(read_column());
      while (in_.accept(',')) table.columns.push_back(read_column());
      in_.expect(')');
    }
    table.archs = read_optional_archs();
    if (in_.accept("as")) {
      const origin where = here();
      table.style = static_cast<table_style>(
          index_in(std::span{table_style_names}.first(static_cast<std::size_t>(table_style::operators)),
                   in_.word("a style"), "style", where));
    }
    if (table.archs == every_arch) table.archs = read_optional_archs();
    if (!holds_metrics(table.style)) return table;
    if (table.columns.empty()) table.columns.push_back({"Avg", statistic::avg});
    constexpr std::size_t usual_rows = 8;
    if (in_.at('"')) table.rows.reserve(usual_rows);
    while (in_.at('"') || in_.next_word() == "each") table.rows.push_back(read_row(table.columns.size()));
    return table;
  }

  column_spec read_column() {
    const auto name = [&] {
      return in_.at('"') ? in_.quoted("a title") : std::string{in_.word("a statistic, such as Avg")};
    };
    origin where = here();
    const std::string title = name();
    std::string shows = title;
    if (in_.accept('=')) {
      where = here();
      shows = name();
    }
    return {title, static_cast<statistic>(index_in(statistic_names, shows, "statistic", where))};
  }

  row_spec read_row(std::size_t columns) {
    row_spec row{.each_channel = in_.accept("each")};
    if (row.each_channel && !in_.accept("channel")) throw in_.expected("'channel'");
    row.name = row.each_channel ? std::string{channel_placeholder} : in_.quoted("the row's name");
    row.where = here();
    do {
      row.keys.push_back(in_.accept("None") ? "" : read_key());
    } while (in_.accept(','));
    if (row.keys.size() != 1 && row.keys.size() != columns) {
      throw row.where.fault(concat("a row has one key, or one for each of the table's ",
                                   counted(columns, "column", "columns")));
    }
    row.archs = read_optional_archs();
    return row;
  }

  newer_builtins newer_{model_};
};

WAVEMETER_INLINE void read_metric_file(const std::shared_ptr<const source_text>& file, catalog_model& model) {
  if (file->text.size() > max_metric_file_bytes) {
    throw error{{.file = file->name},
                concat("the file is over the size limit of ", max_metric_file_bytes / 1024, " KiB")};
  }
  scanner in{file};
  metric_file_reader{in, model}.read();
}

}  // namespace wavemeter::detail
