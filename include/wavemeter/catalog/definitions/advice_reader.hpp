#pragma once

#include <wavemeter/catalog/definitions/statement_reader.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <utility>

namespace wavemeter::detail {

/// Reads the statements that are about a whole kernel: `figure`, `rule`, `sheet` and `cause`.
class advice_reader : statement_reader {
 public:
  using statement_reader::statement_reader;

  /// False if none of them comes next.
  bool read_statement() {
    if (in_.accept("figure")) {
      read_figure();
    } else if (in_.accept("rule")) {
      read_rule();
    } else if (in_.accept("sheet")) {
      read_sheet();
    } else if (in_.accept("cause")) {
      read_cause();
    } else {
      return false;
    }
    return true;
  }

 private:
  void read_figure() {
    definition figure{.where = here()};
    figure.key = read_key();
    if (in_.at('[')) figure.unit = trim(in_.enclosed('[', ']', "a unit"));
    if (in_.at('"')) figure.description = in_.quoted("a description");
    read_formulas(figure);
    while (in_.accept("instead")) figure.stand_ins.push_back({in_.formula()});
    if (!model_.figure_index.emplace(figure.key, model_.figures.size()).second)
      throw figure.where.fault(concat(figure.key, " is already defined"));
    model_.figures.push_back(std::move(figure));
  }

  void read_rule() {
    rule_spec rule{.where = here()};
    rule.key = read_key();
    rule.archs = read_optional_archs();
    rule.title = in_.quoted("the rule's title");
    if (in_.accept("as")) read_kind(rule);
    if (!in_.accept("when")) throw in_.expected("'when'");
    rule.condition = in_.formula();
    if (in_.accept("gain")) rule.gain = in_.formula();
    for (bool more = in_.accept("show"); more; more = in_.accept(',')) rule.shown.push_back(read_key());
    do {
      if (!in_.accept("try"))
        throw in_.expected(rule.remedies.empty() ? "'try'" : "a last 'try' without 'when'");
      rule.remedies.push_back({in_.quoted("the advice")});
      if (in_.accept("when")) rule.remedies.back().condition = in_.formula();
    } while (!rule.remedies.back().condition.code.empty());
    add_rule(std::move(rule));
  }

  void read_kind(rule_spec& rule) {
    const origin where = here();
    rule.kind = static_cast<finding_kind>(index_in(finding_kind_names, in_.word("a kind"), "kind", where));
    if (rule.kind != finding_kind::other && is_bound_key(rule.key) == (rule.kind == finding_kind::doubt))
      throw where.fault("a rule of the group bound says what bounds a kernel, and no other rule does");
    if (in_.accept("roof")) rule.roof = in_.quoted("a ceiling of the roofline");
  }

  /// One's own rule takes the place of a built-in one, so a later release's new rules break no file. A rule
  /// with `on` takes its archs from the one without.
  void add_rule(rule_spec rule) {
    auto place = model_.rules.end();
    for (auto other = model_.rules.begin(); other != model_.rules.end(); ++other) {
      if (other->key != rule.key || (other->archs & rule.archs) == 0) continue;
      const bool is_exception = (other->archs & other_arch) != 0 && rule.archs != every_arch;
      if (!other->is_builtin && !is_exception)
        throw rule.where.fault(concat(rule.key, " is already defined"));
      other->archs &= ~rule.archs;
      if (place == model_.rules.end()) place = other;
    }
    model_.rules.insert(place, std::move(rule));
    std::erase_if(model_.rules, [](const rule_spec& each) { return each.archs == 0; });
  }

  void read_sheet() {
    sheet_spec& sheet = model_.sheets.emplace_back(sheet_spec{.where = here()});
    sheet.key = read_key();
    sheet.title = in_.quoted("the sheet's title");
    in_.expect('(');
    do {
      sheet.columns.push_back(in_.quoted("a column's title"));
    } while (in_.accept(','));
    in_.expect(')');
    while (in_.at('"')) {
      row_spec& row =
          sheet.rows.emplace_back(row_spec{.name = in_.quoted("the row's name"), .where = here()});
      do {
        row.keys.push_back(read_key());
      } while (in_.accept(','));
      row.archs = read_optional_archs();
      if (row.keys.size() > sheet.columns.size())
        throw row.where.fault("the row has more keys than the sheet has columns");
    }
  }

  void read_cause() {
    cause_spec& cause = model_.causes.emplace_back(cause_spec{.where = here()});
    cause.key = read_key();
    if (!in_.accept("weighs")) throw in_.expected("'weighs'");
    cause.weight = in_.formula();
  }
};

}  // namespace wavemeter::detail
