#include "commands.hpp"
#include "sample_model.hpp"

#include <command_line/console.hpp>

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/core/error.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/core/numbers.hpp>
#include <wavemeter/write/output_file.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <memory>

namespace cli {
namespace {

namespace fs = std::filesystem;
namespace wm = wavemeter;

constexpr std::string_view sample_sysinfo =
    "workload_name,command,gpu_model,gpu_arch,gpu_l1,gpu_l2,cu_per_gpu,simd_per_cu,se_per_gpu,wave_size,"
    "workgroup_max_size,max_waves_per_cu,max_sclk,max_mclk,total_l2_chan,lds_banks_per_cu,sqc_per_gpu,"
    "pipes_per_gpu,hbm_bw,num_xcd,num_hbm_channels\n"
    "synthetic sample,none: these counters are synthetic and were not measured,synthetic "
    "MI210,gfx90a,16,8192,"
    "104,4,8,64,1024,32,1700,1600,32,32,56,4,1638.4,1,32\n";

/// A dispatch as a header and a row.
struct sample_row {
  std::string header;
  std::string values;

  void add(std::string_view name, double value) {
    header += fmt::format(",{}", name);
    values += ',' + wm::exact_number(std::round(value));
  }
};

/// From -1 to 1, the same on every machine.
double wobble(unsigned seed) { return static_cast<double>((seed * 2654435761U >> 16U) % 201U) / 100 - 1; }

void add_channels(sample_row& row, std::string_view name, double total, const sample_kernel& kernel,
                  unsigned id) {
  const bool is_level = name.ends_with("_LEVEL");
  double sum = 0;
  for (unsigned channel = 0; channel < sample_gpu::channels; ++channel) {
    const double skew = channel % 8 == 0 ? 1 + kernel.channel_skew : 1 - kernel.channel_skew / 7;
    // Requests to a crowded channel also wait longer.
    const double share = skew * (is_level ? 0.75 + skew / 4 : 1) * (1 + 0.02 * wobble(id + 7 * channel));
    const double value = std::round(total / sample_gpu::channels * share);
    row.add(fmt::format("{}[{}]", name, channel), value);
    sum += value;
  }
  row.add(fmt::format("{}_sum", name), sum);
}

sample_row sample_dispatch(const sample_kernel& kernel, unsigned id, double start, double nanoseconds) {
  sample_row row{"Dispatch_ID,Kernel_Name,GPU_ID", fmt::format("{},\"{}\",0", id, kernel.name)};
  row.add("Grid_Size", kernel.grid);
  row.add("Workgroup_Size", kernel.workgroup);
  row.add("LDS_Per_Workgroup", kernel.lds_bytes);
  row.add("Scratch_Per_Workitem", kernel.scratch_bytes);
  row.add("Arch_VGPR", kernel.vgprs);
  row.add("Accum_VGPR", kernel.agprs);
  row.add("SGPR", 32);
  row.add("Start_Timestamp", start);
  row.add("End_Timestamp", start + nanoseconds);
  const auto modelled = sample_counters(kernel, nanoseconds);
  for (const wm::counter_info& counter : wm::find_schema("gfx90a")->counters) {
    if (counter.name.starts_with("SQ_ACCUM_PREV")) continue;
    const auto found = modelled.find(counter.name);
    const double total = found != modelled.end() ? found->second : 0;
    if (counter.instances != 0) {
      add_channels(row, counter.name, total, kernel, id);
    } else {
      row.add(fmt::format("{}{}", counter.name, counter.block.starts_with('T') ? "_sum" : ""), total);
    }
  }
  return row;
}

/// The kernels take turns, as in a program's main loop.
std::string sample_counter_file(bool tuned) {
  const std::vector<sample_kernel> kernels = sample_kernels(tuned);
  const unsigned rounds = std::max_element(kernels.begin(), kernels.end(), [](const auto& a, const auto& b) {
                            return a.launches < b.launches;
                          })->launches;
  std::string file;
  unsigned id = 0;
  double clock = 1e9;
  for (unsigned round = 0; round < rounds; ++round) {
    for (const sample_kernel& kernel : kernels) {
      if (round >= kernel.launches) continue;
      const double cold_start = round == 0 ? 0.06 : 0;
      const double nanoseconds = std::round(kernel.nanoseconds * (1 + cold_start + 0.015 * wobble(id)));
      const sample_row row = sample_dispatch(kernel, id++, clock, nanoseconds);
      if (file.empty()) file = row.header + '\n';
      file += row.values + '\n';
      clock += nanoseconds + 8000;
    }
  }
  return file;
}

/// Only an earlier sample may be replaced: anything else could be a real profile.
void make_sample_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw wm::error{{.file = folder.string()}, "cannot make the folder: " + failure.message()};
  const fs::path sysinfo = folder / "sysinfo.csv";
  constexpr std::size_t most_bytes = std::size_t{1} << 20U;
  if (fs::is_empty(folder)) return;
  if (fs::exists(sysinfo) &&
      wm::read_text_file(sysinfo, most_bytes).find("\nsynthetic sample,") != std::string::npos)
    return;
  throw wm::error{{.file = folder.string()},
                  "the folder is not empty and is not an earlier sample; name a new one"};
}

/// A real profile may have been copied or linked into a sample's folder, to borrow its sysinfo.csv.
bool holds_only_sample_kernels(const fs::path& file) {
  std::vector<std::string> fields;
  for (const bool tuned : {false, true}) {
    for (const sample_kernel& kernel : sample_kernels(tuned))
      fields.push_back(fmt::format(",\"{}\",", kernel.name));
  }
  std::error_code failure;
  if (!fs::is_regular_file(file, failure)) return false;
  std::ifstream lines{file};
  std::string line;
  if (!std::getline(lines, line) || !line.starts_with("Dispatch_ID,")) return false;
  const auto is_in_line = [&](const std::string& field) { return line.find(field) != std::string::npos; };
  while (std::getline(lines, line)) {
    if (std::ranges::none_of(fields, is_in_line)) return false;
  }
  return true;
}

struct sample_flags {
  std::string folder;
  bool tuned = false;
};

int write_sample(const sample_flags& flags) {
  const fs::path folder = flags.folder;
  make_sample_folder(folder);
  const fs::path counters = folder / "pmc_perf.csv";
  if (!holds_only_sample_kernels(counters)) wm::check_output_file(counters);
  wm::replace_file(folder / "sysinfo.csv", sample_sysinfo);
  wm::replace_file(counters, sample_counter_file(flags.tuned));
  note("wrote a synthetic profile to " + flags.folder);
  return success;
}

}  // namespace

command sample_command() {
  const auto flags = std::make_shared<sample_flags>();
  return {
      .name = "sample",
      .summary = "Write a small synthetic profile to try the other commands on.",
      .description =
          "Six invented kernels on a gfx90a, each with a character of its own. The counters come "
          "from a simple model; nothing was measured.",
      .groups =
          {{"Sample",
            {{"DIR", "", "A new or empty folder, or that of an earlier sample.", into(flags->folder), true},
             {"--tuned", "", "The same program after some tuning, to compare with.", into(flags->tuned)}}}},
      .examples = {"wavemeter sample sample", "wavemeter sample tuned --tuned"},
      .run = [flags] { return write_sample(*flags); }};
}

}  // namespace cli
