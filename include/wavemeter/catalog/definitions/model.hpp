#pragma once

#include <wavemeter/catalog/advice_model.hpp>
#include <wavemeter/catalog/statistic.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/expr/definitions.hpp>
#include <wavemeter/expr/postfix.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace wavemeter::detail {

/// Bit i is the i-th schema of a catalogue; `other_arch` is any arch without one, or an unknown arch.
using arch_set = std::uint32_t;
inline constexpr arch_set every_arch = ~arch_set{0};
inline constexpr arch_set other_arch = arch_set{1} << 31U;

/// A place in a metric file.
struct origin {
  std::shared_ptr<const source_text> source{};
  std::size_t offset = 0;

  [[nodiscard]] error fault(const std::string& cause) const { return source->error_at(offset, cause); }
};

/// A formula and the archs that it is for. The clause without `on` has `every_arch` and comes last.
struct clause {
  arch_set archs = every_arch;
  postfix formula{};
  /// None of its archs is of the first family, so it has no bearing on an unknown arch.
  bool is_of_other_family = false;
};

/// Whether the formula cannot be chosen for an unknown arch.
bool differs_by_arch(const std::vector<clause>& clauses);

/// The first of `clauses` that applies to `arch`, or null.
const postfix* clause_for(const std::vector<clause>& clauses, arch_set arch);

/// A `note` or a `warn`.
struct caution_clause : caution {
  arch_set archs = every_arch;
};

/// An `instead`, and what is said when it is used.
struct stand_in {
  postfix formula{};
  std::vector<caution_clause> cautions{};
};

/// A `metric`, a `let` or a `figure`.
struct definition {
  std::string key{};
  bool is_metric = false;
  /// May hold `$denom`.
  std::string unit{};
  std::string description{};
  std::vector<clause> formulas{};
  std::vector<clause> peaks{};
  std::vector<caution_clause> cautions{};
  std::vector<stand_in> stand_ins{};
  origin where{};

  // Worked out on loading.
  bool per_channel = false;
  arch_set available = 0;
  /// How long its longest chain of references is.
  unsigned depth = 0;
};

struct column_spec {
  std::string title{};
  statistic shows = statistic::avg;
  column_kind role = kind_of(shows);
};

/// A cell of an AMD panel file.
struct written_cell {
  /// Empty when the cell is, or is faulty.
  postfix formula{};
  std::string fault{};
};

struct row_spec {
  /// In a per-channel row, `::_1` stands for the channel's number.
  std::string name{};
  arch_set archs = every_arch;
  /// One for all the columns, or one per column. An empty key is `None`.
  std::vector<std::string> keys{};
  bool each_channel = false;
  /// Left out of a report unless it is asked for.
  bool on_request = false;
  origin where{};

  // A row of an AMD panel file has these instead of keys.
  std::vector<written_cell> cells{};
  std::string unit{};
  std::string description{};
  std::string level{};
  /// How often a per-channel row repeats, if not once for each L2 channel.
  std::optional<unsigned> repeats{};

  [[nodiscard]] std::string_view key_in(std::size_t column) const {
    return keys.empty() ? std::string_view{} : keys[keys.size() == 1 ? 0 : column];
  }
};

inline constexpr std::string_view channel_placeholder = "::_1";

struct table_spec {
  unsigned number = 0;
  std::string title{};
  table_style style = table_style::plain;
  arch_set archs = every_arch;
  std::vector<column_spec> columns{};
  std::vector<row_spec> rows{};
  bool is_builtin = false;
};

struct panel_spec {
  unsigned number = 0;
  std::string title{};
  std::vector<table_spec> tables{};
};

/// A `try`. The last of a rule has no condition.
struct remedy_spec {
  std::string text{};
  postfix condition{};
  /// The figures that the text names in braces.
  std::vector<std::string> filled{};
};

// In the formulas of the next three, a metric stands for its Avg. figures.hpp sets `knows_figures`.

/// A piece of advice and when it applies.
struct rule_spec {
  std::string key{};
  /// Rules of one key have none in common.
  arch_set archs = every_arch;
  std::string title{};
  finding_kind kind = finding_kind::other;
  /// For a bound: the roofline's memory level or unit that it is about.
  std::string roof{};
  postfix condition{};
  /// Empty if it estimates none.
  postfix gain{};
  /// The keys of the evidence.
  std::vector<std::string> shown{};
  std::vector<remedy_spec> remedies{};
  origin where{};
  bool is_builtin = false;
  bool knows_figures = false;
};

/// The rules of this group compete: a kernel has one bound.
constexpr bool is_bound_key(std::string_view key) { return key.starts_with("bound."); }

/// A table that the advice shows for each kernel.
struct sheet_spec {
  std::string key{};
  std::string title{};
  std::vector<std::string> columns{};
  std::vector<row_spec> rows{};
  origin where{};
  bool knows_figures = false;
};

/// A value that can explain a change in a kernel's time.
struct cause_spec {
  std::string key{};
  /// The percent of the kernel's time that it bears on.
  postfix weight{};
  origin where{};
  bool knows_figures = false;
};

struct direction_spec {
  direction better = direction::neither;
  origin where{};
};

/// The panel that shows the metrics which no other does.
inline constexpr unsigned other_metrics_panel = 99;

template <class Value>
using by_name = std::unordered_map<std::string, Value, string_hash, std::equal_to<>>;

/// The content of a catalogue.
class catalog_model final : public definitions {
 public:
  explicit catalog_model(std::vector<const schema_info*> archs);

  std::vector<const schema_info*> schemas;
  /// In the order written.
  std::vector<definition> entries;
  /// How many of the first entries are the built-in ones.
  std::size_t builtin_entries = 0;
  /// By number, which may have another title on other archs.
  std::multimap<unsigned, panel_spec> panels;
  /// They are from AMD's panel files, in place of the built-in ones.
  bool has_foreign_panels = false;
  std::vector<definition> figures;
  by_name<std::size_t> figure_index;
  /// How many of the first figures know those that they use.
  std::size_t bound_figures = 0;
  std::vector<rule_spec> rules;
  std::vector<sheet_spec> sheets;
  std::vector<cause_spec> causes;
  std::map<std::string, direction_spec, std::less<>> directions;
  std::map<std::string, arch_set, std::less<>> arch_groups;
  /// From an arch to the one whose rows and ids it takes.
  std::map<arch_set, arch_set> borrowed_numbering;

  /// The schema's bit, or `other_arch`.
  [[nodiscard]] arch_set arch_of(const schema_info* schema) const;
  [[nodiscard]] const definition* find(std::string_view key) const;
  [[nodiscard]] const definition* find_figure(std::string_view key) const;
  [[nodiscard]] direction direction_of(std::string_view key) const;
  /// The archs of the first schema's family, to which an unknown arch is taken to belong.
  [[nodiscard]] arch_set first_family() const;
  /// The archs that have this counter.
  [[nodiscard]] arch_set archs_with(std::string_view counter) const;

  /// An error if the key is taken.
  void define(definition entry);
  /// Frees the key of a built-in entry, which gets `other` in its place.
  void rename_entry(std::string_view key, const std::string& other);
  /// It is added if it is new.
  panel_spec& panel_named(unsigned number, const std::string& title);
  /// Adds a table to one of the panels, in order. False if its number is taken on one of its archs.
  [[nodiscard]] bool add_table(panel_spec& panel, table_spec table);
  /// Rebuilds the panel of the metrics that no other shows.
  void place_other_metrics();
  /// Lets formulas use a name that no schema has.
  void declare_column(std::string_view name);

  [[nodiscard]] static key_meaning meaning(const definition& entry, arch_set arch);
  [[nodiscard]] key_meaning meaning(std::string_view key, const schema_info* schema) const override;
  [[nodiscard]] key_extras extras(std::string_view key, const schema_info* schema) const override;
  [[nodiscard]] bool knows_counter(std::string_view name) const override { return archs_with(name) != 0; }
  [[nodiscard]] bool is_figure(std::string_view key) const override { return find_figure(key) != nullptr; }
  void offer_keys(nearest_name& nearest) const override;

  /// All but the schemas and the lineage: see stored_members.hpp.
  friend void visit_members(catalog_model& of, auto& archive) {
    archive(of.entries, of.builtin_entries, of.panels, of.has_foreign_panels, of.figures, of.figure_index,
            of.bound_figures, of.rules, of.sheets, of.causes, of.directions, of.arch_groups,
            of.borrowed_numbering, of.doubts, of.entry_index_, of.counter_archs_);
  }

 private:
  by_name<std::size_t> entry_index_;
  by_name<arch_set> counter_archs_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/definitions/model.ipp>
#endif
