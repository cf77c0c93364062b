#pragma once

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/definitions/check.hpp>
#include <wavemeter/catalog/definitions/metric_file.hpp>
#include <wavemeter/catalog/definitions/stored_catalog.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/core/immortal.hpp>
#include <wavemeter/eval/compile/inputs.hpp>

#include <utility>

namespace wavemeter {

WAVEMETER_INLINE const catalog& catalog::builtin() {
  static const auto& instance = detail::immortal(catalog{detail::read_stored_catalog()});
  return instance;
}

WAVEMETER_INLINE catalog::catalog(const schema_info& schema) : catalog{detail::catalog_model{{&schema}}} {}

WAVEMETER_INLINE catalog::catalog(detail::catalog_model model)
    : model_{std::make_shared<const detail::catalog_model>(std::move(model))} {}

WAVEMETER_INLINE void catalog::add_file(const std::filesystem::path& path) {
  add_text(read_text_file(path, detail::max_metric_file_bytes), path.string());
}

WAVEMETER_INLINE void catalog::add_text(std::string_view text, std::string_view name) {
  detail::catalog_model grown = *model_;
  // Text that was pasted from a web page has no-break spaces.
  grown.lineage.added_files.push_back(std::make_shared<const detail::source_text>(
      detail::source_text{std::string{name}, detail::replace_all(text, "\xC2\xA0", " ")}));
  detail::read_metric_file(grown.lineage.added_files.back(), grown);
  detail::check_catalog(grown);
  *this = catalog{std::move(grown)};
}

WAVEMETER_INLINE std::vector<std::string> catalog::counters(const any_formula& formula,
                                                            const schema_info& schema,
                                                            normalization per) const {
  return detail::inputs_of(code_of(formula), model_.get(), &schema, per).counters;
}

}  // namespace wavemeter
