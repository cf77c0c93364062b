#pragma once

#include <wavemeter/core/add_once.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/table.hpp>
#include <wavemeter/eval/compile/channels.hpp>
#include <wavemeter/eval/compile/compiler.hpp>
#include <wavemeter/eval/compile/variables.hpp>
#include <wavemeter/eval/run/reasons.hpp>
#include <wavemeter/expr/faults.hpp>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace wavemeter::detail {

WAVEMETER_INLINE node_id compiler::compile(const postfix& formula, const formula_scope& scope) {
  const auto level =
      scope.level.empty() ? std::nullopt : context_.columns->find(concat(scope.level, accumulator_suffix));
  // An earlier formula may have ended in an error.
  cautions_.clear();
  return take_cautions(
      translate({&formula, scope,
                 level ? context_.columns->columns()[*level].pass : accumulator_pass(formula), false}));
}

WAVEMETER_INLINE node_id compiler::compile_key(std::string_view key, int channel) {
  return compile_key(key, context_.keys->meaning(key, context_.schema), channel);
}

WAVEMETER_INLINE node_id compiler::compile_key(std::string_view key, const key_meaning& meaning,
                                               int channel) {
  return take_cautions(expand(key, meaning, channel, any_pass));
}

WAVEMETER_INLINE node_id compiler::compile_checked(const postfix& formula, int channel) {
  return take_cautions(translate({&formula, {.channel = channel}, accumulator_pass(formula), true}));
}

WAVEMETER_INLINE node_id compiler::take_cautions(node_id value) {
  last_note_ = nullptr;
  if (cautions_.empty()) return value;
  std::vector<std::string> notes;
  for (const caution* said : std::exchange(cautions_, {})) {
    if (graph_[value].code != op::none) add_once(said->is_warning ? warnings_ : notes, said->text);
  }
  if (!notes.empty()) last_note_ = make_remark(missing_cause::none, join(notes, "; "));
  return value;
}

WAVEMETER_INLINE void compiler::normalize(normalization per) {
  if (std::exchange(context_.per, per) != per) expanded_.clear();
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
    if (const pass_id pass = known_accumulator_pass(*key.formula); pass != any_pass) return pass;
  }
  return any_pass;
}

WAVEMETER_INLINE pass_id compiler::known_accumulator_pass(const postfix& formula) {
  const auto [entry, is_new] = known_passes_.try_emplace(&formula);
  if (is_new) entry->second = accumulator_pass(formula);
  return entry->second;
}

WAVEMETER_INLINE node_id compiler::reference(const frame& in, const instruction& at) {
  const key_meaning key =
      context_.keys != nullptr ? context_.keys->meaning(at.name, context_.schema) : key_meaning{};
  if (!key.known) {
    // A profile's own column may have a dot in its name.
    if (const auto found = find_columns(at.name, at.subscript, in.pass)) return *found;
    if (context_.keys != nullptr && context_.keys->is_figure(at.name))
      return unknown(in, at, figure_fault(at.name));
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
  const formula_use use{meaning.formula, channel, pass};
  auto known = expanded_.find(use);
  if (known == expanded_.end()) {
    caution_list outer = std::exchange(cautions_, {});
    const pass_id own = known_accumulator_pass(*meaning.formula);
    const frame in{meaning.formula, {.channel = channel}, own != any_pass ? own : pass, true};
    node_id value = translate(in);
    if (meaning.has_extras) value = with_extras(value, context_.keys->extras(key, context_.schema), in);
    if (graph_[value].code == op::none) cautions_.clear();
    known = expanded_.try_emplace(use, value, std::exchange(cautions_, std::move(outer))).first;
  }
  for (const caution* said : known->second.second) add_once(cautions_, said);
  return known->second.first;
}

WAVEMETER_INLINE node_id compiler::with_extras(node_id value, const key_extras& extras, const frame& in) {
  for (const auto& [formula, cautions] : extras.stand_ins) {
    if (graph_[value].code != op::none) break;
    cautions_ = cautions;
    const node_id other = translate({formula, in.scope, in.pass, true});
    if (graph_[other].code != op::none) value = other;
  }
  cautions_.insert(cautions_.end(), extras.cautions.begin(), extras.cautions.end());
  return value;
}

WAVEMETER_INLINE node_id compiler::counter(const frame& in, const instruction& at) {
  if (at.name == "channel" && in.scope.channel >= 0) return graph_.constant(in.scope.channel);
  if (at.name == raw_accumulator && !in.scope.level.empty()) {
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

WAVEMETER_INLINE void compiler::check_sum(std::string_view name, std::size_t instances) {
  const counter_info* const counter =
      context_.schema != nullptr ? find_counter(*context_.schema, name) : nullptr;
  if (counter == nullptr) return;
  const channels_of_sum wanted{*counter, *context_.system};
  if (instances >= wanted.count) return;
  cautions_.push_back(&own_cautions_.emplace_back(caution{reasons::partial_sum(counter->name), false}));
  cautions_.push_back(&own_cautions_.emplace_back(
      caution{reasons::partial_sum(counter->name, instances, wanted.count, wanted.is_certain), true}));
}

WAVEMETER_INLINE std::optional<node_id> compiler::find_columns(std::string_view name, int subscript,
                                                               pass_id pass) {
  std::optional<node_id> sum;
  const std::vector<column_id> parts =
      context_.columns->resolve(name, subscript, pass, context_.system->total_l2_chan);
  if (subscript < 0 && !parts.empty() && context_.columns->columns()[parts.front()].name.ends_with(']'))
    check_sum(name, parts.size());
  for (const column_id id : parts) {
    const node_id column = graph_.column(id, context_.columns->columns()[id].name);
    sum = sum ? graph_.apply(op::add, *sum, column) : column;
  }
  return sum;
}

WAVEMETER_INLINE node_id compiler::collected(std::string_view name, int subscript, pass_id pass) {
  if (const auto found = find_columns(name, subscript, pass)) return *found;
  if (name == "Duration")
    return graph_.missing(missing_cause::not_collected, "the profile has no timestamps");
  const bool is_counter = launch_field_name(name).empty();
  return graph_.missing(
      missing_cause::not_collected,
      concat(is_counter ? "counter " : "launch field ", subscripted(name, subscript), " was not collected"),
      is_counter ? lack::counter : lack::launch_field);
}

WAVEMETER_INLINE node_id compiler::variable(const frame& in, const instruction& at) {
  // The built-in variables are fewer and more used, and no field has the name of one.
  const builtin_variable* const defined = find_builtin_variable(at.name, context_.per, in.scope.lenient);
  if (const spec_field* field = defined == nullptr ? find_spec_field(at.name) : nullptr) {
    if (const auto value = context_.system->*field->member) return graph_.constant(*value);
    return graph_.missing(missing_cause::unknown_spec, reasons::unknown_figure(field->name));
  }
  if (constexpr std::string_view measured = "_empirical_peak";
      in.scope.lenient && at.name.ends_with(measured)) {
    const std::string column = at.name.substr(0, at.name.size() - measured.size());
    if (context_.ceilings != nullptr && context_.ceilings->values.contains(column))
      return graph_.constant(context_.ceilings->values.at(column));
    return graph_.missing(missing_cause::unknown_spec, concat("no roofline.csv gives the measured ", column));
  }
  if (defined == nullptr) return unknown(in, at, unknown_variable_fault(at.name));
  const variable_value& value = value_of(*defined);
  return value.figure ? *value.figure
                      : translate({&value.formula, {}, defined->per ? in.pass : any_pass, true});
}

WAVEMETER_INLINE const compiler::variable_value& compiler::value_of(const builtin_variable& defined) {
  const auto [entry, is_new] = variables_.try_emplace(&defined);
  variable_value& value = entry->second;
  if (!is_new) return value;
  value.formula = to_postfix(defined.steps);
  const auto reads_dispatches = [](const instruction& step) {
    return step.code == op::name || is_reduction(step.code) ||
           (step.code == op::variable && find_spec_field(step.name) == nullptr);
  };
  if (std::ranges::any_of(value.formula.code, reads_dispatches)) return value;
  // Worked out aside: its parts would change the order of the nodes, which summaries of format 1 depend on.
  const result figure = system_figure(value.formula, *context_.system);
  value.figure =
      figure ? graph_.constant(*figure) : graph_.missing(figure.cause(), std::string{figure.why()});
  return value;
}

WAVEMETER_INLINE result compiler::folded_value(node_id id) const {
  const node& folded = graph_[id];
  return folded.code == op::none ? result{missing_value, graph_.reason(folded)} : result{folded.number};
}

WAVEMETER_INLINE result system_figure(const postfix& formula, const system_info& system) {
  const column_index no_columns;
  compiler aside{{.columns = &no_columns, .system = &system}};
  return aside.folded_value(aside.compile_checked(formula));
}

WAVEMETER_INLINE result hbm_bandwidth(const system_info& system) {
  postfix formula;
  formula.push_variable("hbmBandwidth");
  return system_figure(formula, system);
}

}  // namespace wavemeter::detail
