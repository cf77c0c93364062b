#pragma once

#include <wavemeter/core/result.hpp>
#include <wavemeter/data/instruction_sets.hpp>
#include <wavemeter/eval/run/stage_summary.hpp>
#include <wavemeter/expr/arithmetic.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

// The loops over a block, written once for vectors of any width. Everything is forced inline so that it takes
// the instruction set of its caller, and vectors travel by reference because by value they change the ABI.

namespace wavemeter::detail::kernels {

/// A block of values, or, with a mask of zero, one value repeated.
struct operand {
  const double* values;
  std::size_t index_mask;

  [[gnu::always_inline]] double operator[](std::size_t i) const { return values[i & index_mask]; }

  template <class Lanes>
  [[gnu::always_inline]] void load(Lanes& into, std::size_t i) const {
    std::memcpy(&into, values + (i & index_mask), sizeof into);
  }
};

// `x == x` is the test for a value that is not missing.
// NOLINTBEGIN(misc-redundant-expression)

template <op Code, class Lanes>
[[gnu::always_inline]] inline void compare(Lanes& out, const Lanes& a, const Lanes& b) {
  const Lanes no{};
  const Lanes yes = no + 1.0;
  if constexpr (Code == op::less) out = a < b ? yes : no;
  if constexpr (Code == op::less_equal) out = a <= b ? yes : no;
  if constexpr (Code == op::greater) out = a > b ? yes : no;
  if constexpr (Code == op::greater_equal) out = a >= b ? yes : no;
  if constexpr (Code == op::equal) out = a == b ? yes : no;
  if constexpr (Code == op::not_equal) out = a != b ? yes : no;
  if constexpr (Code == op::logical_and) out = ((a != no) & (b != no)) ? yes : no;
  if constexpr (Code == op::logical_or) out = ((a != no) | (b != no)) ? yes : no;
  out = a == a ? out : a;
}

template <class Lanes>
[[gnu::always_inline]] inline void truncate(Lanes& out, const Lanes& a) {
  const Lanes size = a < 0.0 ? -a : a;
  Lanes whole = (size + first_without_fraction) - first_without_fraction;
  whole = whole > size ? whole - 1.0 : whole;
  whole = size < first_without_fraction ? whole : size;
  out = a < 0.0 ? -whole : whole;
}

/// The operations that are missing whenever `b` is.
template <op Code, class Lanes>
[[gnu::always_inline]] inline void choose(Lanes& out, const Lanes& a, const Lanes& b, const Lanes& c) {
  const Lanes zero{};
  if constexpr (Code >= op::less && Code <= op::logical_or) compare<Code>(out, a, b);
  if constexpr (Code == op::smaller) out = b < a ? b : a;
  if constexpr (Code == op::larger) out = b > a ? b : a;
  if constexpr (Code == op::noise_clamp) out = a < zero ? zero : a;
  if constexpr (Code == op::only_with) out = a;
  if constexpr (Code == op::select) out = b != zero ? a : c;
  out = b == b ? out : b;
}

/// `apply`, on all lanes at once.
template <op Code, class Lanes>
[[gnu::always_inline]] inline void compute(Lanes& out, const Lanes& a, const Lanes& b, const Lanes& c) {
  const Lanes zero{};
  if constexpr (Code == op::negate) out = -a;
  if constexpr (Code == op::logical_not) compare<op::equal>(out, a, zero);
  if constexpr (Code == op::is_present) out = a == a ? zero + 1.0 : zero;
  if constexpr (Code == op::is_absent) out = a == a ? zero : zero + 1.0;
  if constexpr (Code == op::to_int) truncate(out, a);
  if constexpr (Code == op::add) out = a + b;
  if constexpr (Code == op::subtract) out = a - b;
  if constexpr (Code == op::multiply) out = a * b;
  if constexpr (Code == op::divide) out = a / (b == zero ? zero + missing_value : b);
  if constexpr (Code >= op::less) choose<Code>(out, a, b, c);
}

template <op Code, class Lanes>
[[gnu::always_inline]] inline void map(double* out, operand a, operand b, operand c, std::size_t rows) {
  for (std::size_t i = 0; i < rows; i += lane_count<Lanes>) {
    Lanes x;
    Lanes y;
    Lanes z;
    Lanes value;
    a.load(x, i);
    b.load(y, i);
    c.load(z, i);
    compute<Code>(value, x, y, z);
    std::memcpy(out + i, &value, sizeof value);
  }
}

/// Maps whichever of `Codes` is `code`, and tells whether one was.
template <class Lanes, op... Codes>
[[gnu::always_inline]] inline bool map_one_of(op code, double* out, operand a, operand b, operand c,
                                              std::size_t rows) {
  return ((code == Codes && (map<Codes, Lanes>(out, a, b, c, rows), true)) || ...);
}

template <class Lanes>
[[gnu::always_inline]] inline void map(op code, double* out, operand a, operand b, operand c,
                                       std::size_t rows) {
  if (map_one_of<Lanes, op::only_with, op::add, op::divide, op::multiply, op::subtract, op::select,
                 op::not_equal, op::to_int, op::larger, op::smaller, op::noise_clamp, op::negate,
                 op::logical_not, op::is_present, op::is_absent, op::less, op::less_equal, op::greater,
                 op::greater_equal, op::equal, op::logical_and, op::logical_or>(code, out, a, b, c, rows)) {
    return;
  }
  for (std::size_t i = 0; i < rows; ++i) out[i] = apply(code, a[i], b[i], c[i]);
}

enum class fold_kind { plain_sum, sum, count, min, max, spread };

/// Folds one more value, or one more in each lane, into `total`. Missing values change nothing, but for a
/// plain sum.
template <fold_kind Kind, class Value>
[[gnu::always_inline]] inline void fold_in(Value& total, const Value& x, double mean) {
  const Value zero{};
  if constexpr (Kind == fold_kind::plain_sum) total += x;
  if constexpr (Kind == fold_kind::sum) total += x == x ? x : zero;
  if constexpr (Kind == fold_kind::count) total += x == x ? zero + 1.0 : zero;
  if constexpr (Kind == fold_kind::min) total = x < total ? x : total;
  if constexpr (Kind == fold_kind::max) total = x > total ? x : total;
  if constexpr (Kind == fold_kind::spread) total += x == x ? (x - mean) * (x - mean) : zero;
}

// NOLINTEND(misc-redundant-expression)

/// Sums are kept in this many parts whatever the vector width, so every CPU adds in the same order.
inline constexpr std::size_t fold_parts = 16;

/// One running fold, spread over `fold_parts` lanes.
template <fold_kind Kind, class Lanes>
struct running_fold {
  static constexpr std::size_t vectors = fold_parts / lane_count<Lanes>;
  static constexpr double start =
      Kind == fold_kind::min ? moments{}.min : (Kind == fold_kind::max ? moments{}.max : 0);
  static constexpr fold_kind joined_by =
      Kind == fold_kind::min || Kind == fold_kind::max ? Kind : fold_kind::sum;

  [[gnu::always_inline]] static void join(auto& total, const auto& part) {
    if constexpr (joined_by == fold_kind::sum) {
      total += part;
    } else {
      fold_in<Kind>(total, part, 0);
    }
  }

  [[gnu::always_inline]] static double over(operand values, std::size_t rows, double mean = 0) {
    const std::size_t in_vectors = rows - rows % fold_parts;
    double total = in_vectors == 0 ? start : over_vectors(values, in_vectors, mean);
    for (std::size_t i = in_vectors; i < rows; ++i) fold_in<Kind>(total, values[i], mean);
    return total;
  }

  [[gnu::always_inline]] static double over_vectors(operand values, std::size_t rows, double mean) {
    Lanes parts[vectors];
#pragma GCC unroll 8
    for (Lanes& part : parts) part = Lanes{} + start;
    for (std::size_t i = 0; i < rows; i += fold_parts) {
#pragma GCC unroll 8
      for (std::size_t v = 0; v < vectors; ++v) {
        Lanes x;
        values.load(x, i + v * lane_count<Lanes>);
        fold_in<Kind>(parts[v], x, mean);
      }
    }
    // The upper half joins the lower half, until one lane is left.
#pragma GCC unroll 8
    for (std::size_t v = vectors - 1; v > 0; --v) join(parts[v - std::bit_floor(v)], parts[v]);
    std::array<double, lane_count<Lanes>> last{};
    std::memcpy(last.data(), &parts[0], sizeof last);
#pragma GCC unroll 4
    for (std::size_t v = last.size() - 1; v > 0; --v) join(last[v - std::bit_floor(v)], last[v]);
    return last[0];
  }
};

template <class Lanes>
[[gnu::always_inline]] inline double plain_sum(operand values, std::size_t rows) {
  return running_fold<fold_kind::plain_sum, Lanes>::over(values, rows);
}

/// `sum` is the values' `plain_sum`.
template <class Lanes>
[[gnu::always_inline]] inline moments moments_of(operand values, std::size_t rows, double sum,
                                                 const series_plan& plan) {
  moments block{.count = static_cast<double>(rows), .sum = sum};
  if (is_missing(block.sum)) {
    if (values.index_mask == 0) return {};
    block.sum = running_fold<fold_kind::sum, Lanes>::over(values, rows);
    block.count = running_fold<fold_kind::count, Lanes>::over(values, rows);
  }
  if (plan.needs_extremes && values.index_mask == 0) {
    block.min = block.max = values[0];
  } else if (plan.needs_extremes) {
    block.min = running_fold<fold_kind::min, Lanes>::over(values, rows);
    block.max = running_fold<fold_kind::max, Lanes>::over(values, rows);
  }
  if (plan.needs_deviation && block.count > 1) {
    block.spread = running_fold<fold_kind::spread, Lanes>::over(values, rows, block.sum / block.count);
  }
  return block;
}

}  // namespace wavemeter::detail::kernels
