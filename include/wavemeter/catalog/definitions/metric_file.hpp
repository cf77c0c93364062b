#pragma once

#include <wavemeter/catalog/definitions/model.hpp>

#include <string>

namespace wavemeter::detail {

/// The newest `format` of metric file that this release reads.
inline constexpr unsigned metric_file_format = 1;
inline constexpr std::size_t max_metric_file_bytes = std::size_t{4} << 20U;

/// Adds a metric file's statements to `model`. Their names are not checked yet: see `check_catalog`.
void read_metric_file(const std::shared_ptr<const source_text>& file, catalog_model& model);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/definitions/metric_file.ipp>
#endif
