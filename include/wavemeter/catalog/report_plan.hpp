#pragma once

#include <wavemeter/catalog/analyze_options.hpp>
#include <wavemeter/catalog/report.hpp>
#include <wavemeter/eval/compiler.hpp>
#include <wavemeter/eval/program.hpp>
#include <wavemeter/eval/scalar_values.hpp>

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace wavemeter::detail {

/// The selected panels compiled into one program, apart from any dispatches, so that a file, a recorder or
/// summaries merged from several ranks can all feed it.
class report_plan {
 public:
  /// Takes the columns, the system and the schema from `data`, and the rest from `options`.
  report_plan(compile_context data, const analyze_options& options);

  [[nodiscard]] const program& code() const { return *program_; }

  /// A report with room for these groups. Its metric cells have no values yet, and the tables that do not
  /// hold metrics have no rows.
  [[nodiscard]] report blank(std::vector<report_group> groups) const;
  /// The same without a copy, for a plan that makes only one report.
  [[nodiscard]] report take_blank(std::vector<report_group> groups);
  /// Puts one group's outcome in a blank report. Threads may fill different groups at the same time.
  void fill(report& into, std::size_t group, outcome values) const;

 private:
  /// A cell of an AMD panel file that joins text and numbers.
  struct text_cell {
    std::size_t table;
    std::size_t row;
    std::size_t column;
    /// Text, or the index of an output.
    std::vector<std::variant<std::string, std::size_t>> parts;
  };
  class builder;

  report blank_;
  std::vector<text_cell> text_cells_;
  std::optional<program> program_;
};

inline constexpr std::string_view clamp_warning =
    "a difference between counters was negative by 1% of its reference or more, and is shown as 0; "
    "the passes may have run differently";

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/report_plan.ipp>
#endif
