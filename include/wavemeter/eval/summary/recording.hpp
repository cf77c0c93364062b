#pragma once

#include <wavemeter/eval/compile/compiler.hpp>
#include <wavemeter/eval/compile/program.hpp>
#include <wavemeter/eval/summary/words.hpp>
#include <wavemeter/expr/any_formula.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// What a summary's numbers stand for. Summaries with equal shapes merge place by place.
struct summary_shape {
  /// A hash of the formulas, the specs in them and the names of their columns; the same on every machine.
  std::uint64_t fingerprint = 0;
  /// Of the first stage.
  std::uint64_t series = 0;
  std::uint64_t columns = 0;
  /// How many values of each dispatch are kept for later stages.
  std::uint64_t kept_width = 0;

  friend bool operator==(const summary_shape&, const summary_shape&) = default;
};

/// What a summary was asked to be. Unlike its shape, this stays when a release corrects a formula.
struct summary_request {
  std::string arch{};
  /// A hash of the formulas or blocks as they were given, the options, and the user's metric files.
  std::uint64_t asked = 0;
  /// A hash of the release and of its built-in formulas.
  std::uint64_t edition = 0;
  /// The known fields of the system.
  std::map<std::string, double> specs{};

  [[nodiscard]] bool differs_only_in_edition(const summary_request& other) const;
};

/// A program as recorders and summaries share it.
struct recording {
  recording(program compiled, summary_request made_for, std::string report_outline);

  /// Those of the first stage.
  [[nodiscard]] std::span<const series_plan> series() const;
  /// Of the first so many `columns`.
  [[nodiscard]] std::vector<std::string> column_names(std::size_t count) const;

  program code;
  summary_request request;
  /// For panels, the plan of their report as bytes; otherwise empty.
  std::string outline;
  /// How many of the last outputs serve only the kernel list, the roofline and the rules.
  std::size_t kernel_outputs = 0;
  /// The columns of all the stages, starting with the first's. A row holds a value of each.
  std::vector<column_id> columns;
  /// By stage: where its columns are in a row.
  std::vector<std::vector<std::uint32_t>> places;
  summary_shape shape;
  /// It came from bytes, so it may be of another release.
  bool was_stored = false;
  /// Compiles the request as release 1.0.0 did. Empty where that cannot differ, or cannot be done.
  std::function<program()> as_first_released{};
};

using program_maker = std::function<program(const compile_context&)>;

/// `compiled` is what `again` makes of `names`, and `asked` has taken in what tells it from other requests.
std::shared_ptr<const recording> make_recording(program compiled, const compile_context& names,
                                                stable_hash asked, program_maker again,
                                                std::string outline = {}, std::size_t kernel_outputs = 0);

/// An output for each formula; one that is per-dispatch is averaged.
std::shared_ptr<const recording> compile_recording(std::span<const any_formula> formulas,
                                                   const compile_context& names);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/summary/recording.ipp>
#endif
