#pragma once

// The tables of operators and of samples. No catalogue has them, since most profiles have nothing for them.

#include <wavemeter/catalog/analyze_options.hpp>
#include <wavemeter/catalog/definitions/model.hpp>
#include <wavemeter/catalog/report.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace wavemeter::detail {

class annotation_tables {
 public:
  /// Takes the blocks that are about these tables out of `blocks`, which becomes nothing if no others are
  /// left. Tables of the catalogue keep their ids.
  annotation_tables(const catalog_model& model, std::optional<std::vector<std::string>>& blocks);

  /// Adds those that are wanted and have rows. It is an error if one that a block named has none.
  void add_to(report& found, const selection& dispatches, const analyze_options& options) const;

 private:
  enum class wish { none, if_any, named };

  /// For the operators, and then for the samples by each `sample_detail`.
  std::array<wish, 4> wishes_{};
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/annotations/annotation_tables.ipp>
#endif
