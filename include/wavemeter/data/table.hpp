#pragma once

#include <wavemeter/core/ids.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/annotations.hpp>
#include <wavemeter/data/column_index.hpp>
#include <wavemeter/data/column_source.hpp>
#include <wavemeter/schema/schema_info.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <algorithm>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace wavemeter::detail {

/// Which launch each row is. A vector has an entry per row, or is empty: ids then count from `first_id`,
/// and all rows are of the first kernel, `only_gpu` and the first node.
struct launch_list {
  std::size_t count = 0;
  std::vector<std::uint64_t> ids{};
  std::vector<std::uint32_t> kernels{};  ///< Indices into `kernel_names`.
  std::vector<std::uint32_t> gpus{};
  std::vector<std::uint32_t> nodes{};  ///< Indices into `node_names`.
  std::vector<std::string> kernel_names{};
  std::vector<std::string> node_names{};
  std::uint64_t first_id = 0;
  std::uint32_t only_gpu = 0;
};

struct less_ignoring_case {
  using is_transparent = void;
  bool operator()(std::string_view a, std::string_view b) const {
    const auto upper = [](char c) { return to_upper(c); };
    return std::ranges::lexicographical_compare(a, b, {}, upper, upper);
  }
};

/// A row of roofline.csv: one device's measured ceilings, by the file's column names (`HBMBw`, ...).
struct measured_ceilings {
  std::uint32_t device = 0;
  std::map<std::string, double, less_ignoring_case> values{};
};

/// What a reader hands over. Rows are in launch order: by node, then by id.
struct table_parts {
  /// The path that was opened, or another name for reports.
  std::string name{};
  launch_list launches{};
  /// In the order of the source's column ids. Times are a column `Duration`, in nanoseconds.
  std::vector<column_info> columns{};
  std::shared_ptr<const column_source> source{};
  system_info system{};
  /// Null when the arch is unknown or has no schema.
  const schema_info* schema = nullptr;
  std::vector<measured_ceilings> ceilings{};
  /// For the user: what was missing, completed or corrected while reading.
  std::vector<std::string> warnings{};
  annotations annotated{};
};

/// Dispatches and their counters: the one untyped table under every profile. It is immutable, can be
/// shared between threads, and always lives in a `shared_ptr`.
class table : public std::enable_shared_from_this<table> {
 public:
  explicit table(table_parts parts);

  [[nodiscard]] std::size_t size() const { return parts_.launches.count; }
  [[nodiscard]] const std::string& name() const { return parts_.name; }
  [[nodiscard]] const system_info& system() const { return parts_.system; }
  [[nodiscard]] const schema_info* schema() const { return parts_.schema; }
  [[nodiscard]] const column_index& columns() const { return columns_; }
  [[nodiscard]] const column_source& source() const { return *parts_.source; }
  [[nodiscard]] std::span<const measured_ceilings> ceilings() const { return parts_.ceilings; }
  [[nodiscard]] std::span<const std::string> warnings() const { return parts_.warnings; }
  [[nodiscard]] const annotations& annotated() const { return parts_.annotated; }

  /// Indexed by `kernel_id`, so the hottest comes first.
  [[nodiscard]] std::span<const std::string> kernel_names() const { return parts_.launches.kernel_names; }
  [[nodiscard]] std::span<const std::string> node_names() const { return parts_.launches.node_names; }

  [[nodiscard]] dispatch_id id(row_index row) const {
    return dispatch_id{entry(parts_.launches.ids, row, parts_.launches.first_id + row)};
  }
  [[nodiscard]] kernel_id kernel(row_index row) const {
    return kernel_id{entry(parts_.launches.kernels, row, 0)};
  }
  [[nodiscard]] gpu_id gpu(row_index row) const {
    return gpu_id{entry(parts_.launches.gpus, row, parts_.launches.only_gpu)};
  }
  [[nodiscard]] std::uint32_t node(row_index row) const { return entry(parts_.launches.nodes, row, 0); }
  /// Which launch of its kernel on its node the row is, from 1.
  [[nodiscard]] std::uint32_t launch(row_index row) const;

  /// A whole column as it is now; empty if there is none of that name. The engine does not need this.
  [[nodiscard]] std::vector<double> values(std::string_view column) const;
  /// Each row's time in nanoseconds; empty when the profile has no times.
  [[nodiscard]] std::vector<double> durations() const { return values("Duration"); }
  [[nodiscard]] double value(column_id column, row_index row) const;

 private:
  template <class Number>
  static Number entry(const std::vector<Number>& values, row_index row,
                      std::type_identity_t<Number> otherwise) {
    return values.empty() ? otherwise : values[row];
  }

  /// For a column that is not in memory: it is read on first use.
  [[nodiscard]] const std::vector<double>& kept(column_id column) const;
  void rank_kernels();
  void number_launches() const;

  table_parts parts_;
  column_index columns_;
  mutable std::mutex kept_lock_;
  /// Few jobs ask for them.
  mutable std::vector<std::uint32_t> launch_numbers_;
  mutable std::atomic<bool> has_launch_numbers_{false};
  mutable std::map<column_id, std::vector<double>> kept_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/data/table.ipp>
#endif
