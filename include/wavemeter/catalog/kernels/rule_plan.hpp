#pragma once

#include <wavemeter/catalog/advice_model.hpp>
#include <wavemeter/catalog/definitions/model.hpp>
#include <wavemeter/catalog/kernels/kernel_list.hpp>
#include <wavemeter/catalog/kernels/per_kernel_outputs.hpp>
#include <wavemeter/eval/summary/words.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// Asks for each rule's condition and evidence by kernel, and reads the advice out of them.
class rule_plan {
 public:
  rule_plan(const per_kernel_outputs& outputs, const catalog_model& model);
  /// Reads what `write` wrote. `outputs` is how many the program has.
  rule_plan(word_reader& in, std::size_t outputs);
  void write(word_writer& out) const;

  /// Advice for the first `listed` of `kernels`, or all if that is 0. The caller names the run.
  [[nodiscard]] advice apply(std::span<const ranked_kernel> kernels, std::size_t listed,
                             std::vector<std::string> warnings) const;

 private:
  struct rule {
    /// With all of the shown metrics, and none of their values.
    finding blank;
    /// The place of its condition among a kernel's values. The shown metrics follow.
    std::size_t condition;

    [[nodiscard]] finding found_in(std::span<const result> values) const;
  };

  /// Adds the kernel to `into`. False if a rule needs what was withheld.
  bool apply(const ranked_kernel& kernel, advice& into) const;

  std::vector<rule> rules_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/kernels/rule_plan.ipp>
#endif
