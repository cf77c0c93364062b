#pragma once

#include <wavemeter/eval/run/block_runner.hpp>
#include <wavemeter/eval/run/kernels.hpp>

#include <algorithm>
#include <cstdint>

namespace wavemeter::detail {

/// Everything that running a stage over one block touches.
struct block_frame {
  const stage* plan;
  const double* const* slots;
  double* registers;
  std::size_t rows;
  std::span<const block_part> parts;

  [[nodiscard]] kernels::operand operand(slot_id slot) const {
    const bool is_scalar = slot - plan->columns.size() < plan->scalars.size();
    return {slots[slot], is_scalar ? 0 : ~std::size_t{0}};
  }

  [[nodiscard]] double* target(slot_id slot) const {
    return registers + (slot - plan->columns.size() - plan->scalars.size()) * block_buffer::stride;
  }
};

inline void keep_values(kernels::operand values, std::size_t rows, double present,
                        std::vector<double>& kept) {
  if (present == static_cast<double>(rows) && values.index_mask != 0) {
    kept.insert(kept.end(), values.values, values.values + rows);
    return;
  }
  for (std::size_t i = 0; i < rows && present > 0; ++i) {
    if (!is_missing(values[i])) kept.push_back(values[i]);
  }
}

/// A short program would wait for memory in the steps that first read its columns, and leave it idle in the
/// rest. So each step asks for a share of the next block, which in a table in memory follows this one.
class block_prefetcher {
 public:
  explicit block_prefetcher(const block_frame& frame)
      : columns_{frame.slots, frame.plan->columns.size() <= few_columns ? frame.plan->columns.size() : 0},
        lines_per_step_{block_bytes / line_bytes / (frame.plan->steps.size() + 1) + 1} {}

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

template <class Lanes>
[[gnu::always_inline]] inline void run_steps(const block_frame& frame) {
  block_prefetcher next_block{frame};
  for (const step& next : frame.plan->steps) {
    next_block.advance();
    const kernels::operand first = frame.operand(next.operands[0]);
    if (next.code != op::sum) {
      kernels::map<Lanes>(next.code, frame.target(next.target), first, frame.operand(next.operands[1]),
                          frame.operand(next.operands[2]), frame.rows);
      continue;
    }
    const series_plan& series = frame.plan->series[next.target];
    for (const block_part& part : frame.parts) {
      const kernels::operand values{first.values + (part.first & first.index_mask), first.index_mask};
      const moments found = kernels::moments_of<Lanes>(values, part.rows, series);
      part.into->series[next.target].merge(found, series.needs_deviation);
      if (!series.fractions.empty())
        keep_values(values, part.rows, found.count, part.into->kept[next.target]);
    }
  }
}

inline void run_steps_portably(const block_frame& frame) { run_steps<kernels::two_lanes>(frame); }

#if defined(__x86_64__) && !defined(__HIP_DEVICE_COMPILE__)
[[gnu::target("avx2")]] inline void run_steps_with_avx2(const block_frame& frame) {
  run_steps<kernels::four_lanes>(frame);
}

WAVEMETER_INLINE instruction_set best_instruction_set() {
  return __builtin_cpu_supports("avx2") ? instruction_set::avx2 : instruction_set::portable;
}
#else
inline void run_steps_with_avx2(const block_frame& frame) { run_steps_portably(frame); }

WAVEMETER_INLINE instruction_set best_instruction_set() { return instruction_set::portable; }
#endif

WAVEMETER_INLINE block_runner::block_runner(const stage& plan, instruction_set isa)
    : plan_{&plan},
      isa_{isa},
      scratch_(plan.scalars.size() * block_lanes + plan.registers * block_buffer::stride),
      slots_(plan.columns.size() + plan.scalars.size() + plan.registers) {}

WAVEMETER_INLINE void block_runner::set_scalars(std::span<const double> by_node) {
  double* room = scratch_.data();
  std::size_t slot = plan_->columns.size();
  for (const node_id scalar : plan_->scalars) {
    slots_[slot++] = room;
    room = std::fill_n(room, block_lanes, by_node[scalar]);
  }
  for (; slot < slots_.size(); ++slot, room += block_buffer::stride) slots_[slot] = room;
}

WAVEMETER_INLINE void block_runner::run(std::span<const double* const> columns,
                                        std::span<const block_part> parts) {
  std::copy(columns.begin(), columns.end(), slots_.begin());
  for (const auto& [first, rows, into] : parts) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      for (std::size_t row = first; row < first + rows && into->column_seen[i] == 0; ++row)
        into->column_seen[i] = is_missing(columns[i][row]) ? 0 : column_has_value;
    }
    into->dispatches += rows;
  }
  const block_frame frame{plan_, slots_.data(), scratch_.data() + plan_->scalars.size() * block_lanes,
                          parts.back().first + parts.back().rows, parts};
  if (isa_ == instruction_set::avx2) {
    run_steps_with_avx2(frame);
  } else {
    run_steps_portably(frame);
  }
}

}  // namespace wavemeter::detail
