#pragma once

// The page's data on kernels: their times, advice and places on the roofline.

#include <wavemeter/catalog/rules/ranking.hpp>
#include <wavemeter/write/charts/roofline_plot.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/html/page_data.hpp>

#include <array>
#include <utility>

namespace wavemeter::detail {

/// What is the same in every kernel, the remedy, and the values.
inline void write_page_finding(json_writer& json, page_store& store, const ranked_finding& ranked) {
  const finding& found = *ranked.found;
  const std::size_t form = store.shared.object([&](json_writer& same) {
    same.key("rule").value(found.rule);
    same.key("title").value(found.title);
    same.key("kind").value(name_of_kind(found.kind));
    same.key("metrics").objects(found.metrics, [&](const evidence& metric) {
      same.key("key").value(metric.key);
      same.key("unit").value(metric.unit);
      same.key("description").value(store.shared.text(metric.description));
      same.key("note").value(metric.note);
    });
  });
  std::vector<result> values{result{found.gain.value_or(missing_value)}, ranked.profile_gain()};
  for (const evidence& metric : found.metrics) values.emplace_back(metric.value);
  json.array([&] {
    json.value(form);
    json.value(store.shared.text(found.remedy));
    json.value(store.numbers.list(values, store.compared()));
  });
}

inline void write_page_sheet(json_writer& json, page_store& store, const advice_table& sheet) {
  const std::size_t form = store.shared.object([&](json_writer& same) {
    same.key("key").value(sheet.key);
    same.key("title").value(sheet.title);
    same.key("columns").values(sheet.columns);
    same.key("rows").objects(sheet.rows, [&](const advice_row& row) {
      same.key("name").value(row.name);
      same.key("unit").value(row.unit);
      same.key("keys").values(row.keys);
    });
  });
  std::vector<result> values;
  for (const advice_row& row : sheet.rows) values.insert(values.end(), row.values.begin(), row.values.end());
  json.array([&] {
    json.value(form);
    json.value(store.numbers.list(values, store.shown()));
  });
}

inline void write_page_advice(json_writer& json, page_store& store, const kernel_advice& kernel) {
  json.key("verdict").value(bound_word(kernel));
  if (kernel.bound) write_page_finding(json.key("bound"), store, {&kernel, &*kernel.bound});
  if (!kernel.bound) json.key("why_unknown").value(store.shared.text(kernel.why_unknown));
  json.key("findings").array([&] {
    for (const finding& found : kernel.findings) write_page_finding(json, store, {&kernel, &found});
  });
  json.key("sheets").array([&] {
    for (const advice_table& sheet : kernel.tables) write_page_sheet(json, store, sheet);
  });
}

inline void write_page_launches(json_writer& json, page_store& store, const launch_history& history) {
  const auto write_steps = [&](auto value_of_step) {
    std::vector<result> values;
    values.reserve(history.steps.size());
    for (const launch_step& step : history.steps) values.emplace_back(value_of_step(step));
    json.value(store.numbers.series(values, store.shown()));
  };
  json.key("launches").array([&] {
    json.value(history.launches);
    json.value(history.launches_per_step);
    json.value(history.median);
    write_steps([](const launch_step& step) { return static_cast<double>(step.slowest.value); });
    write_steps([](const launch_step& step) { return step.longest; });
    if (history.launches_per_step > 1) write_steps([](const launch_step& step) { return step.shortest; });
  });
}

inline void write_page_causes(json_writer& json, page_store& store, const kernel_change& moved) {
  json.key("causes").objects(moved.causes, [&](const change& cause) {
    json.key("key").value(cause.key);
    json.key("unit").value(cause.unit);
    json.key("values").value(
        store.numbers.list(std::array{result{cause.baseline}, result{cause.value}}, store.compared()));
  });
}

inline void write_page_roofline(json_writer& json, page_store& store, const roofline_model& model) {
  const auto frame = frame_for(model);
  if (!frame) return;
  const auto write_ceilings = [&](const std::vector<ceiling>& ceilings, const std::string& unit) {
    json.objects(ceilings, [&](const ceiling& limit) {
      json.key("name").value(limit.name);
      json.key("rate").value(limit.rate);
      json.key("label").value(limit.rate ? ceiling_label(limit, unit) : limit.name);
    });
  };
  json.key("roofline").object([&] {
    json.key("operation").value(model.operation);
    json.key("intensities").values(std::array{frame->intensity.first, frame->intensity.last});
    json.key("performances").values(std::array{frame->performance.first, frame->performance.last});
    json.key("memory");
    write_ceilings(model.memory, "GB/s");
    json.key("compute");
    write_ceilings(model.compute, concat('G', model.operation, "/s"));
    json.key("kernels").array([&] {
      for (const roofline_kernel& kernel : model.kernels) {
        std::vector<result> values{kernel.performance, kernel.percent_of_roof};
        for (const roofline_point& point : kernel.points) values.push_back(point.intensity);
        json.array([&] {
          json.value(kernel.id.value);
          json.value(store.shared.text(kernel.bound));
          json.value(store.numbers.list(values, {0, 4}));
        });
      }
    });
  });
}

WAVEMETER_INLINE void write_page_kernels(json_writer& json, page_store& store, const survey& run,
                                         const std::map<std::string, kernel_timing>& predecessors) {
  constexpr std::size_t label_width = 60;
  const std::vector<kernel_timing>& timings = run.whole.timings;
  std::vector<std::string_view> names;
  names.reserve(timings.size());
  for (const kernel_timing& kernel : timings) names.push_back(kernel.name);
  const std::vector<std::string> labels = fitting_kernel_names(names, label_width);
  std::map<kernel_id, const kernel_advice*> advised;
  for (const kernel_advice& kernel : run.advised.kernels) advised.emplace(kernel.id, &kernel);

  std::size_t index = 0;
  json.key("kernels").objects(timings, [&](const kernel_timing& kernel) {
    const auto found = advised.find(kernel.id);
    const std::array times{kernel.total, kernel.mean, result{jitter(*kernel.mean, *kernel.std_dev)},
                           found != advised.end() ? found->second->time_share : result{}};
    json.key("id").value(kernel.id.value);
    json.key("name").value(store.shared.text(kernel.name));
    json.key("label").value(store.shared.text(labels[index++]));
    json.key("dispatches").value(kernel.dispatches);
    json.key("times").value(store.numbers.list(times, store.compared()));
    if (found != advised.end()) write_page_advice(json, store, *found->second);
    if (kernel.id.value < run.histories.size() && run.histories[kernel.id.value].launches != 0)
      write_page_launches(json, store, run.histories[kernel.id.value]);
    if (const auto before = predecessors.find(kernel.name); before != predecessors.end())
      write_page_causes(json, store, change_between(before->second, kernel, 1));
  });
  json.key("ranking").array([&] {
    for (const ranked_finding& each : ranked_findings(run.advised)) {
      json.value(each.kernel->id.value);
      json.value(each.found - each.kernel->findings.data());
    }
  });
  json.key("unchecked_rules").value(run.advised.unchecked_rules.size());
  json.key("plan_command").value(run.advised.plan_command);
  if (run.whole.roofline) write_page_roofline(json, store, *run.whole.roofline);
}

}  // namespace wavemeter::detail
