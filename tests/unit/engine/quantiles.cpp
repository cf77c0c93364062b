#include "tables.hpp"

#include <support/catch.hpp>
#include <wavemeter/eval/run/quantile_sieve.hpp>
#include <wavemeter/eval/run/quantiles.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace {

using namespace test;
namespace detail = wavemeter::detail;

constexpr std::size_t sifted_rows = 40'003;

double quantile_by_sorting(std::vector<double> values, double fraction) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::sort(values.begin(), values.end());
  const double position = fraction * static_cast<double>(values.size() - 1);
  const double below = values[static_cast<std::size_t>(position)];
  return below +
         (values[static_cast<std::size_t>(std::ceil(position))] - below) * (position - std::floor(position));
}

void check_quantiles_of(const std::vector<double>& values) {
  const std::array fractions{0.0, 0.002, 0.25, 0.26, 0.5, 0.75, 1.0};
  std::vector<wm::any_formula> formulas;
  formulas.reserve(fractions.size());
  for (const double fraction : fractions)
    formulas.push_back(wm::runtime(detail::concat("QUANTILE(X, ", fraction, ')')));
  const auto found = wm::evaluate_all(formulas, profile_of({{"X", values}}), {.run = {.threads = 3}});
  for (std::size_t i = 0; i < fractions.size(); ++i)
    REQUIRE(found.values[i].value() == quantile_by_sorting(values, fractions.at(i)));
}

}  // namespace

TEST_CASE("quantiles are exact whatever the order and however much repeats") {
  const auto with = std::min(GENERATE(detail::instruction_set::portable, detail::instruction_set::avx512),
                             detail::best_instruction_set());
  std::mt19937 random{3};
  const std::vector<double> fractions{0, 0.01, 0.25, 0.5, 0.75, 1};
  for (int round = 0; round < 200; ++round) {
    std::vector<double> values(1 + random() % 600);
    const std::size_t distinct = 1 + random() % (round % 2 == 0 ? 4 : 1000);
    for (double& next : values) next = static_cast<double>(random() % distinct);
    if (round % 7 == 0) std::ranges::replace(values, 1.0, std::numeric_limits<double>::infinity());
    std::vector<double> sorted = values;
    std::sort(sorted.begin(), sorted.end());
    if (round % 5 == 0) values.assign(sorted.rbegin(), sorted.rend());
    detail::place_quantiles(values, fractions, with);
    for (const double fraction : fractions) {
      const detail::quantile_place place{fraction, values.size()};
      REQUIRE(values[place.rank] == sorted[place.rank]);
      REQUIRE(values[place.last_rank()] == sorted[place.last_rank()]);
    }
    std::sort(values.begin(), values.end());
    REQUIRE(values == sorted);
  }
}

TEST_CASE("quantiles of many dispatches are exact, though few values are kept") {
  REQUIRE_FALSE(detail::sampled_rows({0, sifted_rows}).empty());
  std::mt19937 random{5};
  const auto [distinct, one_in] =
      GENERATE(table<unsigned, unsigned>({{1, 1}, {3, 1}, {40, 2}, {1'000'000, 1}, {1'000'000, 3000}}));
  std::vector<double> values(sifted_rows);
  for (double& next : values)
    next = random() % one_in == 0 ? static_cast<double>(random() % distinct) / 7 : none;
  check_quantiles_of(values);
}

TEST_CASE("quantiles are exact when the sample misleads") {
  std::vector<double> values(sifted_rows);
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = static_cast<double>(row * 7919 % 10007);
  const bool is_one_value = GENERATE(true, false);
  detail::sampled_rows({0, sifted_rows}).for_each([&](detail::row_index row) {
    values[row] = is_one_value ? -1 : -1.0 - row;
  });
  check_quantiles_of(values);
}

TEST_CASE("a sieve keeps a small share of the values, and the same on every CPU") {
  const detail::stage plan{.series = {{.fractions = {0.25, 0.5, 0.75}}}, .with_quantiles = {0}};
  std::mt19937 random{6};
  std::vector<double> values(100 * detail::block_rows);
  for (double& next : values) next = random() % 50 == 0 ? none : static_cast<double>(random());
  detail::stage_summary sample{plan};
  std::copy_if(values.begin(), values.begin() + 4000, std::back_inserter(sample.kept[0]),
               [](double value) { return !std::isnan(value); });
  const detail::quantile_sieve sieve{plan, sample, 1};
  const auto sifted_with = [&](detail::instruction_set isa) {
    detail::stage_summary whole{plan};
    for (std::size_t first = 0; first < values.size(); first += detail::block_rows)
      sieve.sift(0, std::span{values}.subspan(first, detail::block_rows), detail::block_rows, whole, isa);
    return std::pair{whole.kept[0], whole.sifted};
  };
  const auto portable = sifted_with(detail::instruction_set::portable);
  CHECK(portable.first.size() < values.size() / 4);
  CHECK(portable == sifted_with(std::min(detail::instruction_set::avx2, detail::best_instruction_set())));
  CHECK(portable == sifted_with(detail::best_instruction_set()));
}
