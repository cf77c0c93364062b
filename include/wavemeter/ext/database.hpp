#pragma once

// A results database: workloads in one SQLite file. Needs SQLite to be linked.

#include <wavemeter/core/config.hpp>
#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/data/selection.hpp>
#include <wavemeter/read/load.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter {

class catalog;

/// How `store_workload` names a workload, and works out its per-kernel metrics.
struct store_options {
  /// Unique in the database. By default the profile's folder, such as "vcopy" or "vcopy/MI200".
  std::string name{};
  std::string team{};
  /// Otherwise a name that exists is an error.
  bool replace = false;
  normalization per = normalization::per_kernel;
  averaging average = averaging::pooled;
  /// Null means the built-in catalogue.
  const catalog* metrics = nullptr;
  execution run{};
};

/// An entry of a database.
struct stored_workload {
  std::string name{};
  std::string team{};
  /// The path that it was imported from.
  std::string source{};
  /// UTC, such as "2025-03-01T12:00:00Z".
  std::string imported_at{};
  std::string gpu_arch{};
  std::string gpu_model{};
  std::size_t kernels = 0;
  std::size_t dispatches = 0;
};

/// The name that `store_workload` gives a profile unless `store_options::name` is set. Compare those of
/// several profiles before storing them with `replace`, or the last takes the others' place.
std::string default_workload_name(const any_profile& profile);

/// Stores the dispatches, their counters and their per-kernel metrics in one transaction, and returns the
/// name. It creates the file if need be, and waits for other writers.
std::string store_workload(const std::filesystem::path& database, const selection& dispatches,
                           const store_options& options = {});

/// A stored workload, which gives the same results as the original. Of the options, those that correct the
/// system information apply. A counter is read when a formula first needs it.
any_profile load_workload(const std::filesystem::path& database, std::string_view name,
                          const load_options& options = {});

/// The stored workloads by name: all, or one team's.
std::vector<stored_workload> list_workloads(const std::filesystem::path& database,
                                            std::string_view team = {});

/// A name that is not there is an error, as is one of another team, if a team is given.
void remove_workload(const std::filesystem::path& database, std::string_view name,
                     std::string_view team = {});

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/ext/database/database.ipp>
#include <wavemeter/ext/database/database_load.ipp>
#include <wavemeter/ext/database/database_store.ipp>
#endif
