#pragma once

// Advice as CSV and as JSON.

#include <wavemeter/catalog/rules/ranking.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/data/advice_files.hpp>
#include <wavemeter/write/escape.hpp>

#include <string>

namespace wavemeter::detail {

WAVEMETER_INLINE std::string advice_to_csv(const advice& advised) {
  std::string out = "kernel_id,kernel,bound,rule,gain_percent,message\n";
  const auto add_row = [&](const kernel_advice& kernel, const finding* found) {
    const finding* const said = found != nullptr || !kernel.bound ? found : &*kernel.bound;
    std::string message = said != nullptr ? concat(said->title, ". ", said->remedy) : kernel.why_unknown;
    // No other row would say how to find the bound.
    if (found != nullptr && found == kernel.findings.data() && !kernel.bound)
      message += concat(" The bound is unknown. ", kernel.why_unknown);
    out += concat(kernel.id.value, ',', csv_field(kernel.name), ',', csv_field(bound_word(kernel)), ',',
                  found != nullptr ? csv_field(found->rule) : "", ',',
                  found != nullptr && found->gain ? exact_number(*found->gain) : "", ',', csv_field(message),
                  '\n');
  };
  for (const ranked_finding& each : ranked_findings(advised)) add_row(*each.kernel, each.found);
  for (const kernel_advice& kernel : advised.kernels) {
    if (kernel.findings.empty()) add_row(kernel, nullptr);
  }
  return out;
}

inline void write_finding(json_writer& json, const kernel_advice& kernel, const finding& found) {
  json.key("rule").value(found.rule);
  json.key("title").value(found.title);
  json.key("remedy").value(found.remedy);
  json.key("kind").value(name_of_kind(found.kind));
  json.key("gain").value(result{found.gain.value_or(missing_value)});
  json.key("profile_gain").value(ranked_finding{&kernel, &found}.profile_gain());
  json.key("metrics").objects(found.metrics, [&](const evidence& metric) {
    json.key("key").value(metric.key);
    json.key("value").value(metric.value);
    json.key("unit").value(metric.unit);
    json.key("description").value(metric.description);
    json.key("note").value(metric.note);
  });
}

inline void write_advice_table(json_writer& json, const advice_table& table) {
  json.key("key").value(table.key);
  json.key("title").value(table.title);
  json.key("columns").values(table.columns);
  json.key("rows").objects(table.rows, [&](const advice_row& row) {
    json.key("name").value(row.name);
    json.key("unit").value(row.unit);
    json.key("keys").values(row.keys);
    json.key("values").values(row.values);
  });
}

inline void write_kernel_advice(json_writer& json, const kernel_advice& kernel) {
  json.key("id").value(kernel.id.value);
  json.key("name").value(kernel.name);
  json.key("dispatches").value(kernel.dispatches);
  json.key("time_share").value(kernel.time_share);
  if (kernel.bound) {
    json.key("bound").object([&] { write_finding(json, kernel, *kernel.bound); });
  } else {
    json.key("bound").raw("null");
  }
  json.key("why_unknown").value(kernel.why_unknown);
  json.key("findings").objects(kernel.findings, [&](const finding& found) {
    write_finding(json, kernel, found);
  });
  json.key("tables").objects(kernel.tables,
                             [&](const advice_table& table) { write_advice_table(json, table); });
}

WAVEMETER_INLINE void write_advice(json_writer& json, const advice& advised) {
  json.key("run").value(advised.run);
  json.key("selected_kernels").value(advised.selected_kernels);
  json.key("warnings").values(advised.warnings);
  json.key("unchecked_rules").values(advised.unchecked_rules);
  json.key("plan_command").value(advised.plan_command);
  json.key("kernels").objects(advised.kernels,
                              [&](const kernel_advice& kernel) { write_kernel_advice(json, kernel); });
}

}  // namespace wavemeter::detail
