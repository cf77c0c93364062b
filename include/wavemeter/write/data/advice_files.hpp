#pragma once

#include <wavemeter/catalog/advice_model.hpp>
#include <wavemeter/write/data/json_writer.hpp>

#include <string>

namespace wavemeter::detail {

std::string advice_to_csv(const advice& advised);

/// Its members, for the JSON of `advise` and of a report alike.
void write_advice(json_writer& json, const advice& advised);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/data/advice_files.ipp>
#endif
