#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/arch/generated/catalog_text.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/check.hpp>
#include <wavemeter/catalog/metric_file.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/eval/inputs.hpp>

#include <utility>

namespace wavemeter {
namespace detail {

inline catalog_model read_builtin_catalog() {
  catalog_model model{{gpu_schemas().begin(), gpu_schemas().end()}};
  for (const embedded_file& file : catalog_files) read_metric_file({file.name, file.text}, model);
  // These panels say nothing true about an arch that they were not written for.
  for (auto& [number, panel] : model.panels) {
    for (table_spec& table : panel.tables) {
      if (holds_metrics(table.style) || table.style == table_style::roofline) table.archs &= ~other_arch;
    }
  }
  model.builtin_entries = model.entries.size();
  check_catalog(model);
  return model;
}

}  // namespace detail

WAVEMETER_INLINE const catalog& catalog::builtin() {
  static const catalog instance{detail::read_builtin_catalog()};
  return instance;
}

WAVEMETER_INLINE catalog::catalog(const schema_info& schema) : catalog{detail::catalog_model{{&schema}}} {}

WAVEMETER_INLINE catalog::catalog(detail::catalog_model model)
    : model_{std::make_shared<const detail::catalog_model>(std::move(model))} {}

WAVEMETER_INLINE void catalog::add_file(const std::filesystem::path& path) {
  add_text(detail::read_text_file(path, detail::max_metric_file_bytes), path.string());
}

WAVEMETER_INLINE void catalog::add_text(std::string_view text, std::string_view name) {
  detail::catalog_model grown = *model_;
  // Text that was pasted from a web page has no-break spaces.
  detail::read_metric_file({std::string{name}, detail::replace_all(text, "\xC2\xA0", " ")}, grown);
  detail::check_catalog(grown);
  *this = catalog{std::move(grown)};
}

WAVEMETER_INLINE std::vector<std::string> catalog::counters(const any_formula& formula,
                                                            const schema_info& schema,
                                                            normalization per) const {
  return detail::inputs_of(code_of(formula), model_.get(), &schema, per).counters;
}

}  // namespace wavemeter
