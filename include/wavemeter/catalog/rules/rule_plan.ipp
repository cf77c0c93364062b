#pragma once

// Making a `rule_plan`, from a catalogue or from a summary's bytes.

#include <wavemeter/catalog/rules/figure_compiler.hpp>
#include <wavemeter/catalog/rules/rule_plan.hpp>

#include <algorithm>
#include <string_view>
#include <utility>

namespace wavemeter::detail {

inline const definition& definition_shown(const catalog_model& model, std::string_view key) {
  return key.front() == figure_mark ? *model.find_figure(key.substr(1)) : *model.find(key);
}

WAVEMETER_INLINE rule_plan::rule_plan(const per_kernel_outputs& outputs, const catalog_model& model,
                                      rule_scope scope)
    : gives_advice_{scope.advice} {
  if (const schema_info* schema = outputs.code.context().schema) arch_ = schema->name;
  figure_compiler code{outputs, model, formulas_};
  const arch_set arch = model.arch_of(outputs.code.context().schema);
  const auto add_conditions = [&](bool of_bounds) {
    for (const rule_spec& spec : model.rules) {
      if (is_bound_key(spec.key) != of_bounds || (spec.archs & arch) == 0) continue;
      const finding blank{.rule = spec.key, .title = spec.title, .kind = spec.kind};
      rules_.push_back({blank, of_bounds, spec.roof, code.compile(spec.condition)});
    }
  };
  add_conditions(true);
  verdict_steps_ = formulas_.steps.size();
  if (scope.advice) {
    add_conditions(false);
    add_advice(code, model, arch);
  }
  for (const cause_spec& spec : std::span{model.causes}.first(scope.causes ? model.causes.size() : 0)) {
    const definition& meant = definition_shown(model, spec.key);
    causes_.push_back({{meant.key, replace_all(meant.unit, " per $denom", ""), model.direction_of(meant.key)},
                       code.compile(formula_of_key(spec.key)),
                       code.compile(spec.weight)});
  }
}

WAVEMETER_INLINE std::size_t rule_plan::show(figure_compiler& code, const catalog_model& model,
                                             const std::string& key) {
  const definition& meant = definition_shown(model, key);
  const std::size_t step = code.compile(formula_of_key(key));
  const auto known = std::ranges::find_if(
      shown_, [&](const shown_value& each) { return each.step == step && each.blank.key == meant.key; });
  if (known != shown_.end()) return static_cast<std::size_t>(known - shown_.begin());
  shown_.push_back({{meant.key, shown_unit(meant.unit, normalization::per_kernel), meant.description}, step});
  return shown_.size() - 1;
}

WAVEMETER_INLINE void rule_plan::add_advice(figure_compiler& code, const catalog_model& model,
                                            arch_set arch) {
  const auto compile_any = [&](const postfix& formula) {
    return formula.code.empty() ? std::nullopt : std::optional{code.compile(formula)};
  };
  const auto show_all = [&](std::span<const std::string> keys) {
    std::vector<std::size_t> places;
    places.reserve(keys.size());
    for (const std::string& key : keys) places.push_back(show(code, model, key));
    return places;
  };
  for (rule& each : rules_) {
    const rule_spec& spec = *std::ranges::find_if(model.rules, [&](const rule_spec& other) {
      return other.key == each.blank.rule && (other.archs & arch) != 0;
    });
    each.gain = compile_any(spec.gain);
    each.shown = show_all(spec.shown);
    for (const remedy_spec& option : spec.remedies)
      each.remedies.push_back({option.text, compile_any(option.condition), show_all(option.filled)});
  }
  for (const sheet_spec& spec : model.sheets) {
    sheet_plan& added = sheets_.emplace_back(sheet_plan{{spec.key, spec.title, spec.columns}, {}});
    for (const row_spec& row : spec.rows) {
      if ((row.archs & arch) != 0) added.rows.push_back({row.name, show_all(row.keys)});
    }
  }
}

WAVEMETER_INLINE rule_plan::rule_plan(word_reader& in, std::size_t outputs) : arch_{in.text()} {
  formulas_.read(in, outputs);
  const std::size_t steps = formulas_.steps.size();
  verdict_steps_ = in.index_below(steps + 1);
  gives_advice_ = in.word() != 0;
  const auto read_any_step = [&] {
    return in.word() != 0 ? std::optional{in.index_below(steps)} : std::nullopt;
  };
  const auto read_shown = [&] { return in.list([&] { return in.index_below(shown_.size()); }); };
  // Each part is read apart, as g++ 12 destroys a member in nested braces twice when a later one throws.
  shown_ = in.list([&] {
    evidence blank{in.text(), in.text(), in.text()};
    return shown_value{std::move(blank), in.index_below(steps)};
  });
  rules_ = in.list([&] {
    finding blank{.rule = in.text(), .title = in.text(), .kind = in.choice_up_to(finding_kind::unknown)};
    rule read{std::move(blank),      in.word() != 0,  in.text(),
              in.index_below(steps), read_any_step(), read_shown()};
    read.remedies = in.list([&] { return remedy{in.text(), read_any_step(), read_shown()}; });
    word_reader::require(!read.is_bound || read.condition < verdict_steps_);
    return read;
  });
  sheets_ = in.list([&] {
    advice_table blank{in.text(), in.text(), in.texts()};
    std::vector<sheet_row> rows = in.list([&] { return sheet_row{in.text(), read_shown()}; });
    for (const sheet_row& row : rows)
      word_reader::require(!row.shown.empty() && row.shown.size() <= blank.columns.size());
    return sheet_plan{std::move(blank), std::move(rows)};
  });
}

WAVEMETER_INLINE rule_plan rule_plan::of_format_2(word_reader& in, std::size_t outputs,
                                                  std::string_view arch) {
  rule_plan plan;
  plan.arch_ = arch;
  const auto step_for = [&](std::size_t output) {
    word_reader::require(output < outputs);
    plan.formulas_.steps.push_back({op::name, {output}});
    return plan.formulas_.steps.size() - 1;
  };
  plan.rules_ = in.list([&] {
    finding blank{in.text(), in.text()};
    std::vector<remedy> remedies{{in.text(), {}, {}}};
    const std::vector<evidence> metrics = in.list([&] { return evidence{in.text(), in.text(), in.text()}; });
    std::size_t output = in.index_below(outputs);
    const bool is_bound = is_bound_key(blank.rule);
    rule read{std::move(blank), is_bound, {}, step_for(output), {}, {}, std::move(remedies)};
    for (const evidence& metric : metrics) {
      read.shown.push_back(plan.shown_.size());
      plan.shown_.push_back({metric, step_for(++output)});
    }
    return read;
  });
  plan.verdict_steps_ = plan.formulas_.steps.size();
  plan.gives_advice_ = true;
  return plan;
}

WAVEMETER_INLINE void rule_plan::write(word_writer& out) const {
  const auto write_any_step = [&](std::optional<std::size_t> step) {
    out.choice(step.has_value());
    if (step) out.word(*step);
  };
  const auto write_shown = [&](std::span<const std::size_t> places) {
    out.list(places, [&](std::size_t place) { out.word(place); });
  };
  out.text(arch_);
  formulas_.write(out);
  out.word(verdict_steps_);
  out.choice(gives_advice_);
  out.list(shown_, [&](const shown_value& each) {
    for (const std::string* text : {&each.blank.key, &each.blank.unit, &each.blank.description})
      out.text(*text);
    out.word(each.step);
  });
  out.list(rules_, [&](const rule& each) {
    out.text(each.blank.rule);
    out.text(each.blank.title);
    out.choice(each.blank.kind);
    out.choice(each.is_bound);
    out.text(each.roof);
    out.word(each.condition);
    write_any_step(each.gain);
    write_shown(each.shown);
    out.list(each.remedies, [&](const remedy& option) {
      out.text(option.text);
      write_any_step(option.condition);
      write_shown(option.filled);
    });
  });
  out.list(sheets_, [&](const sheet_plan& each) {
    out.text(each.blank.key);
    out.text(each.blank.title);
    out.texts(each.blank.columns);
    out.list(each.rows, [&](const sheet_row& row) {
      out.text(row.name);
      write_shown(row.shown);
    });
  });
}

}  // namespace wavemeter::detail
