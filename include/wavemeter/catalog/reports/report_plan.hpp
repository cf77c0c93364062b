#pragma once

#include <wavemeter/catalog/advice_model.hpp>
#include <wavemeter/catalog/analyze_options.hpp>
#include <wavemeter/catalog/annotations/annotation_tables.hpp>
#include <wavemeter/catalog/kernels/kernel_plans.hpp>
#include <wavemeter/catalog/panels/counter_table.hpp>
#include <wavemeter/catalog/panels/layout.hpp>
#include <wavemeter/catalog/panels/report_outline.hpp>
#include <wavemeter/catalog/reports/cell_store.hpp>
#include <wavemeter/data/selection.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// What a run is to give.
struct report_contents {
  /// The tables that the options select, of which `overview` keeps those that are not by group: the lists of
  /// kernels and dispatches, the system and the roofline.
  bool panels = false;
  bool overview = false;
  /// With panels: the counters themselves, if there are few or the options name them, but for these.
  bool counters = false;
  std::vector<column_id> unlisted_counters{};
  /// The roofline, even without its table.
  bool roofline = false;
  /// Advice for so many of the hottest kernels, or for all if 0.
  std::optional<std::size_t> advised_kernels{};
  /// The program is for a summary, which keeps each kernel apart by itself.
  bool in_summary = false;
  /// It is offered the values of the grouped tables. Not for a comparison.
  cell_store* cells_to = nullptr;
};

struct report_findings {
  report tables{};
  advice advised{};
};

/// Panels, the kernel list, the roofline and the rules as one program. It is made from the names of the
/// columns, before any value is read, and then meets each dispatch once, unless reductions nest.
class report_plan {
 public:
  /// `options`, and what `names` points to, must outlive the plan.
  report_plan(const compile_context& names, const catalog_model& model, const analyze_options& options,
              const report_contents& contents);

  [[nodiscard]] const program& code() const { return *program_; }
  [[nodiscard]] const counter_choice& listed_counters() const { return listed_; }

  [[nodiscard]] const report_outline& outline() const { return outline_; }
  [[nodiscard]] const kernel_plans& kernels() const { return kernels_; }
  /// How many of the first outputs are the tables' cells.
  [[nodiscard]] std::size_t cell_outputs() const { return cell_outputs_; }

  [[nodiscard]] report_findings run(const selection& all) &&;
  /// For a caller that runs it in its own way.
  [[nodiscard]] program take_code() && { return std::move(*program_); }

 private:
  void plan_cells(program_builder& code, const catalog_model& model, std::span<const placed_table> tables);
  /// What is to be said per kernel.
  struct kernel_topics {
    bool top_kernels = false;
    bool rules = false;
  };
  [[nodiscard]] kernel_topics topics_of(std::span<const placed_table> tables) const;
  void plan_kernels(program_builder& code, const catalog_model& model, kernel_topics topics);
  [[nodiscard]] bool is_compared() const { return options_->for_comparison && !contents_.in_summary; }
  [[nodiscard]] std::map<std::string, table_cells> grouped_tables() const;
  void add_kernels(report_findings& found, const selection& dispatches, std::vector<kernel_outcome> outcomes);

  const analyze_options* options_;
  compile_context names_;
  report_contents contents_;
  report_outline outline_;
  counter_choice listed_;
  std::optional<counter_table> counters_;
  std::optional<annotation_tables> annotations_;
  std::size_t cell_outputs_ = 0;
  kernel_plans kernels_;
  std::optional<program> program_;
};

/// `analyze`, with a store or null.
report analyze_into(const selection& dispatches, const analyze_options& options, cell_store* cells_to);

/// Plans for the profile's columns, and runs.
report_findings run_report(const selection& dispatches, const analyze_options& options,
                           report_contents contents);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/reports/report_plan.ipp>
#endif
