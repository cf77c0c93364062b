#pragma once

#include <wavemeter/core/ids.hpp>
#include <wavemeter/data/any_profile.hpp>
#include <wavemeter/data/row_set.hpp>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter {

/// Some of a profile's dispatches, ready to evaluate. A profile converts to the selection of all of them.
class selection {
 public:
  selection(const any_profile& profile)  // NOLINT(google-explicit-constructor)
      : profile_{profile}, rows_{0, profile.size()} {}
  selection(any_profile profile, detail::row_set rows)
      : profile_{std::move(profile)}, rows_{std::move(rows)} {}

  [[nodiscard]] const any_profile& profile() const WAVEMETER_LIFETIME_BOUND { return profile_; }
  [[nodiscard]] std::size_t size() const { return rows_.size(); }

  friend const detail::row_set& rows_of(const selection& dispatches) { return dispatches.rows_; }

 private:
  any_profile profile_;
  detail::row_set rows_;
};

/// The command line's selection flags. The fields that are given intersect.
struct dispatch_filter {
  /// Ids as in the file: "2", "2-7", "> 2", "<= 9".
  std::vector<std::string> dispatches{};
  std::vector<kernel_id> kernels{};
  std::vector<gpu_id> gpus{};
  /// Each kernel's launches, counted from 1 and written like `dispatches`.
  std::vector<std::string> launches{};
  std::vector<std::string> nodes{};
  /// Tells which kernel names to keep.
  std::function<bool(std::string_view)> kernel_name{};
  /// What errors call `kernel_name`, such as the pattern that it searches for.
  std::string kernel_name_label{};
  /// Globs for the path of an operator or a ROCTx range, in which `*` crosses slashes. They select what it
  /// launched, itself or through the operators within it.
  std::vector<std::string> operators{};
  /// "torch" or "triton", if only the operators of that one are to match.
  std::string operator_backend{};
};

/// The dispatches that pass `filter`. A value that matches nothing, or an empty outcome, is an error.
selection select(const any_profile& profile, const dispatch_filter& filter);

/// What to report separately. `grid` is each launch shape of each kernel: its grid and its workgroup's size.
/// `operator_path` is the innermost operator or range that launched a dispatch.
enum class grouping { none, kernel, dispatch, gpu, node, grid, operator_path };

/// How flags and reports spell the groupings, in their order.
inline constexpr std::array<std::string_view, 7> grouping_names{"none", "kernel", "dispatch", "gpu",
                                                                "node", "grid",   "operator"};

namespace detail {

constexpr std::string_view name_of_grouping(grouping by) {
  return grouping_names.at(static_cast<std::size_t>(by));
}

/// In the name of a group by grid, this follows the kernel's.
inline constexpr std::string_view grid_mark = " [grid ";

inline constexpr std::string_view outside_operators = "(outside any range)";
/// It follows "the profile has no".
inline constexpr std::string_view no_operators_cause =
    "operators or ROCTx ranges; they come from a *marker_api_trace.csv beside its counters";

struct row_groups {
  std::vector<std::string> names;
  std::vector<row_set> rows;
};

/// The rows of all the groups, in order.
row_set merged_rows(std::span<const row_set> groups);

/// The groups that are not empty: kernels hottest first, operators by their first launch, the others in
/// ascending order.
row_groups group_rows(const table& data, const row_set& rows, grouping by);

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/data/selection.ipp>
#endif
