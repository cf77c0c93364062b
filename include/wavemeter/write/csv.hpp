#pragma once

#include <wavemeter/catalog/report.hpp>

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace wavemeter {

/// A row a cell: `run,group,metric_id,key,metric,column,value,unit,note`. Values are unrounded; a missing
/// one is empty, and its note says why.
std::string to_csv(const report& found);

/// The same for several reports under one header, handed to `write` in pieces.
void write_csv(std::span<const report> reports, const std::function<void(std::string_view)>& write);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/csv.ipp>
#endif
