#pragma once

#include <wavemeter/arch/generated/passes.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/layout.hpp>
#include <wavemeter/catalog/packing.hpp>
#include <wavemeter/catalog/plan.hpp>
#include <wavemeter/eval/inputs.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace wavemeter {
namespace detail {

/// Gathers the counters of metrics, and turns them into a packing problem and its solution into a plan.
class planner {
 public:
  planner(const catalog_model& model, const schema_info& schema) : model_{&model}, schema_{&schema} {}

  /// Asks for a metric. `channels` is what `[channel]` stands for in it.
  void want_key(const std::string& key, const std::set<unsigned>& channels) {
    const postfix* formula = model_->meaning(key, schema_).formula;
    if (formula == nullptr) return;
    counter_set needed;
    for (const std::string& name : inputs_of(*formula, model_, schema_).counters) {
      if (const auto counter = want_counter(name, channels)) needed.insert(*counter);
    }
    if (seen_.insert(key).second) needs_.push_back({key, std::move(needed)});
  }

  /// `written` is `X`, `X_sum` or `X[...]`. A name that is not a hardware counter gets no index.
  std::optional<std::size_t> want_counter(std::string_view written, const std::set<unsigned>& channels) {
    const std::size_t bracket = written.find('[');
    const counter_info* info = find_counter(*schema_, written.substr(0, bracket));
    if (info == nullptr) {
      derived_.emplace(written);
      return std::nullopt;
    }
    const std::size_t index = index_of(*info);
    wanted_counter& counter = counters_[index];
    const std::string_view subscript =
        bracket == std::string_view::npos ? "all" : written.substr(bracket + 1, written.size() - bracket - 2);
    if (subscript == "channel") {
      counter.channels.insert(channels.begin(), channels.end());
    } else if (const auto channel = parse_count(subscript)) {
      counter.channels.insert(static_cast<unsigned>(*channel));
    } else {
      counter.total = true;
    }
    return index;
  }

  pass_plan finish() {
    const std::vector<counter_set> passes = pack(problem());
    pass_plan plan{.arch = std::string{schema_->name}};
    for (const counter_set& pass : passes) plan.passes.push_back(named(pass));
    // What hardware a derived counter such as FETCH_SIZE takes is known only to rocprofv3.
    for (const std::string& name : derived_) plan.passes.push_back({{.name = name, .total = true}});
    for (const need& metric : needs_) {
      if (!is_read_from_one_pass(metric.counters, passes)) plan.split.push_back(metric.key);
    }
    return plan;
  }

 private:
  struct wanted_counter {
    const counter_info* info = nullptr;
    bool total = false;
    std::set<unsigned> channels{};
  };

  struct need {
    std::string key;
    counter_set counters;
  };

  /// The resource that limits a pass to one accumulator; the hardware blocks come after it.
  static constexpr std::size_t accumulator_resource = 0;

  std::size_t index_of(const counter_info& info) {
    const auto [place, is_new] = indexes_.emplace(&info, counters_.size());
    if (is_new) counters_.push_back({.info = &info});
    return place->second;
  }

  [[nodiscard]] bool is_accumulator(std::size_t counter) const {
    return counters_[counter].info->name.ends_with(accumulator_suffix);
  }

  static unsigned slots_of(std::string_view block) {
    for (const block_slots& limit : pass_slots) {
      if (limit.block == block) return limit.slots;
    }
    return 1;
  }

  /// Each accumulator with its level counter, which is added to the wanted ones.
  std::map<std::size_t, counter_set> accumulator_pairs() {
    std::map<std::size_t, counter_set> pairs;
    for (std::size_t counter = 0; counter < counters_.size(); ++counter) {
      if (!is_accumulator(counter)) continue;
      std::string_view level = counters_[counter].info->name;
      level.remove_suffix(accumulator_suffix.size());
      pairs[counter] = {counter, want_counter(level, {}).value_or(counter)};
    }
    return pairs;
  }

  packing_problem problem() {
    std::map<std::size_t, counter_set> accumulators = accumulator_pairs();
    packing_problem result{.capacity = {1}};
    std::map<std::string_view, std::size_t> resources;
    for (std::size_t counter = 0; counter < counters_.size(); ++counter) {
      const std::string_view block = counters_[counter].info->block;
      const auto [resource, is_new] = resources.emplace(block, result.capacity.size());
      if (is_new) result.capacity.push_back(slots_of(block));
      result.uses.push_back({resource->second});
      if (is_accumulator(counter)) result.uses.back().push_back(accumulator_resource);
    }
    for (auto& [accumulator, pass] : accumulators) {
      add_companions(result, accumulator, pass);
      result.required.push_back(std::move(pass));
    }
    result.wished = wishes();
    return result;
  }

  /// An accumulator is only meaningful beside counters from its own pass.
  void add_companions(const packing_problem& limits, std::size_t accumulator, counter_set& pass) const {
    for (const need& metric : needs_) {
      if (!metric.counters.contains(accumulator)) continue;
      counter_set grown = pass;
      grown.insert(metric.counters.begin(), metric.counters.end());
      if (limits.fits(grown)) pass = std::move(grown);
    }
  }

  /// Ratios within one block come first. The others mostly divide by the clock, which all of them want.
  [[nodiscard]] std::vector<counter_set> wishes() const {
    std::vector<counter_set> sets;
    for (const bool one_block : {true, false}) {
      for (const need& metric : needs_) {
        std::set<std::string_view> blocks;
        for (const std::size_t counter : metric.counters) blocks.insert(counters_[counter].info->block);
        if (metric.counters.size() > 1 && (blocks.size() == 1) == one_block) sets.push_back(metric.counters);
      }
    }
    return sets;
  }

  /// A counter comes from the pass of the formula's accumulator, else from the first pass that has it.
  [[nodiscard]] bool is_read_from_one_pass(const counter_set& needed,
                                           const std::vector<counter_set>& passes) const {
    const auto accumulator =
        std::find_if(needed.begin(), needed.end(), [&](std::size_t c) { return is_accumulator(c); });
    const auto pass = std::find_if(passes.begin(), passes.end(), [&](const counter_set& held) {
      if (accumulator != needed.end()) return held.contains(*accumulator);
      return std::any_of(needed.begin(), needed.end(), [&](std::size_t c) { return held.contains(c); });
    });
    return pass == passes.end() || std::includes(pass->begin(), pass->end(), needed.begin(), needed.end());
  }

  [[nodiscard]] std::vector<planned_counter> named(const counter_set& pass) const {
    std::vector<planned_counter> list;
    for (const std::size_t index : pass) {
      const wanted_counter& counter = counters_[index];
      list.push_back({std::string{counter.info->name},
                      counter.total,
                      {counter.channels.begin(), counter.channels.end()}});
    }
    std::sort(list.begin(), list.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
    return list;
  }

  const catalog_model* model_;
  const schema_info* schema_;
  std::vector<wanted_counter> counters_;
  std::map<const counter_info*, std::size_t> indexes_;
  std::set<std::string> derived_;
  std::set<std::string> seen_;
  std::vector<need> needs_;
};

WAVEMETER_INLINE unsigned planned_channels(const schema_info& schema, unsigned asked) {
  unsigned most = 0;
  for (const counter_info& counter : schema.counters) most = std::max<unsigned>(most, counter.instances);
  if (asked > most) {
    throw error{concat(schema.name, " has at most ", most, " L2 channels, not ", asked), error_kind::usage};
  }
  return asked == 0 ? most : asked;
}

/// Asks for each key of the table once, with all the channels that it is shown for.
WAVEMETER_INLINE void want_table(planner& plan, const catalog_model& model, const placed_table& table) {
  if (table.spec->style == table_style::roofline) {
    for (const definition& entry : model.entries) {
      if (entry.key.starts_with("roofline.")) plan.want_key(entry.key, {});
    }
  }
  std::set<unsigned> channels;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const placed_row& row = table.rows[i];
    if (row.channel >= 0) channels.insert(static_cast<unsigned>(row.channel));
    if (i + 1 < table.rows.size() && table.rows[i + 1].spec == row.spec) continue;
    if (!row.spec->cells.empty()) {
      throw error{"passes are planned from metric files, not from AMD's panel files", error_kind::usage};
    }
    for (const std::string& key : row.spec->keys) plan.want_key(key, channels);
    channels.clear();
  }
}

}  // namespace detail

WAVEMETER_INLINE pass_plan plan_passes(const schema_info& schema, const plan_options& options) {
  const detail::catalog_model& model = detail::model_or_builtin(options.metrics);
  detail::planner planner{model, schema};
  const unsigned channels = detail::planned_channels(schema, options.channels);
  for (const detail::placed_table& table : detail::lay_out(model, &schema, options.blocks, channels)) {
    detail::want_table(planner, model, table);
  }
  detail::postfix divisor;
  divisor.push_variable("denom");
  for (const std::string& name : detail::inputs_of(divisor, &model, &schema, options.per).counters) {
    planner.want_counter(name, {});
  }
  return planner.finish();
}

}  // namespace wavemeter
