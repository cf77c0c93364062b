#pragma once

#include <wavemeter/arch/generated/catalog_text.hpp>
#include <wavemeter/catalog/definitions/model.hpp>

#include <cstdint>
#include <memory>
#include <span>

namespace wavemeter::detail {

inline std::shared_ptr<const source_text> source_of(const embedded_file& file) {
  return std::make_shared<const source_text>(source_text{file.name, file.text});
}

catalog_lineage builtin_lineage(std::uint64_t edition);

/// Parses the catalogue of configs/, which their generator has checked. Other files stand in for those of
/// another release.
catalog_model read_builtin_catalog(std::span<const embedded_file> files = catalog_files,
                                   std::uint64_t edition = catalog_edition);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/definitions/builtin.ipp>
#endif
