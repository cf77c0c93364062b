#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/compiler.hpp>
#include <wavemeter/expr/faults.hpp>

#include <array>
#include <vector>

namespace wavemeter::detail {

WAVEMETER_INLINE node_id compiler::compile(const postfix& formula, const formula_scope& scope) {
  const auto level =
      scope.level.empty() ? std::nullopt : context_.columns->find(concat(scope.level, accumulator_suffix));
  return translate(
      {&formula, scope, level ? context_.columns->columns()[*level].pass : accumulator_pass(formula), false});
}

WAVEMETER_INLINE node_id compiler::compile_key(std::string_view key, int channel) {
  return expand(key, context_.keys->meaning(key, context_.schema), channel, any_pass);
}

WAVEMETER_INLINE node_id compiler::compile_checked(const postfix& formula, int channel) {
  return translate({&formula, {.channel = channel}, accumulator_pass(formula), true});
}

WAVEMETER_INLINE node_id compiler::average(node_id value) {
  if (!graph_[value].per_dispatch) return value;
  return graph_.reduce(context_.average == averaging::pooled ? op::pooled : op::avg, value);
}

WAVEMETER_INLINE node_id compiler::translate(const frame& in) {
  std::vector<node_id> stack;
  stack.reserve(in.formula->code.size());
  for (const instruction& at : in.formula->code) {
    std::array<node_id, 3> operands{};
    for (unsigned i = operand_count(at.code); i-- > 0; stack.pop_back()) operands.at(i) = stack.back();
    const auto [a, b, c] = operands;
    switch (at.code) {
      case op::number: stack.push_back(graph_.constant(at.number)); break;
      case op::none:
        stack.push_back(graph_.missing(missing_cause::no_value, "the formula gives None"));
        break;
      case op::name: stack.push_back(at.is_key() ? reference(in, at) : counter(in, at)); break;
      case op::variable: stack.push_back(variable(in, at)); break;
      case op::text:
      case op::concat: throw in.formula->error_at(at, "this is text, where a number is needed");
      default:
        stack.push_back(is_reduction(at.code) ? translate_reduction(in, at, a, b)
                                              : graph_.apply(at.code, a, b, c));
    }
  }
  return stack.back();
}

WAVEMETER_INLINE node_id compiler::translate_reduction(const frame& in, const instruction& at, node_id series,
                                                       node_id fraction) {
  if (at.code != op::quantile) return graph_.reduce(at.code, series);
  const node wanted = graph_[fraction];
  if (wanted.code != op::number || wanted.number < 0 || wanted.number > 1) {
    throw in.formula->error_at(at, std::string{quantile_rule});
  }
  return graph_.reduce(op::quantile, series, wanted.number);
}

WAVEMETER_INLINE pass_id compiler::accumulator_pass(const postfix& formula) {
  for (const instruction& at : formula.code) {
    if (at.code != op::name) continue;
    if (at.name.ends_with(accumulator_suffix)) {
      if (const auto column = context_.columns->find(at.name))
        return context_.columns->columns()[*column].pass;
    }
    if (!at.is_key() || context_.keys == nullptr) continue;
    const key_meaning key = context_.keys->meaning(at.name, context_.schema);
    if (key.is_metric || key.formula == nullptr) continue;
    const auto [entry, is_new] = let_passes_.try_emplace(key.formula);
    if (is_new) entry->second = accumulator_pass(*key.formula);
    if (entry->second != any_pass) return entry->second;
  }
  return any_pass;
}

WAVEMETER_INLINE node_id compiler::reference(const frame& in, const instruction& at) {
  const key_meaning key =
      context_.keys != nullptr ? context_.keys->meaning(at.name, context_.schema) : key_meaning{};
  if (!key.known) {
    // A profile's own column may have a dot in its name.
    if (const auto found = find_columns(at.name, at.subscript, in.pass)) return *found;
    nearest_name nearest{at.name};
    if (context_.keys != nullptr) context_.keys->offer_keys(nearest);
    return unknown(in, at, concat("unknown metric ", at.name, nearest.suggestion()));
  }
  const int channel = at.subscript >= 0 ? at.subscript : in.scope.channel;
  if (key.per_channel && (channel < 0 || at.subscript == all_channels)) {
    throw in.formula->error_at(at, concat(at.name, " has a value for each channel: write ", at.name, "[0]"));
  }
  if (!key.per_channel && at.subscript != no_subscript)
    throw in.formula->error_at(at, concat(at.name, " has no channels"));
  return expand(at.name, key, channel, in.pass);
}

WAVEMETER_INLINE node_id compiler::expand(std::string_view key, const key_meaning& meaning, int channel,
                                          pass_id pass) {
  if (meaning.formula == nullptr) {
    const std::string why = context_.schema != nullptr ? concat("not on ", context_.schema->name)
                                                       : concat(key, " needs a known arch");
    return graph_.missing(missing_cause::not_on_arch, why);
  }
  if (!meaning.per_channel) channel = no_subscript;
  if (meaning.is_metric) pass = any_pass;
  const std::tuple use{meaning.formula, channel, pass};
  if (const auto known = expanded_.find(use); known != expanded_.end()) return known->second;
  const pass_id own = accumulator_pass(*meaning.formula);
  const node_id value =
      translate({meaning.formula, {.channel = channel}, own != any_pass ? own : pass, true});
  return expanded_[use] = value;
}

WAVEMETER_INLINE node_id compiler::counter(const frame& in, const instruction& at) {
  if (at.name == "channel" && in.scope.channel >= 0) return graph_.constant(in.scope.channel);
  if (at.name == "SQ_ACCUM_PREV_HIRES" && !in.scope.level.empty()) {
    return collected(concat(in.scope.level, accumulator_suffix), no_subscript, in.pass);
  }
  if (at.subscript == each_channel && in.scope.channel < 0) {
    throw in.formula->error_at(at, "[channel] means something only in a per-channel metric; give a number");
  }
  const int subscript = at.subscript == each_channel ? in.scope.channel : at.subscript;
  // A dispatch has one duration, but a `coll_level` row reads everything from that pass's file.
  const pass_id pass = at.name == "Duration" && in.scope.level.empty() ? any_pass : in.pass;
  if (in.checked) return collected(at.name, subscript, pass);
  const auto found = find_columns(at.name, subscript, pass);
  return found ? *found : absent_counter(in, at, subscript);
}

WAVEMETER_INLINE node_id compiler::absent_counter(const frame& in, const instruction& at, int subscript) {
  const schema_info* const schema = context_.schema;
  const counter_info* const listed = schema != nullptr ? find_counter(*schema, at.name) : nullptr;
  if (listed != nullptr && subscript >= listed->instances && !in.scope.lenient) {
    throw in.formula->error_at(at, subscript_fault(*listed, schema->name));
  }
  const bool known_elsewhere =
      listed == nullptr && context_.keys != nullptr && context_.keys->knows_counter(at.name);
  if (listed != nullptr || !launch_field_name(at.name).empty() || (known_elsewhere && schema == nullptr) ||
      context_.columns->mentions(at.name)) {
    return collected(at.name, subscript, in.pass);
  }
  if (known_elsewhere && in.scope.lenient) {
    return graph_.missing(missing_cause::not_on_arch,
                          concat("counter ", at.name, " is not on ", schema->name));
  }
  if (known_elsewhere)
    return unknown(in, at,
                   concat("counter ", at.name, " is neither on ", schema->name, " nor in the profile"));

  nearest_name nearest{at.name};
  if (schema != nullptr) offer_counters(*schema, at.name, nearest);
  for (const column_info& column : context_.columns->columns()) {
    nearest.consider(std::string_view{column.name}.substr(0, column.name.find('[')));
  }
  if (context_.keys != nullptr) context_.keys->offer_keys(nearest);
  const bool lacks_dollar = is_variable(at.name);
  return unknown(in, at,
                 concat("unknown name ", at.name,
                        lacks_dollar ? concat("; did you mean $", at.name, '?') : nearest.suggestion()));
}

WAVEMETER_INLINE node_id compiler::unknown(const frame& in, const instruction& at, const std::string& cause) {
  if (!in.scope.lenient) throw in.formula->error_at(at, cause);
  unknown_names_.insert(at.code == op::variable ? concat('$', at.name) : at.name);
  return graph_.missing(missing_cause::bad_formula, cause);
}

WAVEMETER_INLINE std::optional<node_id> compiler::find_columns(std::string_view name, int subscript,
                                                               pass_id pass) {
  std::optional<node_id> sum;
  for (const column_id id :
       context_.columns->resolve(name, subscript, pass, context_.system->total_l2_chan)) {
    const node_id column = graph_.column(id, context_.columns->columns()[id].name);
    sum = sum ? graph_.apply(op::add, *sum, column) : column;
  }
  return sum;
}

WAVEMETER_INLINE node_id compiler::collected(std::string_view name, int subscript, pass_id pass) {
  if (const auto found = find_columns(name, subscript, pass)) return *found;
  if (name == "Duration")
    return graph_.missing(missing_cause::not_collected, "the profile has no timestamps");
  const std::string_view kind = launch_field_name(name).empty() ? "counter " : "launch field ";
  return graph_.missing(missing_cause::not_collected,
                        concat(kind, subscripted(name, subscript), " was not collected"));
}

WAVEMETER_INLINE node_id compiler::variable(const frame& in, const instruction& at) {
  constexpr std::string_view per_xcd_suffix = "_PER_XCD";
  const std::string_view name = at.name;
  if (!is_variable(name)) return unknown(in, at, unknown_variable_fault(name));
  if (name == "denom") return denominator(in.pass, in.scope.lenient);
  if (name == "numActiveCUs") return amd_active_cus();
  if (name == "hbmBandwidth") {
    const auto bandwidth = hbm_bandwidth(*context_.system);
    return bandwidth ? graph_.constant(*bandwidth) : spec(context_.system->max_mclk ? "hbm_bw" : "max_mclk");
  }
  if (name == "kernelBusyCycles") {
    const node_id microseconds =
        graph_.apply(op::divide, collected("Duration", no_subscript, any_pass), graph_.constant(1000));
    const node_id cycles = graph_.reduce(op::avg, graph_.apply(op::multiply, microseconds, spec("max_sclk")));
    return graph_.apply(op::round, cycles, graph_.constant(0));
  }
  // AMD takes these from the main table, whatever the row's pass.
  if (name.ends_with(per_xcd_suffix))
    return per_xcd(name.substr(0, name.size() - per_xcd_suffix.size()), any_pass);
  return spec(name);
}

WAVEMETER_INLINE node_id compiler::spec(std::string_view name) {
  const spec_field& field = *find_spec_field(name);
  if (const auto value = context_.system->*field.member) return graph_.constant(*value);
  return graph_.missing(missing_cause::unknown_spec, concat("spec field ", field.name, " is unknown"));
}

WAVEMETER_INLINE node_id compiler::per_xcd(std::string_view name, pass_id pass) {
  const node_id total = collected(name, no_subscript, pass);
  return graph_.apply(op::divide, total, spec("num_xcd"));
}

WAVEMETER_INLINE node_id compiler::denominator(pass_id pass, bool lenient) {
  switch (context_.per) {
    case normalization::per_wave: return collected("SQ_WAVES", no_subscript, pass);
    case normalization::per_cycle: return per_xcd("GRBM_GUI_ACTIVE", lenient ? any_pass : pass);
    case normalization::per_second:
      return graph_.apply(op::divide, collected("Duration", no_subscript, any_pass), graph_.constant(1e9));
    default: return graph_.constant(1);
  }
}

// Kept as AMD computes it, for the panel files that use it. The catalogue does not: see docs/differences.md.
WAVEMETER_INLINE node_id compiler::amd_active_cus() {
  graph& g = graph_;
  const node_id simd_cycles =
      g.apply(op::multiply, g.constant(4), collected("SQ_BUSY_CU_CYCLES", no_subscript, any_pass));
  const node_id mean =
      g.reduce(op::avg, g.apply(op::divide, simd_cycles, per_xcd("GRBM_GUI_ACTIVE", any_pass)));
  const node_id busy = g.apply(op::round, mean, g.constant(0));
  const node_id slots = spec("max_waves_per_cu");
  const node_id whole = g.apply(op::multiply, g.apply(op::divide, busy, slots), g.constant(8));
  const node_id rest = g.apply(op::smaller, g.apply(op::modulo, busy, slots), g.constant(8));
  const node_id active = g.apply(op::add, whole, rest);
  return g.apply(op::to_int, g.apply(op::smaller, active, spec("cu_per_gpu")));
}

}  // namespace wavemeter::detail
