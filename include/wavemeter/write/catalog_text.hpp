#pragma once

#include <wavemeter/catalog/explain.hpp>
#include <wavemeter/catalog/listing.hpp>
#include <wavemeter/write/text_style.hpp>

#include <span>
#include <string>

namespace wavemeter {

/// Each metric with its formula and inputs, and their values where it has them.
std::string to_text(std::span<const explanation> explanations, const text_style& style = {});

/// The panels, tables and rows, with their keys and units, and their descriptions if asked.
std::string to_text(std::span<const listed_metric> metrics, const text_style& style = {},
                    bool descriptions = false);

/// The same under the header `metric_id,key,metric,unit,available,description,better`.
std::string to_csv(std::span<const listed_metric> metrics);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/document/catalog_text.ipp>
#endif
