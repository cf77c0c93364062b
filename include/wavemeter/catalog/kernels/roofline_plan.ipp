#pragma once

#include <wavemeter/arch/generated/rooflines.hpp>
#include <wavemeter/catalog/kernels/roofline_plan.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/summary/withheld.hpp>

#include <algorithm>

namespace wavemeter::detail {

WAVEMETER_INLINE node_id theoretical_ceiling(compiler& code, const catalog_model& model,
                                             std::string_view key) {
  const definition* entry = model.find(key);
  if (entry != nullptr && !entry->is_metric) return code.compile_key(key);
  const postfix* peak =
      entry != nullptr ? clause_for(entry->peaks, model.arch_of(code.context().schema)) : nullptr;
  return peak != nullptr ? code.compile(*peak)
                         : code.nodes().missing(missing_cause::not_on_arch, "not on this arch");
}

WAVEMETER_INLINE void set_bound(roofline_kernel& kernel, const ceiling& nearest, double load,
                                std::string_view suspect) {
  kernel.bound = nearest.name;
  kernel.percent_of_roof = result{100 * load};
  if (load <= 1) return;
  const std::string_view about_ceiling = nearest.measured
                                             ? "a measured ceiling is what one benchmark reached, not a limit"
                                             : "the clock may have run faster than the stated one";
  kernel.percent_of_roof =
      with_note(kernel.percent_of_roof,
                make_remark(missing_cause::none,
                            concat("above the roof: ", about_ceiling, ", ", suspect,
                                   ", and a cache may have served traffic that counts as memory's")));
}

WAVEMETER_INLINE roofline_plan::roofline_plan(const per_kernel_outputs& outputs, const catalog_model& model,
                                              std::span<const std::string> data_types) {
  program_builder& code = outputs.code;
  const roofline_facts& facts = for_family_of(code.context().schema, rooflines);
  const node_id duration = code.compile_key(facts.duration);
  const auto ratio = [&](node_id above, node_id below, const shared_remark& note) {
    return code.add(code.nodes().apply(op::divide, above, below), note);
  };
  const auto probe_for = [&](const roofline_resource& resource) {
    const node_id work = code.compile_key(resource.work);
    return probe{.limit = {.name = std::string{resource.name}},
                 .measured_as = std::string{resource.measured},
                 .rate = ratio(work, duration, code.last_note()),
                 .peak = code.add(theoretical_ceiling(code, model, resource.theoretical))};
  };
  for (const memory_level& level : facts.levels)
    levels_.emplace_back(probe_for(level.resource)).limit.mark = level.mark;
  std::uint64_t all_integers = 0;
  for (const arithmetic_pipeline& pipeline : facts.pipelines) {
    if (pipeline.is_integer) all_integers |= std::uint64_t{1} << pipelines_.size();
    probe& added = pipelines_.emplace_back(probe_for(pipeline.resource));
    added.unit = pipeline.unit;
    added.is_integer = pipeline.is_integer;
    added.types = pipeline.types;
  }

  const auto count_with = [&](std::uint64_t integers) {
    node_id operations = code.compile_key(facts.flops);
    const shared_remark note = code.last_note();
    for (std::size_t i = 0; i < pipelines_.size(); ++i) {
      if ((integers >> i & 1U) != 0)
        operations =
            code.nodes().apply(op::add, operations, code.compile_key(facts.pipelines[i].resource.work));
    }
    counting& added = countings_.emplace_back(counting{integers, ratio(operations, duration, note)});
    for (const memory_level& level : facts.levels) {
      const node_id bytes = code.compile_key(level.resource.work);
      added.intensities.push_back(ratio(operations, bytes, code.last_note()));
    }
  };
  const std::uint64_t named = list_pipelines(data_types);
  count_with(outputs.in_summary ? 0 : named);
  // A summary is asked for its types only later, so it has every subset of the integer pipelines.
  for (std::uint64_t some = all_integers; outputs.in_summary && some != 0; some = (some - 1) & all_integers)
    count_with(some);
}

WAVEMETER_INLINE roofline_plan::roofline_plan(word_reader& in, std::size_t outputs) {
  const auto read_place = [&] { return in.index_below(outputs); };
  const auto read_probe = [&] {
    // Apart, as g++ 12 destroys a member in nested braces twice when a later one throws.
    ceiling limit{.name = in.text(), .mark = in.text()};
    return probe{std::move(limit), in.text(),      read_place(), read_place(),
                 in.text(),        in.word() != 0, in.text()};
  };
  levels_ = in.list(read_probe);
  pipelines_ = in.list(read_probe);
  countings_ = in.list([&] { return counting{in.word(), read_place(), in.list(read_place)}; });
  word_reader::require(!levels_.empty() && !pipelines_.empty() && pipelines_.size() <= most_pipelines);
  for (const counting& counted : countings_)
    word_reader::require(counted.intensities.size() == levels_.size());
}

WAVEMETER_INLINE void roofline_plan::write(word_writer& out) const {
  const auto write_probe = [&](const probe& each) {
    for (const std::string* text : {&each.limit.name, &each.limit.mark, &each.measured_as}) out.text(*text);
    out.word(each.rate);
    out.word(each.peak);
    out.text(each.unit);
    out.choice(each.is_integer);
    out.text(each.types);
  };
  out.list(levels_, write_probe);
  out.list(pipelines_, write_probe);
  out.list(countings_, [&](const counting& counted) {
    out.word(counted.integers);
    out.word(counted.performance);
    out.list(counted.intensities, [&](std::size_t place) { out.word(place); });
  });
}

WAVEMETER_INLINE std::uint64_t roofline_plan::list_pipelines(std::span<const std::string> data_types) {
  for (const std::string& type : data_types) {
    if (std::ranges::count(roofline_type_names, type) == 0)
      throw error{concat("the roofline has no data type ", type), error_kind::usage};
  }
  lists_used_types_ = data_types.empty();
  std::uint64_t integers = 0;
  for (std::size_t i = 0; i < pipelines_.size(); ++i) {
    probe& pipeline = pipelines_[i];
    pipeline.listed = std::ranges::find_first_of(data_types, split(pipeline.types, ' ')) != data_types.end();
    if (pipeline.listed && pipeline.is_integer) integers |= std::uint64_t{1} << i;
  }
  return integers;
}

WAVEMETER_INLINE void roofline_plan::probe::set_limit(std::span<const result> values,
                                                      const measured_ceilings* measured) {
  limit.rate = values[peak];
  if (measured == nullptr) return;
  // The benchmark writes 0 for what it did not run.
  const auto found = measured->values.find(measured_as);
  limit.measured = found != measured->values.end() && found->second > 0;
  if (limit.measured) limit.rate = result{found->second};
}

WAVEMETER_INLINE result roofline_plan::probe::load(std::span<const result> values) const {
  const result& reached = values[rate];
  if (!reached || *reached == 0) return reached;
  return limit.rate ? result{*reached / *limit.rate} : limit.rate;
}

/// A unit works on one precision at a time, so their loads add up. The heaviest names the ceiling. Integer
/// work stands apart, since the points do not count it.
WAVEMETER_INLINE std::pair<double, std::string_view> roofline_plan::unit_load(const probe& of,
                                                                              std::span<const result> values,
                                                                              double performance) {
  constexpr double least_listed_share = 0.05;
  std::pair<double, std::string_view> unit{0, {}};
  double heaviest = 0;
  for (probe& pipeline : pipelines_) {
    if (pipeline.unit != of.unit || pipeline.is_integer != of.is_integer) continue;
    const double load = pipeline.load(values).value_or(0);
    if (load <= 0) continue;
    unit.first += load;
    if (load > heaviest) unit.second = pipeline.limit.name;
    heaviest = std::max(heaviest, load);
    if (lists_used_types_ && !of.is_integer && *values[pipeline.rate] >= least_listed_share * performance)
      pipeline.listed = true;
  }
  return unit;
}

WAVEMETER_INLINE roofline_kernel roofline_plan::place(const ranked_kernel& kernel, const counting& counted,
                                                      const roofline_verdict& verdict) {
  const std::span<const result> values = kernel.values;
  roofline_kernel placed{.id = kernel.id,
                         .name = kernel.name,
                         .performance = values[counted.performance],
                         .verdict = verdict.kind};
  for (std::size_t i = 0; i < levels_.size(); ++i)
    placed.points.push_back({values[counted.intensities[i]], values[levels_[i].rate]});
  // Without both the arithmetic and the traffic to memory, either could be the bound.
  for (const result& needed :
       {placed.performance, levels_.front().load(values), pipelines_.front().limit.rate}) {
    placed.percent_of_roof = needed;
    if (!needed) return placed;
  }
  const auto lacks_rate = [&](const probe& each) { return is_withheld(values[each.rate]); };
  if (std::ranges::any_of(levels_, lacks_rate) || std::ranges::any_of(pipelines_, lacks_rate)) {
    placed.percent_of_roof = withheld_value();
    return placed;
  }
  // Bytes and operations miss what else keeps a level or a unit busy, such as bank conflicts.
  const auto may_bound = [&](std::string_view roof) { return verdict.roof.empty() || verdict.roof == roof; };
  std::pair<double, std::string_view> nearest{0, {}};
  for (const probe& pipeline : pipelines_) {
    const auto unit = unit_load(pipeline, values, *placed.performance);
    if (may_bound(pipeline.unit)) nearest = std::max(nearest, unit);
  }
  for (const probe& level : levels_) {
    const double load = level.load(values).value_or(0);
    if (load <= nearest.first || !may_bound(level.limit.name)) continue;
    nearest = {load, level.limit.name};
    placed.memory_bound = true;
  }
  placed.percent_of_roof = result{0.0};
  for (const probe& each : placed.memory_bound ? levels_ : pipelines_) {
    if (each.limit.name == nearest.second)
      set_bound(placed, each.limit, nearest.first, "counts and times come from different runs");
  }
  return placed;
}

WAVEMETER_INLINE void roofline_plan::set_limits(std::span<const result> values,
                                                const measured_ceilings* measured) {
  for (probe& pipeline : pipelines_) pipeline.set_limit(values, measured);
  for (probe& level : levels_) level.set_limit(values, measured);
}

WAVEMETER_INLINE result roofline_plan::percent_used(std::string_view roof,
                                                    std::span<const result> values) const {
  result total;
  const auto add = [&](const probe& each) {
    const result load = each.load(values);
    if (is_withheld(total)) return;
    if (load) total = result{total.value_or(0) + 100 * *load};
    if (!load && (!total || is_withheld(load))) total = load;
  };
  for (const probe& level : levels_) {
    if (level.limit.name == roof) add(level);
  }
  for (const probe& pipeline : pipelines_) {
    if (pipeline.unit == roof) add(pipeline);
  }
  return total;
}

WAVEMETER_INLINE roofline_model
roofline_plan::place(std::span<const ranked_kernel> kernels, std::span<const std::string> data_types,
                     const std::function<roofline_verdict(const ranked_kernel&)>& verdict_of) && {
  const auto counted = std::ranges::find(countings_, list_pipelines(data_types), &counting::integers);
  word_reader::require(counted != countings_.end());
  roofline_model out{.operation = counted->integers != 0 || pipelines_.front().types.empty() ? "OP" : "FLOP"};
  if (kernels.empty()) return out;
  for (const probe& level : levels_) out.memory.push_back(level.limit);
  for (const ranked_kernel& kernel : kernels)
    out.kernels.push_back(place(kernel, *counted, verdict_of(kernel)));
  // Kernels without arithmetic still get a flat roof: the first pipeline's.
  if (std::ranges::none_of(pipelines_, &probe::listed)) pipelines_.front().listed = true;
  for (const probe& pipeline : pipelines_) {
    if (pipeline.listed && pipeline.limit.rate) out.compute.push_back(pipeline.limit);
  }
  return out;
}

WAVEMETER_INLINE void fill_roofline_table(report_table& table, const roofline_model& model) {
  const std::string rate = concat('G', model.operation, "/s");
  table.columns = {{.title = "Performance", .unit = rate, .short_title = rate}};
  // With more levels, their bandwidths would make the table too wide.
  const bool shows_bandwidth = model.memory.size() == 1;
  if (shows_bandwidth) table.columns.push_back({.title = "Bandwidth", .unit = "GB/s", .short_title = "GB/s"});
  for (const ceiling& level : model.memory) {
    table.columns.push_back({.title = level.name + " Intensity",
                             .unit = model.operation + "/byte",
                             .short_title = concat(level.name, ' ', model.operation, "/B")});
  }
  table.columns.push_back({.title = "Pct of Roof", .unit = "%", .short_title = "Pct of Roof"});
  table.columns.push_back({.title = "Bound"});
  table.grouped = false;
  table.rows.clear();
  table.values.clear();
  for (const roofline_kernel& kernel : model.kernels) {
    report_row row{.id = concat(table.id, '.', kernel.id.value), .name = kernel.name};
    row.text.resize(table.columns.size());
    row.text.back() = kernel.bound;
    table.rows.push_back(std::move(row));
    table.values.push_back(kernel.performance);
    std::vector<roofline_point> points = kernel.points;
    points.resize(model.memory.size());
    if (shows_bandwidth) table.values.push_back(points.front().bandwidth);
    for (const roofline_point& point : points) table.values.push_back(point.intensity);
    table.values.push_back(kernel.percent_of_roof);
    table.values.push_back(kernel.percent_of_roof ? result{} : kernel.percent_of_roof);
  }
}

WAVEMETER_INLINE void add_verdict_column(report_table& table, const roofline_model& model) {
  const std::size_t width = table.columns.size();
  table.columns.back().short_title = "Roof";
  table.columns.push_back({.title = "Verdict", .role = column_kind::aside});
  std::vector<result> values;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const auto cells = std::span{table.values}.subspan(row * width, width);
    values.insert(values.end(), cells.begin(), cells.end());
    // A kernel that is not on the roofline has no cell with a value.
    values.push_back(cells.back());
    const roofline_kernel& kernel = model.kernels[row];
    table.rows[row].text.emplace_back(kernel.percent_of_roof ? name_of_kind(kernel.verdict) : "");
  }
  table.values = std::move(values);
}

}  // namespace wavemeter::detail
