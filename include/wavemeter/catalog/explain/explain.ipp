#pragma once

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/explain.hpp>
#include <wavemeter/catalog/explain/subjects.hpp>
#include <wavemeter/catalog/panels/layout.hpp>
#include <wavemeter/eval/compile/inputs.hpp>
#include <wavemeter/eval/compile/program_builder.hpp>
#include <wavemeter/eval/run/engine.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter {
namespace detail {

/// A formula as its file has it, less comments and line breaks.
WAVEMETER_INLINE std::string on_one_line(const postfix& formula) {
  std::vector<std::string> parts;
  for (const std::string_view line : split(formula.text(), '\n')) {
    const std::string_view code = trim(line.substr(0, line.find('#')));
    if (!code.empty()) parts.emplace_back(code);
  }
  return join(parts, " ");
}

/// A formula that is just `X`, `X[3]`, `X[channel]` or `X[all]`.
WAVEMETER_INLINE postfix formula_naming(std::string_view written) {
  const std::size_t bracket = written.find('[');
  int subscript = no_subscript;
  if (bracket != std::string_view::npos) {
    const std::string_view inside = written.substr(bracket + 1, written.size() - bracket - 2);
    const auto number = parse_count(inside);
    subscript = inside == "all" ? all_channels : each_channel;
    if (number) subscript = static_cast<int>(*number);
  }
  postfix formula;
  formula.push_name(written.substr(0, bracket), subscript);
  return formula;
}

WAVEMETER_INLINE postfix formula_of_variable(std::string_view name) {
  postfix formula;
  formula.push_variable(name);
  return formula;
}

/// Builds explanations. With a profile, it compiles all their terms into one program.
class explainer {
 public:
  explainer(const schema_info* schema, const explain_options& options)
      : model_{&model_or_builtin(options.metrics)}, schema_{schema}, options_{&options} {}

  std::vector<explanation> without_values(std::span<const subject> subjects) {
    std::vector<explanation> list;
    list.reserve(subjects.size());
    for (const subject& about : subjects) list.push_back(explanation_of(about));
    return list;
  }

  std::vector<explanation> with_values(std::span<const subject> subjects, const selection& dispatches) {
    const table& data = table_of(dispatches.profile());
    program_builder names{names_in(data, *model_, *options_)};
    compiler_ = &names;
    std::vector<explanation> list = without_values(subjects);
    compiler_ = nullptr;

    const outcome found = run_program(std::move(names).finish(), data, rows_of(dispatches), options_->run);
    auto value = found.values.begin();
    // In the order in which explanation_of made the terms.
    for (explanation& one : list) {
      one.metric.value = *value++;
      if (one.peak) one.peak->value = *value++;
      for (auto* terms : {&one.steps, &one.counters, &one.fields}) {
        for (explained_term& term : *terms) term.value = *value++;
      }
    }
    return list;
  }

 private:
  explained_term term(std::string name, const postfix* shown, const postfix& evaluated,
                      const formula_scope& scope) {
    if (compiler_ != nullptr) compiler_->add_formula(evaluated, scope);
    if (scope.channel != no_subscript) name = replace_all(name, "[channel]", subscripted("", scope.channel));
    return {std::move(name), shown != nullptr ? on_one_line(*shown) : std::string{}};
  }

  explained_term key_term(const std::string& key, const formula_scope& scope) {
    const key_meaning meaning = model_->meaning(key, schema_);
    const std::string name = meaning.per_channel ? key + "[channel]" : key;
    // A step may be another channel's metric, in a formula that has no channel of its own.
    formula_scope own = scope;
    if (meaning.per_channel && compiler_ != nullptr && own.channel == no_subscript) own.channel = 0;
    return term(name, meaning.formula, formula_naming(name), own);
  }

  explanation explanation_of(const subject& about) {
    explanation result{.unit = shown_unit(about.unit, options_->per), .description = about.description};
    if (schema_ != nullptr) result.archs.emplace_back(schema_->name);
    result.rows = about.rows;

    formula_scope scope{about.channel, about.level, about.key.empty()};
    if (compiler_ != nullptr && about.per_channel && scope.channel == no_subscript) scope.channel = 0;
    result.metric = about.key.empty() ? term(about.name, about.formula, *about.formula, scope)
                                      : key_term(about.key, scope);
    if (about.peak != nullptr) result.peak = term("peak", about.peak, *about.peak, scope);

    const formula_inputs inputs = inputs_of_both(about);
    const std::string level = about.formula != nullptr ? accumulated_level(*about.formula) : std::string{};
    if (!level.empty()) scope.level = level;
    add_inputs(result, inputs, scope);
    return result;
  }

  void add_inputs(explanation& result, const formula_inputs& inputs, const formula_scope& scope) {
    for (const std::string& key : inputs.keys) result.steps.push_back(key_term(key, scope));
    for (const std::string& name : inputs.counters) {
      formula_scope own = scope;
      if (compiler_ != nullptr && own.channel == no_subscript) own.channel = 0;
      result.counters.push_back(term(name, nullptr, formula_naming(name), own));
    }
    for (const std::string& name : inputs.launch_fields) {
      result.fields.push_back(term(name, nullptr, formula_naming(name), scope));
    }
    for (const std::string& name : inputs.spec_fields) {
      result.fields.push_back(term('$' + name, nullptr, formula_of_variable(name), scope));
    }
  }

  [[nodiscard]] formula_inputs inputs_of_both(const subject& about) const {
    postfix both;
    for (const postfix* part : {about.formula, about.peak}) {
      if (part == nullptr) continue;
      const bool is_second = !both.code.empty();
      both.code.insert(both.code.end(), part->code.begin(), part->code.end());
      if (is_second) both.push(op::add);
    }
    return inputs_of(both, model_, schema_, options_->per);
  }

  /// The level counter whose pass the formula takes its counters from, so that the values shown are those
  /// used.
  [[nodiscard]] std::string accumulated_level(const postfix& formula) const {
    std::vector<const postfix*> pending{&formula};
    for (std::size_t next = 0; next < pending.size(); ++next) {
      for (const instruction& step : pending[next]->code) {
        if (step.code != op::name) continue;
        if (step.name.ends_with(accumulator_suffix)) {
          return step.name.substr(0, step.name.size() - accumulator_suffix.size());
        }
        const key_meaning meaning = step.is_key() ? model_->meaning(step.name, schema_) : key_meaning{};
        const bool is_new = std::find(pending.begin(), pending.end(), meaning.formula) == pending.end();
        if (meaning.formula != nullptr && !meaning.is_metric && is_new) pending.push_back(meaning.formula);
      }
    }
    return {};
  }

  const catalog_model* model_;
  const schema_info* schema_;
  const explain_options* options_;
  program_builder* compiler_ = nullptr;
};

WAVEMETER_INLINE bool same_definition(const explanation& a, const explanation& b) {
  const auto same = [](const explained_term& x, const explained_term& y) {
    return x.name == y.name && x.formula == y.formula;
  };
  return same(a.metric, b.metric) &&
         same(a.peak.value_or(explained_term{}), b.peak.value_or(explained_term{})) &&
         std::equal(a.steps.begin(), a.steps.end(), b.steps.begin(), b.steps.end(), same);
}

WAVEMETER_INLINE std::vector<explanation> definitions_of(const schema_info* schema,
                                                         const explain_options& options, bool with_blocks,
                                                         std::span<const std::string> keys) {
  const catalog_model& model = model_or_builtin(options.metrics);
  std::vector<subject> subjects;
  if (with_blocks) subjects = subjects_of(model, schema, options.blocks, max_channels);
  for (const std::string& key : keys) {
    if (model.find(key) != nullptr && std::ranges::count(subjects, key, &subject::key) == 0)
      subjects.push_back(subject_of_key(model, schema, key));
  }
  std::vector<explanation> list = explainer{schema, options}.without_values(subjects);
  for (const std::string& key : keys) {
    const definition* figure = model.find_figure(key);
    const postfix* formula =
        figure != nullptr ? clause_for(figure->formulas, model.arch_of(schema)) : nullptr;
    if (formula == nullptr) continue;
    std::string text = on_one_line(*formula);
    for (const stand_in& other : figure->stand_ins) text += concat(" instead ", on_one_line(other.formula));
    list.push_back(
        {.metric = {key, std::move(text)}, .unit = figure->unit, .description = figure->description});
  }
  return list;
}

}  // namespace detail

WAVEMETER_INLINE std::vector<explanation> explain(const schema_info& schema, const explain_options& options) {
  const detail::catalog_model& model = detail::model_or_builtin(options.metrics);
  return detail::explainer{&schema, options}.without_values(
      detail::subjects_of(model, &schema, options.blocks, detail::max_channels));
}

WAVEMETER_INLINE std::vector<explanation> explain(const selection& dispatches,
                                                  const explain_options& options) {
  const detail::catalog_model& model = detail::model_or_builtin(options.metrics);
  const any_profile& profile = dispatches.profile();
  return detail::explainer{profile.schema(), options}.with_values(
      detail::subjects_of(model, profile.schema(), options.blocks, detail::max_channels), dispatches);
}

WAVEMETER_INLINE std::vector<explanation> explain(const explain_options& options) {
  const detail::catalog_model& model = detail::model_or_builtin(options.metrics);
  std::vector<explanation> list;
  for (const std::string& block : options.blocks) {
    const auto first = static_cast<std::ptrdiff_t>(list.size());
    for (const schema_info* schema : model.schemas) {
      const std::array about{detail::subject_of_key(model, schema, block)};
      explanation one = std::move(detail::explainer{schema, options}.without_values(about).front());
      const auto same = std::find_if(list.begin() + first, list.end(), [&](const explanation& other) {
        return detail::same_definition(one, other);
      });
      if (same == list.end()) {
        list.push_back(std::move(one));
      } else {
        same->archs.emplace_back(schema->name);
      }
    }
  }
  return list;
}

}  // namespace wavemeter
