#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/data/any_profile.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace wavemeter {

/// What `borrow` knows besides the columns. A span has an entry per dispatch, or is empty; these are copied.
struct borrow_options {
  /// What reports call the run.
  std::string name{};
  system_info system{};
  std::vector<std::string> kernel_names{};
  /// Indices into `kernel_names`. By default, all dispatches are of one kernel.
  std::span<const std::uint32_t> kernels{};
  /// By default, all are on GPU 0.
  std::span<const std::uint32_t> gpus{};
  /// Ascending. By default, they count from 0.
  std::span<const std::uint64_t> ids{};
};

namespace detail {

/// One of the spans is empty.
struct lent_column {
  std::string name{};
  std::span<const double> reals{};
  std::span<const std::uint64_t> counts{};

  [[nodiscard]] std::size_t size() const { return reals.size() + counts.size(); }
};

any_profile borrowed_table(const schema_info& schema, std::span<const lent_column> columns,
                           const borrow_options& options);

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/views/borrowed_table.ipp>
#endif
