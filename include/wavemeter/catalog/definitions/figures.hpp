#pragma once

// A figure is a value per kernel. Figures have their own names, so that those of a later release clash with
// no metric of a user's. Once a file is read, each use of one becomes a `$variable` with a dot in its name.

#include <wavemeter/arch/generated/rooflines.hpp>
#include <wavemeter/catalog/annotations/hottest_lines.hpp>
#include <wavemeter/catalog/definitions/model.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace wavemeter::detail {

/// Before a memory level's or a unit's name: the percent of its ceiling that the kernel uses.
inline constexpr std::string_view roof_variable_prefix = "roof_";
/// In the order of `slowest_launch::value`.
inline constexpr std::array<std::string_view, 4> slowest_variables{"slowest_ratio", "slowest_excess",
                                                                   "slowest_dispatch", "slowest_launch"};

/// Whether some roofline has a memory level or a unit of this name.
inline bool is_roof(std::string_view name) {
  return std::ranges::any_of(rooflines, [&](const roofline_facts& facts) {
    return std::ranges::count(facts.pipelines, name, &arithmetic_pipeline::unit) != 0 ||
           std::ranges::any_of(facts.levels,
                               [&](const memory_level& each) { return each.resource.name == name; });
  });
}

inline bool names_figure(const instruction& at) {
  return at.code == op::variable && at.name.find('.') != std::string::npos;
}

/// Whether its value is known only after the kernel's dispatches have been read.
inline bool is_per_kernel(const instruction& at) {
  if (at.code != op::variable) return false;
  const std::string_view name = at.name;
  return names_figure(at) || std::ranges::count(slowest_variables, name) != 0 ||
         (name.starts_with(hot_variable_prefix) &&
          is_hot_variable(name.substr(hot_variable_prefix.size()))) ||
         (name.starts_with(roof_variable_prefix) && is_roof(name.substr(roof_variable_prefix.size())));
}

/// In a list of keys, it stands before a figure's.
inline constexpr char figure_mark = '$';

/// Marks the uses of figures in what has been read since the last call. A metric or a let of the same key
/// comes first.
class figure_binder {
 public:
  explicit figure_binder(catalog_model& model) : model_{model} {}

  void bind() {
    for (std::size_t& at = model_.bound_figures; at < model_.figures.size(); ++at) {
      for (clause& each : model_.figures[at].formulas) bind(each.formula, at);
      for (stand_in& each : model_.figures[at].stand_ins) bind(each.formula, at);
    }
    for (rule_spec& rule : model_.rules) {
      if (!std::exchange(rule.knows_figures, true)) bind(rule);
    }
    for (sheet_spec& sheet : model_.sheets) {
      if (std::exchange(sheet.knows_figures, true)) continue;
      for (row_spec& row : sheet.rows) {
        for (std::string& key : row.keys) bind(key);
      }
    }
    for (cause_spec& cause : model_.causes) {
      if (std::exchange(cause.knows_figures, true)) continue;
      bind(cause.key);
      bind(cause.weight, model_.figures.size());
    }
  }

 private:
  [[nodiscard]] bool is_figure(std::string_view key) const {
    return model_.find(key) == nullptr && model_.find_figure(key) != nullptr;
  }

  void bind(std::string& key) const {
    if (is_figure(key)) key.insert(key.begin(), figure_mark);
  }

  /// Only the first `known` figures may be used, which rules out cycles.
  void bind(postfix& formula, std::size_t known) const {
    for (std::size_t i = 0; i < formula.code.size(); ++i) {
      instruction& at = formula.code[i];
      if (at.is_key() && is_figure(at.name)) {
        if (model_.figure_index.at(at.name) >= known)
          throw formula.error_at(at, concat("the figure ", at.name, " has to come before those that use it"));
        if (at.subscript != no_subscript) throw formula.error_at(at, concat(at.name, " has no channels"));
        at.code = op::variable;
      }
      if (!is_reduction(at.code)) continue;
      const auto operands = std::span{formula.code}.first(i).subspan(formula.operand_start(i));
      if (const auto inner = std::ranges::find_if(operands, is_per_kernel); inner != operands.end())
        throw formula.error_at(*inner,
                               concat(inner->name, " is a value per kernel, which no reduction takes"));
    }
  }

  void bind(rule_spec& rule) const {
    if (!rule.roof.empty() && !is_roof(rule.roof))
      throw rule.where.fault(concat("the roofline has no memory level or unit ", rule.roof));
    bind(rule.condition, model_.figures.size());
    bind(rule.gain, model_.figures.size());
    for (std::string& key : rule.shown) bind(key);
    for (remedy_spec& remedy : rule.remedies) {
      bind(remedy.condition, model_.figures.size());
      for (const std::string_view part : split(remedy.text, '{')) {
        const std::string_view key = part.substr(0, part.find('}'));
        if (key.size() < part.size() && is_figure(key)) remedy.filled.push_back(concat(figure_mark, key));
      }
    }
  }

  catalog_model& model_;
};

}  // namespace wavemeter::detail
