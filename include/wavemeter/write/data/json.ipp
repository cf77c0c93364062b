#pragma once

#include <wavemeter/write/data/advice_files.hpp>
#include <wavemeter/write/data/json_writer.hpp>
#include <wavemeter/write/data/report_files.hpp>
#include <wavemeter/write/json.hpp>

#include <span>

namespace wavemeter {
namespace detail {

inline std::string runs_to_json(std::span<const report> runs, const comparison& compared) {
  std::string out;
  stream_json(runs, compared, nullptr, [&out](std::string_view piece) { out += piece; });
  return out;
}

}  // namespace detail

WAVEMETER_INLINE std::string to_json(const report& found) { return detail::runs_to_json({&found, 1}, {}); }

WAVEMETER_INLINE std::string to_json(const comparison& compared) {
  return detail::runs_to_json(compared.runs, compared);
}

WAVEMETER_INLINE std::string to_json(const advice& advised) {
  detail::json_writer json;
  json.object([&] {
    detail::write_header(json, "wavemeter-advice");
    detail::write_advice(json, advised);
  });
  return json.take();
}

}  // namespace wavemeter
