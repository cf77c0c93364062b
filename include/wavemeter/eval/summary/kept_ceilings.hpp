#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/data/table.hpp>
#include <wavemeter/eval/summary/words.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <utility>

namespace wavemeter::detail {

/// The name of the first ceiling that is too far apart in the two for them to be of like GPUs, or null.
inline const std::string* first_unlike_ceiling(const measured_ceilings& one, const measured_ceilings& other) {
  constexpr double unlike_ratio = 1.5;
  for (const auto& [name, value] : other.values) {
    const auto same = one.values.find(name);
    if (same == one.values.end()) continue;
    const double least = std::min(value, same->second);
    if (least > 0 && std::max(value, same->second) > unlike_ratio * least) return &name;
  }
  return nullptr;
}

/// The measured ceilings that a summary's roofline stands under: those of its first profile that had some.
struct kept_ceilings {
  measured_ceilings measured{};
  /// To be said only with the roofline.
  std::set<std::string> warnings{};

  void merge(const kept_ceilings& other) {
    warnings.insert(other.warnings.begin(), other.warnings.end());
    if (measured.values.empty()) {
      measured = other.measured;
    } else if (const std::string* name = first_unlike_ceiling(measured, other.measured)) {
      warnings.insert(concat("the merged profiles measured unlike ceilings, such as ", *name,
                             "; the roofline has those of the first"));
    }
  }

  void write(word_writer& out) const {
    out.list(measured.values, [&](const auto& rate) {
      out.text(rate.first);
      out.real(rate.second);
    });
    out.list(warnings, [&](const std::string& warning) { out.text(warning); });
  }

  void read(word_reader& in) {
    for (auto& rate : in.list([&] { return std::pair<std::string, double>{in.text(), in.real()}; })) {
      word_reader::require(std::isfinite(rate.second));
      measured.values.insert(std::move(rate));
    }
    for (std::string& warning : in.texts()) warnings.insert(std::move(warning));
  }
};

}  // namespace wavemeter::detail
