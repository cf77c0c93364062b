#pragma once

#include <wavemeter/catalog/definitions/model.hpp>
#include <wavemeter/parse/scanner.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// Reads the parts that the statements of a metric file share.
class statement_reader {
 public:
  statement_reader(scanner& in, catalog_model& model) : in_{in}, model_{model} {}

 protected:
  /// The words that end a list of archs or columns.
  static constexpr std::array<std::string_view, 18> keywords{
      "metric", "let", "panel", "rule",   "archs", "numbering", "column", "table", "each",
      "on",     "as",  "peak",  "format", "doubt", "figure",    "sheet",  "cause", "better"};

  [[nodiscard]] origin here() const { return {in_.source(), in_.offset()}; }

  [[nodiscard]] bool at_list_item() const {
    return !in_.next_word().empty() &&
           std::find(keywords.begin(), keywords.end(), in_.next_word()) == keywords.end();
  }

  arch_set read_arch() {
    const origin where = here();
    const std::string_view name = in_.word("an arch");
    if (const auto group = model_.arch_groups.find(name); group != model_.arch_groups.end())
      return group->second;
    for (std::size_t i = 0; i < model_.schemas.size(); ++i) {
      const schema_info& schema = *model_.schemas[i];
      if (schema.name == name) return in_.accept('+') ? family_from(i) : arch_set{1} << i;
      if (schema.family == name) return family_from(i);
    }
    nearest_name nearest{name};
    for (const schema_info* schema : model_.schemas) {
      nearest.consider(schema->name);
      nearest.consider(schema->family);
    }
    for (const auto& group : model_.arch_groups) nearest.consider(group.first);
    throw where.fault(concat("unknown arch ", name, nearest.suggestion()));
  }

  /// An arch and the later ones of its family.
  [[nodiscard]] arch_set family_from(std::size_t first) const {
    arch_set archs = 0;
    for (std::size_t i = first; i < model_.schemas.size(); ++i) {
      if (model_.schemas[i]->family == model_.schemas[first]->family) archs |= arch_set{1} << i;
    }
    return archs;
  }

  arch_set read_archs() {
    arch_set archs = read_arch();
    while (at_list_item()) archs |= read_arch();
    return archs;
  }

  arch_set read_optional_archs() { return in_.accept("on") ? read_archs() : every_arch; }

  std::string read_key() {
    const std::string_view key = in_.next_word();
    const std::size_t dot = key.find('.');
    const bool two_names = dot != std::string_view::npos && dot == key.rfind('.') && dot + 1 < key.size() &&
                           is_name_start(key.front()) && is_name_start(key[dot + 1]);
    if (!two_names) throw in_.expected("a key of the form group.name");
    return std::string{in_.word("a key")};
  }

  void read_clause(std::vector<clause>& clauses, bool needs_equals) {
    const origin where = here();
    const arch_set archs = read_optional_archs();
    if (!in_.accept('=') && (needs_equals || archs != every_arch)) throw in_.expected("'='");
    for (const clause& earlier : clauses) {
      const bool same_kind = (earlier.archs == every_arch) == (archs == every_arch);
      if (same_kind && (earlier.archs & archs) != 0)
        throw where.fault("an earlier clause already covers this arch");
    }
    const bool is_of_other_family = archs != every_arch && (archs & model_.first_family()) == 0;
    clauses.insert(archs == every_arch ? clauses.end() : clauses.begin(),
                   {archs, in_.formula(), is_of_other_family});
  }

  void read_formulas(definition& entry) {
    read_clause(entry.formulas, true);
    while (in_.at('=') || in_.next_word() == "on") read_clause(entry.formulas, true);
  }

  static std::size_t index_in(std::span<const std::string_view> names, std::string_view name,
                              std::string_view what, const origin& where) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    nearest_name nearest{name};
    for (const std::string_view known : names) nearest.consider(known);
    throw where.fault(concat("unknown ", what, ' ', name, nearest.suggestion()));
  }

  scanner& in_;
  catalog_model& model_;
};

}  // namespace wavemeter::detail
