#pragma once

#include <wavemeter/core/result.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter {
namespace detail {
class summary_data;
}

/// What a list of formulas needs to know of some dispatches, kernel by kernel. Its size does not depend on
/// the number of dispatches, unless the formulas have quantiles or nested reductions.
class summary {
 public:
  /// Of no formulas and no dispatches. It merges with any summary.
  summary();
  explicit summary(detail::summary_data data);
  summary(const summary& other);
  summary(summary&& other) noexcept;
  summary& operator=(const summary& other);
  summary& operator=(summary&& other) noexcept;
  ~summary();

  /// The kernels that have dispatches, in order of first mention.
  [[nodiscard]] std::vector<std::string> kernels() const;
  [[nodiscard]] std::size_t dispatches() const;
  [[nodiscard]] std::size_t dispatches(std::string_view kernel) const;

  /// Each formula's value over all the dispatches.
  [[nodiscard]] std::vector<result> values() const;
  /// Each formula's value over one kernel's dispatches, of which there may be none.
  [[nodiscard]] std::vector<result> values(std::string_view kernel) const;

  /// What was doubtful or left out when the dispatches were read or collected.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// Adds the dispatches of `other`. A summary of other formulas, specs or counters is an error, unless it is
  /// what another release made of the same request.
  void merge(const summary& other);

  /// The summary as bytes that are the same on every machine, with a format version and a checksum.
  [[nodiscard]] std::string serialize() const;
  /// The bytes hold the formulas and the panels, so the result has values by itself. Those from release 1.0.0
  /// do not, and have values once they are merged with a summary of the same request.
  static summary deserialize(std::string_view bytes);

  /// Null for the summary of nothing.
  friend const detail::summary_data* data_of(const summary& gathered) { return gathered.data_.get(); }
  friend detail::summary_data* data_of(summary& gathered) { return gathered.data_.get(); }

 private:
  std::unique_ptr<detail::summary_data> data_;
};

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/summary/summary.ipp>
#endif
