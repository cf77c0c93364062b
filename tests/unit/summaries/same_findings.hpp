#pragma once

// Checks that a summary says what a profile does, up to the rounding of sums taken in another order.

#include <wavemeter/catalog/summarize.hpp>

#include <string>
#include <tuple>
#include <vector>

#include <support/catch.hpp>

namespace same {

namespace wm = wavemeter;

inline void check(const wm::result& found, const wm::result& expected) {
  CHECK(found.why() == expected.why());
  CHECK(found.note() == expected.note());
  CHECK(found.value_or(0) == Approx(expected.value_or(0)).epsilon(1e-12));
}

template <class Item>
void check_each(const std::vector<Item>& found, const std::vector<Item>& expected, auto check_item) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) check_item(found[i], expected[i]);
}

inline void check(const wm::roofline_model& found, const wm::roofline_model& expected) {
  const auto check_ceiling = [](const wm::ceiling& a, const wm::ceiling& b) {
    CHECK(std::tie(a.name, a.measured, a.mark) == std::tie(b.name, b.measured, b.mark));
    check(a.rate, b.rate);
  };
  CHECK(found.operation == expected.operation);
  check_each(found.memory, expected.memory, check_ceiling);
  check_each(found.compute, expected.compute, check_ceiling);
  check_each(found.kernels, expected.kernels, [](const wm::roofline_kernel& a, const wm::roofline_kernel& b) {
    CHECK(std::tie(a.id.value, a.name, a.bound, a.memory_bound, a.verdict) ==
          std::tie(b.id.value, b.name, b.bound, b.memory_bound, b.verdict));
    check(a.performance, b.performance);
    check(a.percent_of_roof, b.percent_of_roof);
    check_each(a.points, b.points, [](const wm::roofline_point& c, const wm::roofline_point& d) {
      check(c.intensity, d.intensity);
      check(c.bandwidth, d.bandwidth);
    });
  });
}

inline void check_finding(const wm::finding& found, const wm::finding& expected) {
  CHECK(std::tie(found.rule, found.title, found.remedy) ==
        std::tie(expected.rule, expected.title, expected.remedy));
  CHECK(found.kind == expected.kind);
  CHECK(found.gain.value_or(-1) == Approx(expected.gain.value_or(-1)).epsilon(1e-9));
  check_each(found.metrics, expected.metrics, [](const wm::evidence& a, const wm::evidence& b) {
    CHECK(std::tie(a.key, a.unit, a.description, a.note) == std::tie(b.key, b.unit, b.description, b.note));
    CHECK(a.value == Approx(b.value).epsilon(1e-12));
  });
}

inline void check(const wm::advice& found, const wm::advice& expected) {
  CHECK(found.selected_kernels == expected.selected_kernels);
  CHECK(found.unchecked_rules == expected.unchecked_rules);
  check_each(found.kernels, expected.kernels, [](const wm::kernel_advice& a, const wm::kernel_advice& b) {
    CHECK(std::tie(a.id.value, a.name, a.dispatches) == std::tie(b.id.value, b.name, b.dispatches));
    check(a.time_share, b.time_share);
    check_finding(a.bound.value_or(wm::finding{}), b.bound.value_or(wm::finding{}));
    check_each(a.findings, b.findings, check_finding);
  });
}

/// Also after a trip through bytes.
inline void check_summary(const wm::summary& made, const wm::any_profile& profile,
                          wm::averaging average = wm::averaging::pooled) {
  for (const wm::summary& found : {made, wm::summary::deserialize(made.serialize())}) {
    for (const std::size_t listed : {0U, 2U}) {
      const wm::advise_options options{.listed = listed, .average = average};
      check(wm::advise(found, options), wm::advise(profile, options));
    }
    for (const auto& types :
         std::vector<std::vector<std::string>>{{}, {"FP64", "BF16"}, {"I8"}, {"I32"}, {"I8", "I64"}}) {
      const wm::roofline_options options{.data_types = types, .average = average};
      check(wm::roofline(found, options), wm::roofline(profile, options));
    }
  }
}

}  // namespace same
