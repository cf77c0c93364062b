#pragma once

// The requests and the synthetic dispatches behind the summaries in tests/stored. Changing them would part
// the test from the files, which are never made again.

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/summarize.hpp>

#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <support/catch.hpp>
#include <support/files.hpp>

namespace stored {

namespace wm = wavemeter;

inline wm::system_info machine(std::string_view arch) {
  return {.gpu_arch = std::string{arch},
          .cu_per_gpu = 104,
          .se_per_gpu = 8,
          .simd_per_cu = 4,
          .num_xcd = 1,
          .wave_size = 64,
          .max_waves_per_cu = 32,
          .max_sclk = 1700,
          .max_mclk = 1600,
          .total_l2_chan = 16,
          .lds_banks_per_cu = 32,
          .sqc_per_gpu = 56,
          .pipes_per_gpu = 4,
          .num_hbm_channels = 32};
}

inline wm::any_recorder recorder_of(std::string_view arch, const wm::analyze_options& options) {
  return wm::record_panels(*wm::find_schema(arch), machine(arch), options);
}

/// Dispatches `first` to `last`, of two kernels. A counter's values follow from its name.
inline void feed(wm::any_recorder& recorder, std::uint64_t first, std::uint64_t last) {
  for (std::uint64_t dispatch = first; dispatch <= last; ++dispatch) {
    for (const std::string& name : recorder.needed_counters()) {
      std::uint64_t value = dispatch;
      for (const char letter : name) value = (value * 31 + static_cast<std::uint64_t>(letter)) % 99'991;
      recorder.add(recorder.counter(name), value + 1);
    }
    recorder.add(recorder.counter("Duration"), 1000 + 10 * dispatch);
    recorder.commit(dispatch % 2 == 0 ? "even" : "odd");
  }
}

inline std::string bytes_of(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream{test::source_folder() / "tests/stored" / name, std::ios::binary}.rdbuf();
  return bytes.str();
}

inline void check_same_values(const wm::summary& found, const wm::summary& expected) {
  REQUIRE(found.kernels() == expected.kernels());
  for (const std::string& kernel : expected.kernels()) {
    const std::vector<wm::result> values = found.values(kernel);
    const std::vector<wm::result> wanted = expected.values(kernel);
    REQUIRE(values.size() == wanted.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      CHECK(values[i].why() == wanted[i].why());
      CHECK(values[i].value_or(0) == wanted[i].value_or(0));
    }
  }
}

}  // namespace stored
