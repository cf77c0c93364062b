#pragma once

#include <wavemeter/eval/compiler.hpp>
#include <wavemeter/eval/program.hpp>
#include <wavemeter/expr/any_formula.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace wavemeter::detail {

class report_plan;

/// What a summary's numbers stand for. Summaries merge only if these are equal.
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

/// A program as recorders and summaries share it.
struct recording {
  /// `plan`, if given, owns `compiled`.
  recording(std::shared_ptr<const program> compiled, const schema_info* schema,
            std::shared_ptr<const report_plan> plan = {});

  std::shared_ptr<const program> code;
  /// Null unless the outputs are the cells of panels.
  std::shared_ptr<const report_plan> panels;
  /// The columns of all the stages. A row holds a value of each.
  std::vector<column_id> columns;
  /// By stage: where its columns are in a row.
  std::vector<std::vector<std::uint32_t>> places;
  summary_shape shape;
};

/// An output for each formula; one that is per-dispatch is averaged.
std::shared_ptr<const recording> compile_recording(std::span<const any_formula> formulas,
                                                   const compile_context& context);

/// FNV-1a, whose values are the same everywhere, unlike those of `std::hash`.
class stable_hash {
 public:
  void add(std::string_view bytes) {
    for (const char byte : bytes) add_byte(static_cast<unsigned char>(byte));
  }
  void add(std::uint64_t word) {
    for (unsigned shift = 0; shift < 64; shift += 8) add_byte((word >> shift) & 0xFFU);
  }
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  void add_byte(std::uint64_t byte) { value_ = (value_ ^ byte) * 0x100000001B3ULL; }

  std::uint64_t value_ = 0xCBF29CE484222325ULL;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/recording.ipp>
#endif
