#pragma once

#include <wavemeter/catalog/annotations.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/core/text.hpp>

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

namespace wavemeter {
namespace detail {

/// Sets sums of samples against what the GPU has room for.
class sample_scales {
 public:
  explicit sample_scales(const system_info& system)
      : lanes_{scale(system.wave_size, 64, "lanes per wave")},
        waves_{scale(system.max_waves_per_cu, 32, "waves per CU")} {}

  void describe(sampled_code& into, const sample_tally& tally) const {
    into.samples = tally.samples;
    into.active_lanes = percent(tally.lanes, tally.samples, lanes_);
    if (tally.stochastic == 0) {
      into.occupancy = result{missing_value, host_trap_};
      return;
    }
    into.occupancy = percent(tally.waves, tally.stochastic, waves_);
    into.stalled = tally.stalled();
    into.issued = tally.stochastic - tally.stalled();
    for (std::size_t reason = 0; reason < tally.stalls.size(); ++reason) {
      if (tally.stalls.at(reason) != 0)
        into.stall_reasons.emplace_back(stall_reason_names.at(reason), tally.stalls.at(reason));
    }
    sort_stably(into.stall_reasons, [](const auto& a, const auto& b) { return a.second > b.second; });
  }

 private:
  using noted_number = std::pair<double, shared_remark>;

  static noted_number scale(std::optional<double> stated, double usual, std::string_view what) {
    if (stated) return {*stated, nullptr};
    return {usual, make_remark(missing_cause::none, concat("the profile does not describe its GPU, so ",
                                                           usual, ' ', what, " are assumed"))};
  }

  /// A kernel may be compiled for wider waves than the GPU's own.
  static result percent(std::uint64_t sum, std::uint64_t count, const noted_number& of) {
    return result{std::min(100.0, 100 * static_cast<double>(sum) / static_cast<double>(count) / of.first),
                  of.second};
  }

  noted_number lanes_;
  noted_number waves_;
  shared_remark host_trap_ = make_remark(missing_cause::no_value, "only stochastic sampling tells it");
};

/// By kernel and site.
inline std::map<std::array<std::uint32_t, 2>, sample_tally> tallies_of(const selection& dispatches) {
  const table& data = table_of(dispatches.profile());
  const auto& by_row = data.annotated().samples.tallies;
  std::map<std::array<std::uint32_t, 2>, sample_tally> tallies;
  if (by_row.empty()) return tallies;
  rows_of(dispatches).for_each([&](row_index row) {
    for (auto each = by_row.lower_bound({row, 0}); each != by_row.end() && each->first.first == row; ++each)
      tallies[{data.kernel(row).value, each->first.second}].add(each->second);
  });
  return tallies;
}

}  // namespace detail

WAVEMETER_INLINE std::vector<sampled_code> hot_spots(const selection& dispatches, sample_detail detail) {
  using namespace wavemeter::detail;
  struct spot {
    sample_tally tally{};
    const code_site* hottest = nullptr;
    std::uint64_t its_samples = 0;
  };
  const table& data = table_of(dispatches.profile());
  const bool is_by_kernel = detail == sample_detail::kernel;
  std::map<std::tuple<std::uint32_t, std::string_view, std::uint32_t>, spot> spots;
  std::map<std::uint32_t, std::uint64_t> totals;
  for (const auto& [place, tally] : tallies_of(dispatches)) {
    const code_site& site = data.annotated().samples.sites[place[1]];
    const std::string_view line =
        detail == sample_detail::source_line ? site.source_line : std::string_view{};
    spot& sum = spots[{place[0], line, line.empty() && !is_by_kernel ? place[1] : 0}];
    sum.tally.add(tally);
    if (tally.samples > sum.its_samples) sum = {sum.tally, &site, tally.samples};
    totals[is_by_kernel ? 0 : place[0]] += tally.samples;
  }

  const sample_scales scales{data.system()};
  std::vector<sampled_code> found;
  for (const auto& [key, sum] : spots) {
    sampled_code& added = found.emplace_back(sampled_code{.kernel = kernel_id{std::get<0>(key)}});
    scales.describe(added, sum.tally);
    added.share = 100 * static_cast<double>(added.samples) /
                  static_cast<double>(totals[is_by_kernel ? 0 : added.kernel.value]);
    if (is_by_kernel) continue;
    added.instruction = sum.hottest->instruction;
    added.source_line = sum.hottest->source_line;
    if (const auto& address = sum.hottest->address)
      std::tie(added.code_object, added.offset) = std::pair{(*address)[0], (*address)[1]};
  }
  sort_stably(found, [](const sampled_code& a, const sampled_code& b) {
    return std::pair{a.kernel, b.samples} < std::pair{b.kernel, a.samples};
  });
  return found;
}

}  // namespace wavemeter
