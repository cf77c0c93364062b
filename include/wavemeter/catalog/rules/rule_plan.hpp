#pragma once

#include <wavemeter/catalog/advice_model.hpp>
#include <wavemeter/catalog/definitions/model.hpp>
#include <wavemeter/catalog/kernels/kernel_list.hpp>
#include <wavemeter/catalog/kernels/per_kernel_outputs.hpp>
#include <wavemeter/catalog/kernels/roofline_plan.hpp>
#include <wavemeter/catalog/rules/kernel_formulas.hpp>
#include <wavemeter/eval/summary/words.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

class figure_compiler;

/// What a `rule_plan` gives besides each kernel's verdict.
struct rule_scope {
  bool advice = false;
  bool causes = false;
};

/// Asks for what the rules read by kernel, and reads verdicts, advice and causes out of it.
class rule_plan {
 public:
  rule_plan(const per_kernel_outputs& outputs, const catalog_model& model, rule_scope scope);
  /// Reads what `write` wrote. `outputs` is how many the program has.
  rule_plan(word_reader& in, std::size_t outputs);
  void write(word_writer& out) const;
  /// Its rules have a condition, evidence and one remedy, all from the engine.
  static rule_plan of_format_2(word_reader& in, std::size_t outputs, std::string_view arch);

  [[nodiscard]] bool gives_advice() const { return gives_advice_; }

  [[nodiscard]] roofline_verdict verdict(const ranked_kernel& kernel,
                                         const kernel_variables& variables) const;
  /// Adds the kernel to `into`, and what the rules lacked for it.
  void advise(const ranked_kernel& kernel, const kernel_variables& variables, advice& into) const;
  [[nodiscard]] std::vector<time_cause> causes(const ranked_kernel& kernel,
                                               const kernel_variables& variables) const;

 private:
  // A number is a step of `formulas_` or, where it is of something shown, a place in `shown_`.
  struct shown_value {
    evidence blank;
    std::size_t step;
  };
  struct remedy {
    std::string text;
    std::optional<std::size_t> condition;
    std::vector<std::size_t> filled;
  };
  struct rule {
    /// Without a remedy, evidence or a gain.
    finding blank;
    bool is_bound;
    std::string roof;
    std::size_t condition;
    std::optional<std::size_t> gain{};
    std::vector<std::size_t> shown{};
    std::vector<remedy> remedies{};
  };
  struct sheet_row {
    std::string name;
    std::vector<std::size_t> shown;
  };
  struct sheet_plan {
    advice_table blank;
    std::vector<sheet_row> rows;
  };
  struct cause_plan {
    time_cause blank;
    std::size_t value;
    std::size_t weight;
  };

  rule_plan() = default;

  std::size_t show(figure_compiler& code, const catalog_model& model, const std::string& key);
  void add_advice(figure_compiler& code, const catalog_model& model, arch_set arch);

  /// Null if no rule holds, or if one that may have held was withheld.
  [[nodiscard]] const rule* bound_in(std::span<const result> values) const;
  [[nodiscard]] finding found_in(const rule& held, std::span<const result> values) const;
  [[nodiscard]] advice_table table_in(const sheet_plan& wanted, std::span<const result> values) const;
  /// Notes in `into` what the rule lacked, and returns that.
  result lack_in(const rule& checked, std::span<const result> values, advice& into) const;

  /// Empty if it is unknown.
  std::string arch_;
  kernel_formulas formulas_;
  /// How many of the first steps decide the verdict.
  std::size_t verdict_steps_ = 0;
  bool gives_advice_ = false;
  std::vector<shown_value> shown_;
  std::vector<rule> rules_;
  std::vector<sheet_plan> sheets_;
  /// A summary has none.
  std::vector<cause_plan> causes_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/rules/rule_findings.ipp>
#include <wavemeter/catalog/rules/rule_plan.ipp>
#endif
