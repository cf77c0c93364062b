#pragma once

#include <wavemeter/core/files.hpp>
#include <wavemeter/ext/formats/yaml_collectables.hpp>
#include <wavemeter/ext/formats/yaml_document.hpp>
#include <wavemeter/ext/yaml.hpp>
#include <wavemeter/parse/formula.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace wavemeter {
namespace detail {

/// "(Bytes + $normUnit)" as "Bytes per $denom", and AMD's spellings of units as the right ones.
inline std::string amd_unit(std::string_view written) {
  written = trim(written);
  if (const auto plus = written.find('+');
      plus != std::string_view::npos && written.find("$normUnit") != std::string_view::npos) {
    const std::size_t start = written.starts_with('(') ? 1 : 0;
    return std::string{trim(concat(trim(written.substr(start, plus - start)), " per $denom"))};
  }
  const std::string upper = to_upper(written);
  if (upper == "PCT" || upper == "PERCENT" || upper == "PCT OF PEAK") return "%";
  return upper == "GBPS" || upper == "GB/S" || upper == "GB/SEC" ? "GB/s" : std::string{written};
}

inline bool is_any_of(std::string_view key, std::initializer_list<std::string_view> names) {
  return std::any_of(names.begin(), names.end(),
                     [&](std::string_view name) { return equal_ignoring_case(key, name); });
}

inline statistic amd_statistic(std::string_view key) {
  if (is_any_of(key, {"value", "mean"})) return statistic::avg;
  if (is_any_of(key, {"pop", "pct_of_peak"})) return statistic::percent_of_peak;
  const auto* const named =
      std::find_if(statistic_names.begin(), statistic_names.end(),
                   [&](std::string_view name) { return equal_ignoring_case(key, name); });
  return static_cast<statistic>(named - statistic_names.begin());
}

/// Where a column's key names no statistic, its title may.
inline column_spec amd_column(std::string_view key, const std::string& title) {
  const statistic shows = amd_statistic(key);
  return {title, shows, kind_of(shows != statistic::other ? shows : amd_statistic(title))};
}

/// Reads one `metric_table`.
class amd_table_reader {
 public:
  amd_table_reader(yaml_document& file, const YAML::Node& table, const yaml_map& descriptions,
                   const collectables& shared)
      : file_{file},
        shared_{shared},
        table_{file.map(table)},
        descriptions_{descriptions},
        header_{file.map(file.required(table, table_, "header"))} {
    // The first column holds the row's name.
    if (!header_.empty()) header_.erase(header_.begin());
    style_ = file.text(find(table_, "cli_style"));
  }

  void read(table_spec& spec) {
    if (style_ == "simple_bar") spec.style = table_style::bars;
    if (style_ == "mem_chart") spec.style = table_style::memory_chart;
    for (const auto& [key, title] : header_) {
      if (is_text(key)) continue;
      if (!is_box(key)) spec.columns.push_back(amd_column(key, file_.text(title)));
      for (std::size_t i = 0; is_box(key) && i < box.size(); ++i) {
        spec.columns.push_back(
            {std::string{statistic_names.at(static_cast<std::size_t>(box.at(i).first))}, box.at(i).first});
      }
    }
    const yaml_map rows = file_.map(find(table_, "metric"));
    const YAML::Node range = find(file_.map(find(rows, "placeholder_range")), channel_placeholder);
    for (const auto& [name, cells] : rows) {
      if (name == "placeholder_range") continue;
      row_spec& row = spec.rows.emplace_back(read_row(name, file_.map(cells)));
      row.each_channel = !range.IsNull() && name.find(channel_placeholder) != std::string::npos;
      if (row.each_channel && !file_.text(range).starts_with('$'))
        row.repeats = file_.number(range, "a placeholder range", max_repeats);
      file_.spend(cells, (row.each_channel ? row.repeats.value_or(max_channels) : 1) * weight_of(row));
    }
  }

 private:
  static constexpr unsigned max_repeats = 1024;
  /// A box plot's columns, and the quantile of each.
  static constexpr std::array<std::pair<statistic, double>, 5> box{{{statistic::min, 0},
                                                                    {statistic::q1, 0.25},
                                                                    {statistic::median, 0.5},
                                                                    {statistic::q3, 0.75},
                                                                    {statistic::max, 1}}};

  static bool is_text(std::string_view key) {
    return is_any_of(key, {"unit", "units", "tips", "type", "xfer", "coherency", "transaction", "alias"});
  }
  [[nodiscard]] bool is_box(std::string_view key) const { return key == "expr" && style_ == "simple_box"; }

  static std::size_t weight_of(const row_spec& row) {
    std::size_t bytes =
        row.name.size() + row.unit.size() + row.description.size() + yaml_document::node_weight;
    for (const written_cell& cell : row.cells)
      bytes += cell.formula.text().size() + yaml_document::node_weight;
    return bytes;
  }

  /// The text under each of the header's keys: by key, or by position where the row's key is not in the
  /// header.
  std::vector<std::string> match_header(yaml_map cells) {
    std::erase_if(cells, [](const auto& cell) { return cell.first == "coll_level"; });
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < header_.size(); ++i) {
      const bool by_position =
          !has(cells, header_[i].first) && i < cells.size() && !has(header_, cells[i].first) &&
          is_text(cells[i].first) == is_text(header_[i].first) && cells[i].first != "pct_of_peak";
      texts.push_back(file_.text(by_position ? cells[i].second : find(cells, header_[i].first)));
    }
    return texts;
  }

  row_spec read_row(const std::string& name, const yaml_map& cells) {
    row_spec row{.name = name,
                 .description = file_.text(find(descriptions_, name)),
                 .level = file_.text(find(cells, "coll_level"))};
    if (row.level == "pmc_perf") row.level.clear();
    std::vector<std::string> texts = match_header(cells);
    for (std::size_t i = 0; i < header_.size(); ++i) {
      const std::string& key = header_[i].first;
      if (is_any_of(key, {"unit", "units"})) row.unit = amd_unit(texts[i]);
      if (is_any_of(key, {"tips"}) && row.description.empty()) row.description = texts[i];
      if (amd_statistic(key) == statistic::percent_of_peak) texts[i] = percent_formula(cells, texts[i]);
      if (!is_text(key)) add_cells(row, parsed(texts[i]), is_box(key));
    }
    return row;
  }

  /// Since 3.7, `pct_of_peak: true` may stand for the formula.
  std::string percent_formula(const yaml_map& cells, const std::string& written) {
    const std::string flag = file_.text(find(cells, "pct_of_peak"));
    if (!written.empty() && !is_any_of(written, {"true", "false"})) return written;
    const std::string value = file_.text(find(cells, has(cells, "value") ? "value" : "avg"));
    const std::string peak = file_.text(find(cells, "peak"));
    const bool wanted = is_any_of("true", {flag, written}) && !value.empty() && !peak.empty();
    return wanted ? concat("100 * (", value, ") / (", peak, ')') : "";
  }

  [[nodiscard]] written_cell parsed(const std::string& text) const {
    if (trim(text).empty()) return {};
    try {
      return {.formula = parse_formula(std::make_shared<const source_text>(source_text{
                  .text = replace_all(shared_.written_out(text), channel_placeholder, "channel")}))};
    } catch (const error& fault) {
      return {.fault = concat(fault.cause(), " (column ", fault.where().column, ')')};
    }
  }

  static void add_cells(row_spec& row, written_cell cell, bool as_box) {
    if (!as_box) return row.cells.push_back(std::move(cell));
    for (const auto& [shows, fraction] : box) {
      postfix& formula = row.cells.emplace_back(cell).formula;
      if (formula.code.empty()) continue;
      const bool is_end = shows == statistic::min || shows == statistic::max;
      if (!is_end) formula.push_number(fraction);
      formula.push(is_end ? (shows == statistic::min ? op::min : op::max) : op::quantile);
    }
  }

  yaml_document& file_;
  const collectables& shared_;
  yaml_map table_;
  const yaml_map& descriptions_;
  yaml_map header_;
  std::string style_;
};

/// The style of a table that the library fills, or `plain` for one that it has no data for.
inline table_style amd_filled_style(std::string_view source, std::string_view title) {
  if (source == "pmc_kernel_top.csv") return table_style::top_kernels;
  if (source == "pmc_dispatch_info.csv") return table_style::dispatch_list;
  if (source == "sysinfo.csv") return table_style::system;
  return source == "roofline.csv" || title == "Roofline" ? table_style::roofline : table_style::plain;
}

inline void read_panel_file(yaml_document& file, const collectables& shared, catalog_model& model) {
  constexpr unsigned largest_id = 999999;
  const YAML::Node config = file.required(file.root(), file.map(file.root()), "Panel Config");
  const yaml_map panel = file.map(config);
  const unsigned number = file.number(file.required(config, panel, "id"), "an id", largest_id) / 100;
  const std::string title = file.text(find(panel, "title"));
  const yaml_map descriptions = file.map(find(panel, "metrics_description"));

  for (const YAML::Node& source : file.sequence(file.required(config, panel, "data source"))) {
    for (const auto& [kind, node] : file.map(source)) {
      const yaml_map fields = file.map(node);
      const unsigned id = file.number(file.required(node, fields, "id"), "an id", largest_id);
      table_spec table{.number = id % 100,
                       .title = has(fields, "title") ? file.text(find(fields, "title")) : title};
      if (kind == "metric_table") {
        amd_table_reader{file, node, descriptions, shared}.read(table);
      } else {
        table.style = amd_filled_style(file.text(find(fields, "source")), table.title);
      }
      // A metric's id comes from its table's, even where that is not in the file's panel.
      const auto known = model.panels.find(id / 100);
      panel_spec& home = known != model.panels.end()
                             ? known->second
                             : model.panel_named(id / 100, id / 100 == number ? title : table.title);
      if (!model.add_table(home, std::move(table)))
        throw file.fault(node, concat("table id ", id, " is used twice"));
    }
  }
}

inline std::vector<std::filesystem::path> panel_files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator{folder, ignored}) {
    const std::filesystem::path& path = entry.path();
    const bool hidden = path.filename().string().starts_with('.');
    const std::string stem = path.stem().string();
    const bool is_other =
        stem == "collectables" || stem.ends_with("_diff") || stem.ends_with("_config_template");
    if (!hidden && !is_other && is_any_of(path.extension().string(), {".yaml", ".yml"}))
      files.push_back(path);
  }
  std::sort(files.begin(), files.end());
  return files;
}

/// The arch's own subfolder, that of its family, such as gfx115x, or the folder itself.
inline std::filesystem::path panel_folder_for(const std::filesystem::path& folder, std::string_view arch) {
  if (arch.empty()) return folder;
  for (const std::string& name : {std::string{arch}, concat(arch.substr(0, arch.size() - 1), 'x')}) {
    if (!panel_files_in(folder / name).empty()) return folder / name;
  }
  return folder;
}

inline collectables collectables_for(const std::filesystem::path& panels, std::size_t& budget) {
  const std::filesystem::path whole = std::filesystem::weakly_canonical(panels);
  collectables shared;
  std::error_code ignored;
  for (const std::filesystem::path& path :
       {panels / "collectables.yaml",
        whole.parent_path() / "collectables" / (whole.filename().string() + "_collectables.yaml")}) {
    if (!std::filesystem::exists(path, ignored)) continue;
    yaml_document file{path, budget};
    shared.add_file(file);
  }
  return shared;
}

}  // namespace detail

WAVEMETER_INLINE catalog load_panel_files(const std::filesystem::path& folder, std::string_view arch) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder, ignored))
    throw error{{.file = folder.string()}, "no such folder of panel files"};
  const std::filesystem::path own = detail::panel_folder_for(folder, arch);
  const std::vector<std::filesystem::path> files = detail::panel_files_in(own);
  if (files.empty()) {
    throw error{{.file = folder.string()},
                arch.empty() ? "no panel files (*.yaml) here, and the profile's arch is unknown"
                             : detail::concat("no panel files (*.yaml) here or in a subfolder ", arch)};
  }

  detail::catalog_model model = model_of(catalog::builtin());
  model.panels.clear();
  model.has_foreign_panels = true;
  std::size_t budget = detail::yaml_document::expansion_budget;
  const detail::collectables shared = detail::collectables_for(own, budget);
  for (const auto& path : files) {
    detail::yaml_document file{path, budget};
    if (!file.root().IsNull()) detail::read_panel_file(file, shared, model);
  }
  if (!model.panels.contains(detail::other_metrics_panel)) model.place_other_metrics();
  return catalog{std::move(model)};
}

}  // namespace wavemeter
