#pragma once

#include <wavemeter/data/column_index.hpp>
#include <wavemeter/eval/summary/recording.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// The columns that a recorder can be fed, for its formulas to be compiled against.
class recorder_columns {
 public:
  /// What a column holds: a handle's sum, or one of its instances.
  struct source {
    std::uint32_t handle;
    int instance;
  };

  /// With no `collected` names, all of the schema's counters are taken to be.
  recorder_columns(const schema_info& schema, std::span<const std::string> collected);

  /// Offers instances `first` to `last` of a counter too, as far as it has them.
  void add_instances(std::string_view counter, unsigned first, unsigned last);

  [[nodiscard]] column_index index() const { return column_index{columns_}; }
  [[nodiscard]] source source_of(column_id column) const { return sources_[column]; }
  /// By handle: the launch fields, the schema's counters, then those beyond the schema.
  [[nodiscard]] const std::vector<counter_info>& handles() const { return handles_; }
  [[nodiscard]] std::optional<std::uint32_t> handle_of(std::string_view name) const;
  [[nodiscard]] std::string_view schema_name() const { return schema_name_; }

 private:
  void add_column(std::uint32_t handle, int instance);

  std::string_view schema_name_;
  /// Owns the names beyond the schema, and stays put when this is moved.
  std::shared_ptr<const std::vector<std::string>> collected_;
  std::vector<counter_info> handles_;
  std::vector<bool> is_collected_;
  std::vector<column_info> columns_;
  std::vector<source> sources_;
};

/// What a recorder and its forks share.
struct recorder_layout {
  recorder_columns columns;
  std::shared_ptr<const recording> plan;
  /// The handles of the counters to collect, in order of first use.
  std::vector<std::uint32_t> needed{};
  system_info system{};
};

using recorder_compiler =
    std::function<std::shared_ptr<const recording>(const column_index&, const system_info&)>;

/// An error if the system is of another arch than the schema.
std::shared_ptr<const recorder_layout> lay_out_recorder(const schema_info& schema, recorder_columns columns,
                                                        const system_info& system,
                                                        const recorder_compiler& compile);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/summary/recorder_layout.ipp>
#endif
