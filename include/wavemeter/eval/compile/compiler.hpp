#pragma once

#include <wavemeter/core/add_once.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/data/column_index.hpp>
#include <wavemeter/expr/definitions.hpp>
#include <wavemeter/expr/graph.hpp>
#include <wavemeter/expr/postfix.hpp>
#include <wavemeter/schema/schema_info.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace wavemeter::detail {

struct builtin_variable;
struct measured_ceilings;

/// What names are resolved against. All of it must outlive the compiler, but not the program.
struct compile_context {
  const column_index* columns = nullptr;
  const system_info* system = nullptr;
  /// Null when the arch is unknown.
  const schema_info* schema = nullptr;
  /// Null when formulas use no catalogue keys.
  const definitions* keys = nullptr;
  normalization per = normalization::per_kernel;
  averaging average = averaging::pooled;
  /// For AMD's panel files. Null without a roofline.csv.
  const measured_ceilings* ceilings = nullptr;
};

/// Where one formula stands.
struct formula_scope {
  /// What `[channel]` means.
  int channel = no_subscript;
  /// An AMD panel file's `coll_level`: the level counter whose pass the counters come from.
  std::string_view level{};
  /// In AMD's panel files an unknown name is a missing value, not an error.
  bool lenient = false;
};

/// Resolves the names of any number of formulas into one graph.
class compiler {
 public:
  explicit compiler(const compile_context& context) : context_{context} {}

  node_id compile(const postfix& formula, const formula_scope& scope = {});
  /// The formula of a key that the catalogue has.
  node_id compile_key(std::string_view key, int channel = no_subscript);
  /// The same, for a caller that has looked the key up.
  node_id compile_key(std::string_view key, const key_meaning& meaning, int channel);
  /// A formula whose names a catalogue has checked, such as a peak.
  node_id compile_checked(const postfix& formula, int channel = no_subscript);
  /// Changes what `$denom` means in the formulas that follow.
  void normalize(normalization per);

  /// As the Avg column does it. A scalar is its own average.
  node_id average(node_id value);
  /// For a node that reads no dispatch, and so has become a number or a reason.
  [[nodiscard]] result folded_value(node_id id) const;

  [[nodiscard]] const compile_context& context() const { return context_; }
  [[nodiscard]] graph& nodes() { return graph_; }
  /// What the definitions in the formula that was compiled last have to say beside its value; often null.
  [[nodiscard]] const shared_remark& last_note() const { return last_note_; }

  /// What the definitions in all the formulas that can have a value warn of.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// The names that lenient formulas used and nothing defines.
  [[nodiscard]] const std::set<std::string>& unknown_names() const { return unknown_names_; }

 protected:
  void warn(const std::string& text) { add_once(warnings_, text); }

 private:
  struct frame {
    const postfix* formula;
    formula_scope scope;
    pass_id pass;
    /// A catalogue's formula, whose names were checked on loading.
    bool checked;
  };

  /// It is its own hash function.
  struct formula_use {
    const postfix* formula;
    int channel;
    pass_id pass;

    bool operator==(const formula_use&) const = default;
    std::size_t operator()(const formula_use& use) const noexcept {
      return std::hash<const postfix*>{}(use.formula) * 131 + static_cast<std::size_t>(use.channel) +
             use.pass;
    }
  };

  struct variable_value {
    postfix formula;
    /// If it reads no dispatch.
    std::optional<node_id> figure;
  };

  node_id take_cautions(node_id value);
  node_id with_extras(node_id value, const key_extras& extras, const frame& in);
  node_id translate(const frame& in);
  node_id translate_reduction(const frame& in, const instruction& at, node_id series, node_id fraction);
  node_id reference(const frame& in, const instruction& at);
  node_id expand(std::string_view key, const key_meaning& meaning, int channel, pass_id pass);
  node_id counter(const frame& in, const instruction& at);
  node_id absent_counter(const frame& in, const instruction& at, int subscript);
  node_id variable(const frame& in, const instruction& at);
  const variable_value& value_of(const builtin_variable& defined);
  node_id unknown(const frame& in, const instruction& at, const std::string& cause);

  /// Has it said if the sum of so many instances leaves some out.
  void check_sum(std::string_view name, std::size_t instances);
  std::optional<node_id> find_columns(std::string_view name, int subscript, pass_id pass);
  node_id collected(std::string_view name, int subscript, pass_id pass);
  [[nodiscard]] pass_id accumulator_pass(const postfix& formula);
  /// The same for a formula of the catalogue, which is remembered.
  pass_id known_accumulator_pass(const postfix& formula);

  compile_context context_;
  graph graph_;
  std::unordered_map<formula_use, std::pair<node_id, caution_list>, formula_use> expanded_;
  std::map<const builtin_variable*, variable_value> variables_;
  /// Those of the formula that is being compiled.
  caution_list cautions_;
  /// Those that no definition holds.
  std::list<caution> own_cautions_;
  shared_remark last_note_;
  std::vector<std::string> warnings_;
  std::unordered_map<const postfix*, pass_id> known_passes_;
  std::set<std::string> unknown_names_;
};

/// The value of a formula that reads nothing but the system.
result system_figure(const postfix& formula, const system_info& system);

/// `$hbmBandwidth`, in GB/s.
result hbm_bandwidth(const system_info& system);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/compile/compiler.ipp>
#endif
