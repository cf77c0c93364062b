#pragma once

#include <wavemeter/eval/block_runner.hpp>
#include <wavemeter/eval/kernels.hpp>

#include <algorithm>

namespace wavemeter::detail {

/// Everything that running a stage over one block touches.
struct block_frame {
  const stage* plan;
  const double* const* slots;
  double* registers;
  std::size_t rows;
  stage_summary* into;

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

template <class Lanes>
[[gnu::always_inline]] inline void run_steps(const block_frame& frame) {
  for (const step& next : frame.plan->steps) {
    const kernels::operand first = frame.operand(next.operands[0]);
    if (next.code != op::sum) {
      kernels::map<Lanes>(next.code, frame.target(next.target), first, frame.operand(next.operands[1]),
                          frame.operand(next.operands[2]), frame.rows);
      continue;
    }
    const series_plan& series = frame.plan->series[next.target];
    const moments block = kernels::moments_of<Lanes>(first, frame.rows, series);
    frame.into->series[next.target].merge(block, series.needs_deviation);
    if (!series.fractions.empty()) keep_values(first, frame.rows, block.count, frame.into->kept[next.target]);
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

WAVEMETER_INLINE void block_runner::run(std::span<const double* const> columns, std::size_t rows,
                                        stage_summary& into) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    slots_[i] = columns[i];
    for (std::size_t row = 0; row < rows && into.column_seen[i] == 0; ++row) {
      into.column_seen[i] = is_missing(columns[i][row]) ? 0 : 1;
    }
  }
  into.dispatches += rows;
  const block_frame frame{plan_, slots_.data(), scratch_.data() + plan_->scalars.size() * block_lanes, rows,
                          &into};
  if (isa_ == instruction_set::avx2) {
    run_steps_with_avx2(frame);
  } else {
    run_steps_portably(frame);
  }
}

}  // namespace wavemeter::detail
