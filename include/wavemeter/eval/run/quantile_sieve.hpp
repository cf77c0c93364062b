#pragma once

// Exact quantiles of many dispatches without keeping them all, after Floyd and Rivest: a sample tells roughly
// where each lies, and of the other values only those near it are kept. The rest are counted.

#include <wavemeter/data/instruction_sets.hpp>
#include <wavemeter/data/row_set.hpp>
#include <wavemeter/eval/run/stage_summary.hpp>

#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// The rows that a sieve is made from, always the same ones; none where a sieve would not pay.
row_set sampled_rows(const row_set& rows);

class quantile_sieve {
 public:
  /// `sample` is of the `sampled_rows`, and its kept values are reordered. `plan` must outlive the sieve.
  quantile_sieve(const stage& plan, stage_summary& sample, unsigned threads);

  /// Counts a block's `rows` values in `into.sifted`, and keeps those that pass. One value may stand for all.
  void sift(std::size_t series, std::span<const double> values, std::size_t rows, stage_summary& into,
            instruction_set with) const;

  /// Takes over the values that a part of the rows has kept, in any order. Threads may call it.
  void collect(stage_summary& part);

  /// Once all parts are collected, and merged into `whole`: tells whether every quantile is among what
  /// passed. Where the sample has misled, which is very rare, it forgets what it has, and lets all values
  /// pass.
  bool has_caught_all(const stage_summary& whole);

  /// After that, a series' quantiles, in the order of its fractions.
  [[nodiscard]] std::vector<double> quantiles(std::size_t series, const stage_summary& whole) const;

 private:
  /// The values from `low` to `high`, both included. If those are equal, counting them is enough.
  struct bracket {
    double low;
    double high;
  };

  struct series_brackets {
    /// Apart, and in rising order.
    std::vector<bracket> brackets{};
    /// Where its counts start in `sifted`: for each bracket, the values below it and those up to its end.
    std::size_t first_count = 0;
    /// Its place in `stage::with_quantiles`.
    std::size_t place = 0;
  };

  /// One series after another, each from its place in `starts` up to the next.
  struct passed_values {
    std::vector<double> values{};
    std::vector<std::size_t> starts{0};
  };

  struct block_sifter;
  struct ranked_value;

  static std::vector<bracket> brackets_around(std::span<const double> fractions, std::span<double> sample);
  [[nodiscard]] std::vector<ranked_value> wanted_values(std::size_t series, const stage_summary& whole) const;

  const stage* plan_;
  std::vector<series_brackets> series_;
  std::size_t counts_ = 0;
  std::mutex lock_;
  std::vector<passed_values> passed_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/run/quantile_sieve.ipp>
#endif
