#pragma once

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/panels/outline_bytes.hpp>
#include <wavemeter/catalog/reports/summary_reader.hpp>
#include <wavemeter/eval/run/run_warnings.hpp>

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace wavemeter::detail {

/// What a plan starts with from format 3 on. One of format 2 starts with the length of a text, and stays as
/// it is when its summary is stored again.
inline constexpr std::uint64_t plan_of_format_3 = ~std::uint64_t{0};

inline std::uint64_t hash_of_added_files(const catalog_model& model) {
  stable_hash hash;
  for (const auto& file : model.lineage.added_files) hash.add(file->text);
  return hash.value();
}

WAVEMETER_INLINE std::string plan_to_bytes(const report_plan& plan, const catalog_model& model, grouping by) {
  word_writer out;
  out.word(plan_of_format_3);
  write_outline(plan.outline(), out);
  write_directions(plan.outline().blank, out);
  plan.kernels().write(out);
  out.word(hash_of_added_files(model));
  if (by != grouping::none) out.choice(by);
  return std::move(out.bytes);
}

WAVEMETER_INLINE summary_reader::summary_reader(const summary& gathered)
    : gathered_{&gathered}, data_{data_of(gathered)} {
  if (data_ == nullptr || data_->plan().outline.empty()) {
    throw error{"the summary is not of panels: make it with record_panels or summarize", error_kind::usage};
  }
  const recording& plan = data_->plan();
  word_reader in{plan.outline};
  const bool is_format_2 = !in.accept(plan_of_format_3);
  outline_ = read_outline(in, plan.code.outputs().size());
  if (!is_format_2) read_directions(in, outline_.blank);
  kernels_.read(in, plan.code.outputs().size(), is_format_2, plan.request.arch);
  metric_files_ = in.word();
  if (in.words_left() > 0) asked_by_ = static_cast<grouping>(in.index_below(grouping_names.size()));
  for (const report_table& table : outline_.blank.tables) {
    word_reader::require((table.style != table_style::top_kernels || kernels_.list) &&
                         (table.style != table_style::roofline || kernels_.roofline));
  }
  for (const auto& [name, value] : plan.request.specs) {
    if (const spec_field* field = find_spec_field(name)) outline_.blank.system.*field->member = value;
  }
}

WAVEMETER_INLINE void summary_reader::require_options(averaging average, const catalog* metrics) const {
  if (average != outline_.blank.average) {
    throw error{concat("the summary was gathered with averaging::", name_of(outline_.blank.average),
                       ": give the same `average` here"),
                error_kind::usage};
  }
  if (metrics != nullptr && hash_of_added_files(model_of(*metrics)) != metric_files_) {
    throw error{
        "the summary was gathered with other metric files: give this catalogue to record_panels or "
        "summarize as `metrics`",
        error_kind::usage};
  }
}

WAVEMETER_INLINE kernel_findings summary_reader::findings() const {
  const std::vector<std::string> names = gathered_->kernels();
  std::vector<kernel_outcome> outcomes;
  outcomes.reserve(names.size());
  for (std::uint32_t i = 0; i < names.size(); ++i) {
    outcomes.push_back({kernel_id{i}, gathered_->dispatches(names[i]),
                        data_->outcome_over(data_->kernel_named(names[i])).values});
  }
  std::vector<ranked_kernel> ranked = kernels_.list->rank(std::move(outcomes), names);
  for (std::uint32_t i = 0; i < ranked.size(); ++i) ranked[i].id = kernel_id{i};
  return {kernels_, std::move(ranked), &data_->ceilings.measured, nullptr};
}

WAVEMETER_INLINE void summary_reader::add_kernel_tables(report& into) {
  const kernel_findings found = findings();
  found.fill(into);
  const std::set<std::string>& doubts = data_->ceilings.warnings;
  if (into.roofline) into.warnings.insert(into.warnings.end(), doubts.begin(), doubts.end());
  if (into.by != grouping::kernel) return;
  // So that a kernel has one number in the report and in the advice.
  std::unordered_map<std::string_view, kernel_id> ids;
  for (const ranked_kernel& kernel : found.kernels()) ids.emplace(kernel.name, kernel.id);
  for (report_group& group : into.groups) group.kernel = ids.at(group.name);
}

WAVEMETER_INLINE report summary_reader::tables(grouping by) && {
  if (by != grouping::none && by != grouping::kernel) {
    throw error{"a summary tells only kernels apart", error_kind::usage};
  }
  const std::vector<std::string> kernels = gathered_->kernels();
  std::vector<report_group> groups;
  if (by == grouping::none) {
    groups.push_back({.dispatches = gathered_->dispatches()});
  } else {
    for (const std::string& kernel : kernels) groups.push_back({kernel, gathered_->dispatches(kernel)});
  }

  report found = outline_.take_blank(groups);
  run_warnings warnings{data_->plan().code};
  for (std::size_t group = 0; group < groups.size(); ++group) {
    outcome values = data_->outcome_over(by == grouping::none ? std::span{data_->kernels}
                                                              : data_->kernel_named(kernels[group]));
    warnings.add(values);
    outline_.fill(found, group, values.values);
  }
  found.warnings.insert(found.warnings.begin(), data_->warnings.begin(), data_->warnings.end());
  warnings.append_to(found.warnings);
  std::erase_if(found.tables, [](const report_table& table) {
    return table.style == table_style::dispatch_list || table.style == table_style::system;
  });
  found.by = by;
  found.dispatches = gathered_->dispatches();
  found.kernels = kernels.size();
  if (kernels_.list) add_kernel_tables(found);
  return found;
}

WAVEMETER_INLINE report summary_reader::tables_as_asked() && {
  const grouping asked = asked_by_;
  report found = std::move(*this).tables(asked == grouping::kernel ? asked : grouping::none);
  if (found.by != asked) {
    found.warnings.push_back(
        concat("a summary tells only kernels apart, so the report is not by ", name_of_grouping(asked)));
  }
  return found;
}

WAVEMETER_INLINE roofline_model summary_reader::roofline(std::span<const std::string> data_types) && {
  if (!kernels_.roofline) {
    throw error{
        R"(the summary has no roofline: add its panel, "4", to the `blocks` of record_panels or summarize)",
        error_kind::usage};
  }
  return findings().roofline(data_types);
}

WAVEMETER_INLINE advice summary_reader::advised(std::size_t listed) const {
  if (!kernels_.rules || !kernels_.rules->gives_advice()) {
    throw error{R"(the summary has no advice: add "advice" to the `blocks` of record_panels or summarize)",
                error_kind::usage};
  }
  std::vector<std::string> said{data_->warnings.begin(), data_->warnings.end()};
  run_warnings warnings{data_->plan().code};
  warnings.add(data_->outcome_over(data_->kernels));
  warnings.append_to(said);
  said.insert(said.end(), data_->ceilings.warnings.begin(), data_->ceilings.warnings.end());
  return findings().advised(listed, std::move(said));
}

}  // namespace wavemeter::detail
