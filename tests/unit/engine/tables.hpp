#pragma once

#include <wavemeter/catalog/evaluate.hpp>
#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/parse/formula.hpp>

#include <string>
#include <utility>
#include <vector>

namespace test {

namespace wm = wavemeter;

inline constexpr double none = wm::detail::missing_value;

struct column {
  std::string name;
  std::vector<double> values;
  wm::detail::pass_id pass = 0;
};

/// A synthetic profile. `rest` gives whatever else the test needs of it.
inline wm::any_profile profile_of(const std::vector<column>& columns, wm::detail::table_parts rest = {}) {
  auto source = std::make_shared<wm::detail::memory_source>();
  for (const column& next : columns) {
    rest.columns.push_back({next.name, next.pass});
    rest.launches.count = next.values.size();
    source->own(next.values);
  }
  rest.source = std::move(source);
  return wm::any_profile{std::make_shared<wm::detail::table>(std::move(rest))};
}

inline wm::result eval(const std::string& formula, const wm::selection& dispatches,
                       const wm::evaluate_options& options = {}) {
  return wm::evaluate(wm::runtime(formula), dispatches, options);
}

}  // namespace test
