#pragma once

// Samples of the program counter, from rocprofv3's CSV files and for the reader of its JSON.

#include <wavemeter/data/annotations.hpp>
#include <wavemeter/read/csv/csv_file.hpp>

#include <map>
#include <string_view>

namespace wavemeter::detail {

/// The tally of one sample. A stochastic one also says whether its wave issued, and how many waves its CU
/// held.
sample_tally host_trap_sample(std::uint64_t exec_mask);
sample_tally stochastic_sample(std::uint64_t exec_mask, bool issued, std::string_view stall_reason,
                               std::uint64_t waves);

class sample_collector {
 public:
  std::uint32_t site_number(code_site site);
  void add(std::uint64_t dispatch, std::uint32_t site, const sample_tally& tally) {
    set_.tallies[{dispatch, site}].add(tally);
  }
  [[nodiscard]] sample_set finish() && { return std::move(set_); }

 private:
  std::map<code_site, std::uint32_t> numbers_;
  sample_set set_;
};

sample_set read_pc_samples(const csv_file& file);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/annotations/pc_samples.ipp>
#endif
