#pragma once

#include <wavemeter/read/annotations/pc_samples.hpp>
#include <wavemeter/read/csv/csv_scan.hpp>
#include <wavemeter/read/csv/named_fields.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE sample_tally host_trap_sample(std::uint64_t exec_mask) {
  return {.samples = 1, .lanes = static_cast<std::uint64_t>(std::popcount(exec_mask))};
}

WAVEMETER_INLINE sample_tally stochastic_sample(std::uint64_t exec_mask, bool issued,
                                                std::string_view stall_reason, std::uint64_t waves) {
  constexpr std::string_view prefix_end = "_REASON_";
  sample_tally tally = host_trap_sample(exec_mask);
  tally.stochastic = 1;
  tally.waves = waves;
  // A sample that issued has a reason too, which means nothing.
  if (issued) return tally;
  if (const std::size_t at = stall_reason.find(prefix_end); at != std::string_view::npos)
    stall_reason.remove_prefix(at + prefix_end.size());
  std::size_t reason = 0;
  while (reason + 1 < stall_reason_names.size() &&
         !equal_ignoring_case(stall_reason_names.at(reason), stall_reason))
    ++reason;
  tally.stalls.at(reason) = 1;
  return tally;
}

WAVEMETER_INLINE std::uint32_t sample_collector::site_number(code_site site) {
  const auto [entry, is_new] =
      numbers_.try_emplace(std::move(site), static_cast<std::uint32_t>(numbers_.size()));
  if (is_new) set_.sites.push_back(entry->first);
  return entry->second;
}

WAVEMETER_INLINE sample_set read_pc_samples(const csv_file& file) {
  const named_field mask = named_field::required(file, "Exec_Mask");
  const named_field dispatch = named_field::required(file, "Dispatch_Id");
  const named_field instruction = named_field::required(file, "Instruction");
  const named_field comment{file, "Instruction_Comment"};
  const named_field issued{file, "Wave_Issued_Instruction"};
  const auto if_stochastic = [&](std::string_view name) {
    return issued.exists() ? named_field::required(file, name) : named_field{file, name};
  };
  const named_field reason = if_stochastic("Stall_Reason");
  const named_field waves = if_stochastic("Wave_Count");
  sample_collector samples;
  scan_rows(file, [&](const csv_row& row) {
    const std::uint64_t lanes = mask.whole_number(row);
    const sample_tally tally = issued.exists() ? stochastic_sample(lanes, issued.whole_number(row) != 0,
                                                                   reason.text(row), waves.whole_number(row))
                                               : host_trap_sample(lanes);
    samples.add(dispatch.whole_number(row), samples.site_number({instruction.text(row), comment.text(row)}),
                tally);
  });
  return std::move(samples).finish();
}

}  // namespace wavemeter::detail
