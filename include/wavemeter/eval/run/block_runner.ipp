#pragma once

#include <wavemeter/eval/run/block_runner.hpp>
#include <wavemeter/eval/run/kernels.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace wavemeter::detail {

inline void keep_values(kernels::operand values, std::size_t rows, double present,
                        std::vector<double>& kept) {
  if (present == static_cast<double>(rows) && values.index_mask != 0) {
    kept.insert(kept.end(), values.values, values.values + rows);
    return;
  }
  for (std::size_t i = 0; i < rows; ++i) {
    if (!is_missing(values[i])) kept.push_back(values[i]);
  }
}

/// A short program would wait for memory in the steps that first read its columns, and leave it idle in the
/// rest. So each step asks for a share of the next block, which in a table in memory follows this one.
class block_prefetcher {
 public:
  block_prefetcher(std::span<const double* const> columns, std::size_t steps)
      : columns_{columns.first(columns.size() <= few_columns ? columns.size() : 0)},
        lines_per_step_{block_bytes / line_bytes / (steps + 1) + 1} {}

  [[gnu::always_inline]] void advance() {
    const std::size_t end = std::min(offset_ + lines_per_step_ * line_bytes, 2 * block_bytes);
    for (; offset_ < end; offset_ += line_bytes) {
      for (const double* column : columns_) {
        // As an integer, since the address may lie past the column.
        const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(column) + offset_;
        __builtin_prefetch(reinterpret_cast<const void*>(address));  // NOLINT(performance-no-int-to-ptr)
      }
    }
  }

 private:
  static constexpr std::size_t few_columns = 8;
  static constexpr std::size_t line_bytes = 64;
  static constexpr std::size_t block_bytes = block_rows * sizeof(double);

  std::span<const double* const> columns_;
  std::size_t lines_per_step_;
  std::size_t offset_ = block_bytes;
};

/// Runs a stage's steps over one block. Its short cuts give the bits that the whole loops would.
struct block_runner::block_steps {
  block_runner* runner;
  std::span<const double* const> columns;
  std::span<const block_part> parts;

  template <class Lanes>
  [[gnu::always_inline]] void run() const {
    block_prefetcher next_block{columns, runner->plan_->steps.size()};
    for (const step& next : runner->plan_->steps) {
      next_block.advance();
      const slot first = runner->slots_[next.operands[0]];
      const slot second = runner->slots_[next.operands[1]];
      // For `only_with`, a column without gaps is as good as none.
      const slot_id column = next.code == op::sum ? first.column : second.column;
      const bool uses_sums =
          next.code == op::sum || (next.code == op::only_with && first.column != slot::no_column);
      const bool is_complete = uses_sums && column != slot::no_column && sum_column<Lanes>(column);
      if (next.code == op::sum) {
        gather<Lanes>(first, next.target);
      } else if (is_complete) {
        runner->slots_[next.target] = first;
      } else {
        compute<Lanes>(next, first, second);
      }
    }
    // A part at a time, as each has its own summary.
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const auto rows = static_cast<double>(parts[part].rows);
      moments* const totals = parts[part].into->series.data();
      for (const auto& [series, sums] : runner->plain_sums_) {
        totals[series].count += rows;
        totals[series].sum += sums[part];
      }
    }
  }

  [[gnu::always_inline]] static kernels::operand operand(const slot& of, std::size_t first = 0) {
    return of.varies ? kernels::operand{of.values + first, ~std::size_t{0}} : kernels::operand{of.values, 0};
  }

  /// Tells whether it has a value in every row.
  template <class Lanes>
  [[nodiscard, gnu::always_inline]] bool sum_column(slot_id column) const {
    summed& state = runner->is_summed_[column];
    if (state != summed::no) return state == summed::complete;
    state = summed::complete;
    double* sum = &runner->column_sums_[column * parts.size()];
    const slot values = runner->slots_[column];
    for (const block_part& part : parts) {
      *sum = values.varies ? kernels::plain_sum<Lanes>(operand(values, part.first), part.rows) : 0;
      if (is_missing(*sum++)) state = summed::with_gaps;
    }
    return state == summed::complete;
  }

  template <class Lanes>
  [[gnu::always_inline]] void compute(const step& next, const slot& first, const slot& second) const {
    const slot third = runner->slots_[next.operands[2]];
    const bool varies = first.varies || second.varies || third.varies;
    const std::size_t index = next.target - columns.size() - runner->plan_->scalars.size();
    double* const out = runner->registers_.column(index);
    // A loop over an operand that is one value reads it in every round, so it must outlast the first.
    std::array<std::array<double, block_lanes>, 3> copies{};
    const auto held = [&](const slot& of, std::size_t place) {
      if (of.varies || of.values != out) return operand(of);
      copies.at(place).fill(*of.values);
      return kernels::operand{copies.at(place).data(), 0};
    };
    kernels::map<Lanes>(next.code, out, held(first, 0), held(second, 1), held(third, 2),
                        varies ? parts.back().first + parts.back().rows : block_lanes);
    runner->slots_[next.target] = {out, varies};
  }

  template <class Lanes>
  [[gnu::always_inline]] void gather(const slot& source, std::size_t index) const {
    const series_plan& series = runner->plan_->series[index];
    const double* sums =
        source.column != slot::no_column ? &runner->column_sums_[source.column * parts.size()] : nullptr;
    if (sums != nullptr && runner->is_summed_[source.column] == summed::complete && !series.needs_extremes &&
        !series.needs_deviation && series.fractions.empty()) {
      runner->plain_sums_.emplace_back(index, sums);
      return;
    }
    for (const block_part& part : parts) {
      const kernels::operand values = operand(source, part.first);
      const double sum = sums != nullptr ? *sums++ : kernels::plain_sum<Lanes>(values, part.rows);
      const moments found = kernels::moments_of<Lanes>(values, part.rows, sum, series);
      part.into->series[index].merge(found, series.needs_deviation);
      if (series.fractions.empty() || found.count == 0) continue;
      if (runner->sieve_ != nullptr) {
        runner->sieve_->sift(index, {values.values, source.varies ? part.rows : 1}, part.rows, *part.into,
                             runner->isa_);
      } else {
        keep_values(values, part.rows, found.count, part.into->kept[index]);
      }
    }
  }
};

WAVEMETER_INLINE block_runner::block_runner(const stage& plan, instruction_set isa)
    : plan_{&plan},
      isa_{isa},
      scalars_(plan.scalars.size() * block_lanes),
      registers_(plan.registers),
      slots_(plan.columns.size() + plan.scalars.size() + plan.registers),
      column_sums_(plan.columns.size()),
      is_summed_(plan.columns.size()) {
  plain_sums_.reserve(plan.series.size());
}

WAVEMETER_INLINE void block_runner::set_scalars(std::span<const double> by_node) {
  double* room = scalars_.data();
  std::size_t index = plan_->columns.size();
  for (const node_id scalar : plan_->scalars) {
    slots_[index++] = {room};
    room = std::fill_n(room, block_lanes, by_node[scalar]);
  }
}

WAVEMETER_INLINE void block_runner::run(std::span<const double* const> columns,
                                        std::span<const block_part> parts) {
  for (slot_id i = 0; i < columns.size(); ++i) slots_[i] = {columns[i], columns[i] != zero_block.data(), i};
  plain_sums_.clear();
  is_summed_.assign(columns.size(), summed::no);
  column_sums_.resize(std::max(column_sums_.size(), columns.size() * parts.size()));
  for (const auto& [first, rows, into] : parts) {
    into->dispatches += rows;
    if (std::ranges::count(into->column_seen, 0) == 0) continue;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      for (std::size_t row = first; row < first + rows && into->column_seen[i] == 0; ++row)
        into->column_seen[i] = is_missing(columns[i][row]) ? 0 : column_has_value;
    }
  }
  with_lanes(block_steps{this, columns, parts}, isa_);
}

}  // namespace wavemeter::detail
