#pragma once

#include <wavemeter/catalog/definitions/model.hpp>
#include <wavemeter/catalog/kernels/kernel_list.hpp>
#include <wavemeter/catalog/kernels/per_kernel_outputs.hpp>
#include <wavemeter/catalog/report.hpp>
#include <wavemeter/eval/summary/words.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// What the rules say bounds a kernel.
struct roofline_verdict {
  finding_kind kind = finding_kind::unknown;
  /// A memory level or a unit, if it is one.
  std::string_view roof{};
};

/// Asks for what the roofline of configs/roofline.txt needs by kernel, and reads the model out of it.
class roofline_plan {
 public:
  /// `data_types` is as in `roofline_options`. A summary's plan serves any others too.
  roofline_plan(const per_kernel_outputs& outputs, const catalog_model& model,
                std::span<const std::string> data_types);
  /// Reads what `write` wrote. `outputs` is how many the program has.
  roofline_plan(word_reader& in, std::size_t outputs);
  void write(word_writer& out) const;

  /// Comes before the next two. `values` is any kernel's, and `measured` is null when the profile has no
  /// ceilings of its own.
  void set_limits(std::span<const result> values, const measured_ceilings* measured);
  /// How much of its ceiling a kernel uses of a memory level, or of a unit with all its pipelines.
  [[nodiscard]] result percent_used(std::string_view roof, std::span<const result> values) const;
  [[nodiscard]] roofline_model place(
      std::span<const ranked_kernel> kernels, std::span<const std::string> data_types,
      const std::function<roofline_verdict(const ranked_kernel&)>& verdict_of) &&;

 private:
  /// A memory level or a pipeline, and where its values are among a kernel's.
  struct probe {
    ceiling limit{};
    /// Its column of roofline.csv.
    std::string measured_as{};
    std::size_t rate = 0;
    std::size_t peak = 0;
    // A pipeline's, as in `arithmetic_pipeline`.
    std::string unit{};
    bool is_integer = false;
    std::string types{};
    bool listed = false;

    void set_limit(std::span<const result> values, const measured_ceilings* measured);
    /// How much of its ceiling is used, from 0 to 1, or why that is unknown.
    [[nodiscard]] result load(std::span<const result> values) const;
  };

  /// Where the points are, if the work of some integer pipelines counts beside the floating-point work.
  struct counting {
    /// Bit i stands for pipeline i.
    std::uint64_t integers = 0;
    std::size_t performance = 0;
    /// By level.
    std::vector<std::size_t> intensities{};
  };
  static constexpr std::size_t most_pipelines = 64;

  /// Lists the pipelines of these types, and returns the bits of the integer ones among them.
  std::uint64_t list_pipelines(std::span<const std::string> data_types);
  std::pair<double, std::string_view> unit_load(const probe& of, std::span<const result> values,
                                                double performance);
  roofline_kernel place(const ranked_kernel& kernel, const counting& counted,
                        const roofline_verdict& verdict);

  std::vector<probe> levels_;
  std::vector<probe> pipelines_;
  std::vector<counting> countings_;
  bool lists_used_types_ = true;
};

/// A metric's peak, or the value of a let.
node_id theoretical_ceiling(compiler& code, const catalog_model& model, std::string_view key);

/// Makes `nearest` the kernel's bound. `load` is how much of it is used; if over 1, `suspect` is named among
/// the causes.
void set_bound(roofline_kernel& kernel, const ceiling& nearest, double load, std::string_view suspect);

void fill_roofline_table(report_table& table, const roofline_model& model);
/// For a table that `fill_roofline_table` filled.
void add_verdict_column(report_table& table, const roofline_model& model);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/kernels/roofline_plan.ipp>
#endif
