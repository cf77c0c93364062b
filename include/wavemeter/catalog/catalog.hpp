#pragma once

#include <wavemeter/catalog/definitions/model.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/expr/any_formula.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter {

/// Metrics, the panels that arrange them, and rules of advice. Copies are cheap and independent.
class catalog {
 public:
  /// The catalogue of AMD GPUs that is compiled in. Copy it to add to it.
  static const catalog& builtin();

  /// An empty catalogue for a schema of your own, which must outlive it.
  explicit catalog(const schema_info& schema);
  explicit catalog(detail::catalog_model model);

  /// Adds a metric file, which may refer to what is there. On an error, nothing is added.
  void add_file(const std::filesystem::path& path);
  /// The same for text; errors call it `name`.
  void add_text(std::string_view text, std::string_view name = "metrics");

  /// The counters that a formula needs on an arch, through any keys and variables in it.
  [[nodiscard]] std::vector<std::string> counters(const any_formula& formula, const schema_info& schema,
                                                  normalization per = normalization::per_kernel) const;

  friend const detail::catalog_model& model_of(const catalog& metrics) { return *metrics.model_; }

 private:
  std::shared_ptr<const detail::catalog_model> model_;
};

namespace detail {

/// The catalogue that an option names: by default, the built-in one.
inline const catalog_model& model_or_builtin(const catalog* metrics) {
  return model_of(metrics != nullptr ? *metrics : catalog::builtin());
}

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/definitions/catalog.ipp>
#endif
