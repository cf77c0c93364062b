#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/definitions/builtin.hpp>
#include <wavemeter/catalog/definitions/check.hpp>
#include <wavemeter/catalog/definitions/metric_file.hpp>

#include <memory>

namespace wavemeter::detail {

inline first_release_names read_first_release(const catalog_lineage& lineage, std::string_view arch) {
  auto model = std::make_shared<catalog_model>(read_builtin_catalog(first_release_files, 0));
  for (const std::shared_ptr<const source_text>& file : lineage.added_files) {
    read_metric_file(file, *model);
    check_catalog(*model);
  }
  return {model, find_schema(arch)};
}

WAVEMETER_INLINE catalog_lineage builtin_lineage(std::uint64_t edition) {
  return {.edition = edition, .first_release = read_first_release};
}

WAVEMETER_INLINE catalog_model read_builtin_catalog(std::span<const embedded_file> files,
                                                    std::uint64_t edition) {
  catalog_model model{{gpu_schemas().begin(), gpu_schemas().end()}};
  for (const embedded_file& file : files) read_metric_file(source_of(file), model);
  model.builtin_entries = model.entries.size();
  for (rule_spec& rule : model.rules) rule.is_builtin = true;
  for (auto& [number, panel] : model.panels) {
    for (table_spec& table : panel.tables) table.is_builtin = true;
  }
  model.lineage = builtin_lineage(edition);
  complete_catalog(model);
  return model;
}

}  // namespace wavemeter::detail
