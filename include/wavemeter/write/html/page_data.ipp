#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/core/add_once.hpp>
#include <wavemeter/write/document/compose.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/html/page_data.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

/// The runs share these bytes equally. A run's groups get their panels, the first ones first, while it is
/// within its share, and their channels' details while it is within that of the smaller figure.
inline constexpr std::size_t page_bytes_for_panels = 40'000'000;
inline constexpr std::size_t page_bytes_for_details = 4'500'000;

inline std::vector<std::string> page_warnings(const survey& run) {
  std::vector<std::string> warnings;
  for (const auto* said : {&run.warnings, &run.whole.warnings, &run.advised.warnings, &run.groups.warnings}) {
    for (const std::string& warning : *said) add_once(warnings, warning);
  }
  return warnings;
}

inline void describe_page_run(json_writer& json, page_store& store, const survey& run) {
  const report& whole = run.whole;
  json.key("name").value(whole.run);
  json.key("summary").value(run_summary(whole));
  json.key("arch").value(find_schema(whole.system.gpu_arch) != nullptr ? whole.system.gpu_arch : "");
  json.key("average").value(name_of(whole.average));
  json.key("dispatches").value(whole.dispatches);
  json.key("blocks").values(run.blocks);
  json.key("warnings").values(page_warnings(run));
  json.key("omissions").values(omissions(whole));
  json.key("better").value(store.shared.object([&](json_writer& better) {
    for (const auto& [key, way] : whole.better) better.key(key).value(name_of_direction(way));
  }));
  json.key("charts").value(share_charts(store, whole));
  json.key("definitions").value(share_definitions(store, run.definitions));
}

WAVEMETER_INLINE page_data::page_data(std::size_t runs, unsigned decimals, std::span<const kernel_pair> pairs)
    : run_count_{runs}, pairs_{pairs} {
  if (runs == 0) throw error{"a page needs a run", error_kind::usage};
  constexpr unsigned most_decimals = 20;  // Browsers format no more.
  store_.decimals = static_cast<int>(std::min(decimals, most_decimals));
}

WAVEMETER_INLINE std::size_t page_data::bytes_with(const json_writer& json) {
  return json.size() + store_.shared.bytes() + store_.numbers.remarks().bytes();
}

WAVEMETER_INLINE void page_data::write_groups(json_writer& json, const report& groups,
                                              std::size_t bytes_before) {
  // The first run brings the shapes that all share, which must not cost it its panels.
  const auto has_room_for_panels = [&] { return json.size() < page_bytes_for_panels / run_count_; };
  const auto has_room_for_details = [&] {
    return bytes_with(json) - bytes_before < page_bytes_for_details / run_count_;
  };
  json.key("by").value(name_of_grouping(groups.by));
  json.key("sorted_by").value(groups.sorted_by);
  json.key("group_tables").values(share_table_shapes(store_, groups, true));
  std::size_t written = 0;
  json.key("groups").array([&] {
    for (; written < groups.groups.size() && has_room_for_panels(); ++written) {
      const report_group& group = groups.groups[written];
      json.object([&] {
        json.key("name").value(store_.shared.text(group.name));
        json.key("panels").value(pack_panels(store_, groups, written));
        if (group.kernel) return json.key("kernel").value(group.kernel->value);
        json.key("label").value(group_label(group));
        json.key("dispatches").value(group.dispatches);
        if (group.launch) json.key("kernel").value(group.launch->kernel.value);
      });
    }
  });
  json.key("channel_details").array([&] {
    for (std::size_t group = 0; group < written && has_room_for_details(); ++group)
      json.value(pack_channel_details(store_, groups, group));
  });
}

WAVEMETER_INLINE void page_data::add(const survey& run) {
  json_writer json;
  const std::size_t bytes_before = bytes_with(json);
  json.object([&] {
    describe_page_run(json, store_, run);
    json.key("list_tables").values(share_table_shapes(store_, run.whole, false));
    json.key("lists").value(pack_lists(store_, run.whole));
    json.key("tables").values(share_table_shapes(store_, run.whole, true));
    json.key("panels").value(pack_panels(store_, run.whole, 0));
    json.key("details").value(pack_channel_details(store_, run.whole, 0));
    write_page_kernels(json, store_, run, predecessors_);
    json.key("group_count").value(std::max(run.group_count, run.groups.groups.size()));
    write_groups(json, run.groups, bytes_before);
  });
  store_.numbers.forget_addresses();
  runs_.push_back(json.take_part());
  if (runs_.size() > 1) return;
  title_ = run.whole.run;
  for (const kernel_timing& kernel : run.whole.timings) predecessors_.emplace(kernel.name, kernel);
  const auto by_old_name = predecessors_;
  for (const kernel_pair& pair : pairs_) predecessors_.erase(pair.baseline);
  for (const kernel_pair& pair : pairs_) {
    if (const auto old = by_old_name.find(pair.baseline); old != by_old_name.end())
      predecessors_.insert_or_assign(pair.renamed, old->second);
  }
}

WAVEMETER_INLINE std::string page_data::finish() && {
  json_writer json;
  json.object([&] {
    json.key("decimals").value(store_.decimals);
    json.key("pairs").objects(pairs_, [&](const kernel_pair& pair) {
      json.key("baseline").value(pair.baseline);
      json.key("renamed").value(pair.renamed);
    });
    json.key("runs").array([&] {
      for (std::string& run : runs_) json.raw(std::exchange(run, {}));
    });
    std::move(store_.shared).move_into(json.key("shared"));
    std::move(store_.numbers.remarks()).move_into(json.key("remarks"));
  });
  return json.take();
}

}  // namespace wavemeter::detail
