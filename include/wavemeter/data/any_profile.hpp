#pragma once

#include <wavemeter/data/table.hpp>

#include <memory>
#include <span>
#include <string>
#include <utility>

namespace wavemeter {

/// A profile whose arch is known only at run time. Copies share the data.
class any_profile {
 public:
  explicit any_profile(std::shared_ptr<const detail::table> table) : table_{std::move(table)} {}

  /// The path that it was loaded from.
  [[nodiscard]] const std::string& name() const WAVEMETER_LIFETIME_BOUND { return table_->name(); }
  /// The number of dispatches.
  [[nodiscard]] std::size_t size() const { return table_->size(); }
  [[nodiscard]] const system_info& system() const WAVEMETER_LIFETIME_BOUND { return table_->system(); }
  /// Null when the arch is unknown or has no schema.
  [[nodiscard]] const schema_info* schema() const { return table_->schema(); }
  /// Indexed by `kernel_id`, so the hottest comes first.
  [[nodiscard]] std::span<const std::string> kernel_names() const WAVEMETER_LIFETIME_BOUND {
    return table_->kernel_names();
  }
  /// The ranks or nodes; a profile of one process has one, without a name.
  [[nodiscard]] std::span<const std::string> node_names() const WAVEMETER_LIFETIME_BOUND {
    return table_->node_names();
  }
  /// What was missing, completed or corrected while reading.
  [[nodiscard]] std::span<const std::string> warnings() const WAVEMETER_LIFETIME_BOUND {
    return table_->warnings();
  }
  /// Whether it has samples of the program counter, and whether any dispatch lies in a ROCTx range or an
  /// operator.
  [[nodiscard]] bool has_samples() const { return !table_->annotated().samples.tallies.empty(); }
  [[nodiscard]] bool has_operators() const { return !table_->annotated().operator_of_row.empty(); }

  friend const detail::table& table_of(const any_profile& profile) { return *profile.table_; }

 private:
  std::shared_ptr<const detail::table> table_;
};

}  // namespace wavemeter
