#pragma once

#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/write/data/json_writer.hpp>

namespace wavemeter::detail {

/// The members of a change, for the JSON report and the page alike.
inline void write_change(json_writer& json, const change& each) {
  json.key("run").value(each.run);
  json.key("group").value(each.group);
  json.key("id").value(each.id);
  json.key("metric").value(each.metric);
  json.key("key").value(each.key);
  json.key("unit").value(each.unit);
  json.key("baseline").value(each.baseline);
  json.key("value").value(each.value);
  json.key("percent").value(each.percent);
  json.key("verdict").value(name_of_trend(each.verdict));
}

}  // namespace wavemeter::detail
