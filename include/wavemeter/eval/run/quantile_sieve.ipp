#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/eval/run/quantile_sieve.hpp>
#include <wavemeter/eval/run/quantiles.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

#ifdef WAVEMETER_X86
#include <immintrin.h>
#endif

namespace wavemeter::detail {

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

WAVEMETER_INLINE row_set sampled_rows(const row_set& rows) {
  constexpr std::size_t worth_sifting = 32768;
  row_set sample;
  if (rows.size() < worth_sifting) return sample;
  // This balances the sample against what passes.
  const auto stretch = static_cast<std::size_t>(std::cbrt(static_cast<double>(rows.size())) / 2);
  // One from anywhere in each stretch, since launches repeat in cycles.
  std::uint64_t state = 0;
  for (std::size_t first = 0; first + stretch <= rows.size(); first += stretch) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    row_index row = 0;
    rows.copy(first + (state >> 33U) % stretch, {&row, 1});
    sample.append(row);
  }
  return sample;
}

WAVEMETER_INLINE std::vector<quantile_sieve::bracket> quantile_sieve::brackets_around(
    std::span<const double> fractions, std::span<double> sample) {
  // In standard deviations of a quantile's rank in the sample: one bracket in 150,000 misses.
  constexpr double reach = 4.5;
  constexpr double least_margin = 8;
  const auto size = static_cast<double>(sample.size());
  std::vector<double> ends;
  for (const double fraction : fractions) {
    const double margin = reach * std::sqrt(size * fraction * (1 - fraction)) + least_margin;
    ends.insert(ends.end(), {fraction * size - margin, fraction * size + margin});
  }
  std::vector<std::size_t> ranks;
  for (const double end : ends) {
    if (end >= 0 && end < size) ranks.push_back(static_cast<std::size_t>(end));
  }
  place_ranks(sample, ranks);
  const auto value_at = [&](double end) {
    return end < 0 ? -unbounded : (end < size ? sample[static_cast<std::size_t>(end)] : unbounded);
  };

  std::vector<bracket> made;
  for (std::size_t i = 0; i < ends.size(); i += 2) {
    bracket next{value_at(ends[i]), value_at(ends[i + 1])};
    for (; !made.empty() && made.back().high >= next.low; made.pop_back())
      next = {std::min(next.low, made.back().low), std::max(next.high, made.back().high)};
    made.push_back(next);
  }
  return made;
}

WAVEMETER_INLINE quantile_sieve::quantile_sieve(const stage& plan, stage_summary& sample, unsigned threads)
    : plan_{&plan}, series_(plan.series.size()) {
  parallel_for(plan.with_quantiles.size(), threads, [&](std::size_t index, unsigned) {
    const std::size_t series = plan.with_quantiles[index];
    series_[series] = {.brackets = brackets_around(plan.series[series].fractions, sample.kept[series]),
                       .place = index};
  });
  for (series_brackets& each : series_) {
    each.first_count = counts_;
    counts_ += 2 * each.brackets.size();
  }
}

struct quantile_sieve::block_sifter {
  std::span<const bracket> brackets;
  std::span<const double> values;
  std::uint64_t* counts;
  double* passed;

  /// Returns how many passed.
  template <class Lanes>
  [[nodiscard, gnu::always_inline]] std::size_t run() const {
    std::array<std::uint64_t, block_rows> passes;
    std::fill_n(passes.begin(), values.size(), 0);
    for (std::size_t index = 0; index < brackets.size(); ++index) {
      const auto [low, high] = brackets[index];
      const std::uint64_t is_kept = low < high ? 1 : 0;
      std::uint64_t below = 0;
      std::uint64_t up_to_end = 0;
      for (std::size_t i = 0; i < values.size(); ++i) {
        const std::uint64_t is_below = values[i] < low ? 1 : 0;
        const std::uint64_t is_up_to_end = values[i] <= high ? 1 : 0;
        below += is_below;
        up_to_end += is_up_to_end;
        passes[i] |= (is_up_to_end - is_below) & is_kept;
      }
      counts[2 * index] += below;
      counts[2 * index + 1] += up_to_end;
    }
    std::size_t count = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      passed[count] = values[i];
      count += passes[i];
    }
    return count;
  }

#ifdef WAVEMETER_X86
  /// For a multiple of eight values.
  [[nodiscard, WAVEMETER_AVX512]] std::size_t run_with_avx512() const {
    std::array<std::uint8_t, block_rows / 8> passes{};
    const __m512i one = _mm512_set1_epi64(1);
    for (std::size_t index = 0; index < brackets.size(); ++index) {
      const auto [low, high] = brackets[index];
      const unsigned kept_lanes = low < high ? 0xFF : 0;
      __m512i below = _mm512_setzero_si512();
      __m512i up_to_end = below;
      for (std::size_t i = 0; i < values.size() / 8; ++i) {
        const __m512d eight = _mm512_loadu_pd(&values[8 * i]);
        const __mmask8 are_below = _mm512_cmp_pd_mask(eight, _mm512_set1_pd(low), _CMP_LT_OQ);
        const __mmask8 are_up_to_end = _mm512_cmp_pd_mask(eight, _mm512_set1_pd(high), _CMP_LE_OQ);
        below = _mm512_mask_add_epi64(below, are_below, below, one);
        up_to_end = _mm512_mask_add_epi64(up_to_end, are_up_to_end, up_to_end, one);
        passes[i] |= static_cast<std::uint8_t>(static_cast<unsigned>(are_up_to_end ^ are_below) & kept_lanes);
      }
      for (int lane = 0; lane < 8; ++lane) {
        counts[2 * index] += static_cast<std::uint64_t>(below[lane]);
        counts[2 * index + 1] += static_cast<std::uint64_t>(up_to_end[lane]);
      }
    }
    double* end = passed;
    for (std::size_t i = 0; i < values.size() / 8; ++i) {
      const __m512d eight = _mm512_loadu_pd(&values[8 * i]);
      _mm512_storeu_pd(end, _mm512_mask_compress_pd(eight, passes[i], eight));
      end += std::popcount(passes[i]);
    }
    return static_cast<std::size_t>(end - passed);
  }
#endif

  [[nodiscard]] std::size_t run_with(instruction_set isa) const {
#ifdef WAVEMETER_X86
    if (isa == instruction_set::avx512 && values.size() % 8 == 0) return run_with_avx512();
#endif
    return with_lanes(*this, isa);
  }
};

WAVEMETER_INLINE void quantile_sieve::sift(std::size_t series, std::span<const double> values,
                                           std::size_t rows, stage_summary& into,
                                           instruction_set with) const {
  std::array<double, block_rows> passed;
  if (values.size() < rows) {
    std::fill_n(passed.begin(), rows, values.front());
    values = std::span{passed}.first(rows);
  }
  into.sifted.resize(counts_);
  const series_brackets& own = series_[series];
  const std::size_t count =
      block_sifter{own.brackets, values, &into.sifted[own.first_count], passed.data()}.run_with(with);
  into.kept[series].insert(into.kept[series].end(), passed.data(), passed.data() + count);
}

WAVEMETER_INLINE void quantile_sieve::collect(stage_summary& part) {
  passed_values taken;
  for (const std::size_t series : plan_->with_quantiles)
    taken.starts.push_back(taken.starts.back() + part.kept[series].size());
  taken.values.reserve(taken.starts.back());
  for (const std::size_t series : plan_->with_quantiles) {
    taken.values.insert(taken.values.end(), part.kept[series].begin(), part.kept[series].end());
    part.kept[series].clear();
  }
  const std::lock_guard guard{lock_};
  passed_.push_back(std::move(taken));
}

/// The value of some rank among all of a series' values: either known, or at a rank among the kept ones.
struct quantile_sieve::ranked_value {
  std::optional<double> known{};
  std::optional<std::size_t> kept_rank{};
};

/// Two for each fraction. One that has neither member lies in no bracket.
WAVEMETER_INLINE std::vector<quantile_sieve::ranked_value> quantile_sieve::wanted_values(
    std::size_t series, const stage_summary& whole) const {
  const auto find = [&](std::size_t rank) -> ranked_value {
    const std::uint64_t* counts = &whole.sifted[series_[series].first_count];
    std::size_t kept_before = 0;
    for (const bracket& each : series_[series].brackets) {
      const std::uint64_t below = *counts++;
      const std::uint64_t up_to_end = *counts++;
      const bool is_kept = each.low < each.high;
      if (rank >= below && rank < up_to_end)
        return is_kept ? ranked_value{.kept_rank = kept_before + rank - below} : ranked_value{each.low};
      if (is_kept) kept_before += up_to_end - below;
    }
    return {};
  };
  std::vector<ranked_value> wanted;
  const auto count = static_cast<std::size_t>(whole.series[series].count);
  for (const double fraction : plan_->series[series].fractions) {
    if (count == 0) break;
    const quantile_place place{fraction, count};
    wanted.insert(wanted.end(), {find(place.rank), find(place.last_rank())});
  }
  return wanted;
}

WAVEMETER_INLINE bool quantile_sieve::has_caught_all(const stage_summary& whole) {
  bool has_all = true;
  for (const std::size_t series : plan_->with_quantiles) {
    if (std::ranges::all_of(wanted_values(series, whole),
                            [](auto& each) { return each.known || each.kept_rank; }))
      continue;
    series_[series].brackets = {{-unbounded, unbounded}};
    has_all = false;
  }
  if (!has_all) passed_.clear();
  return has_all;
}

WAVEMETER_INLINE std::vector<double> quantile_sieve::quantiles(std::size_t series,
                                                               const stage_summary& whole) const {
  const std::vector<ranked_value> wanted = wanted_values(series, whole);
  std::vector<std::size_t> ranks;
  for (const ranked_value& each : wanted) {
    if (each.kept_rank) ranks.push_back(*each.kept_rank);
  }
  const std::size_t own = series_[series].place;
  std::size_t size = 0;
  for (const passed_values& part : passed_) size += part.starts[own + 1] - part.starts[own];
  std::vector<double> kept;
  kept.reserve(size);
  for (const passed_values& part : passed_)
    kept.insert(kept.end(), part.values.data() + part.starts[own], part.values.data() + part.starts[own + 1]);
  place_ranks(kept, ranks);
  const auto value_of = [&](const ranked_value& each) {
    return each.kept_rank ? kept[*each.kept_rank] : each.known.value_or(missing_value);
  };
  const std::vector<double>& fractions = plan_->series[series].fractions;
  std::vector<double> found(fractions.size(), missing_value);
  for (std::size_t i = 0; i < wanted.size() / 2; ++i) {
    const quantile_place place{fractions[i], static_cast<std::size_t>(whole.series[series].count)};
    found[i] = place.between(value_of(wanted[2 * i]), value_of(wanted[2 * i + 1]));
  }
  return found;
}

}  // namespace wavemeter::detail
