#include "print.hpp"

#include <command_line/command.hpp>
#include <command_line/console.hpp>

#include <fmt/ranges.h>

#include <algorithm>

#include <unistd.h>

namespace gemm {
namespace {

using cli::usage_error;

struct flags {
  std::vector<std::string> paths;
  std::string records = "all";
  std::string by = "shape";
  ranking sort = ranking::calls;
  std::string gpu;
  bool commands = false;
  logs::output_flags output;
};

void check_usage(const flags& given) {
  if (given.paths.empty() && ::isatty(STDIN_FILENO) != 0) throw usage_error("give a log, or pipe one in");
  if (given.sort == ranking::time && given.gpu.empty()) throw usage_error("--sort time needs --gpu");
  if (given.commands && (given.output.as != logs::format::text || given.by != "shape")) {
    throw usage_error("--commands goes with neither --format nor --by");
  }
}

library_report report_on(const tally& counts, std::string_view name, const peaks& gpu, ranking by) {
  library_report report{.name = name,
                        .functions = {counts.functions.begin(), counts.functions.end()},
                        .shapes = rank_shapes(counts, gpu, by)};
  std::ranges::sort(report.functions, [](const auto& a, const auto& b) {
    return a.second != b.second ? a.second > b.second : a.first < b.first;
  });
  const auto unsized = std::count_if(report.shapes.begin(), report.shapes.end(),
                                     [](const ranked_shape& row) { return !row.sum.has_all_bytes; });
  if (unsized > 0) {
    cli::warn(fmt::format("{}: a type of unknown size leaves the bytes of {} unknown", name,
                          wavemeter::counted(static_cast<std::size_t>(unsized), "shape", "shapes")));
  }
  return report;
}

std::string formatted(std::span<const library_report> reports, const flags& given, const peaks& gpu) {
  const bool by_shape = given.by == "shape";
  if (given.commands) return as_commands(reports, given.output);
  if (given.output.as == logs::format::csv) {
    return by_shape ? shapes_as_csv(reports, given.output, !given.gpu.empty()) : functions_as_csv(reports);
  }
  std::vector<std::string> parts;
  for (const library_report& report : reports)
    parts.push_back(as_text(report, given.output, gpu.model(), by_shape));
  return parts.empty() ? "No calls.\n" : fmt::to_string(fmt::join(parts, "\n"));
}

int run(const flags& given) {
  check_usage(given);
  const peaks gpu = given.gpu.empty() ? peaks{} : peaks{given.gpu};
  std::optional<form> only;
  if (given.records != "all") only = given.records == "bench" ? form::bench : form::profile;
  const log_contents found =
      read_logs(given.paths.empty() ? std::vector<std::string>{"-"} : given.paths, only);
  for (const std::string& warning : found.warnings) cli::warn(warning);

  std::vector<library_report> reports;
  for (std::size_t i = 0; i < found.libraries.size(); ++i) {
    const tally& counts = found.libraries.at(i);
    if (!counts.functions.empty()) reports.push_back(report_on(counts, library_names.at(i), gpu, given.sort));
  }
  cli::print(formatted(reports, given, gpu));
  return cli::success;
}

cli::command describe(flags& given) {
  using cli::into;
  using cli::one_of;
  return {.name = "gemm-log",
          .summary = "Count and rank the GEMMs in rocBLAS and hipBLASLt logs.",
          .description =
              "Reads the bench and profile records that ROCBLAS_LAYER=2 or 4 and HIPBLASLT_LOG_MASK=32 or 64 "
              "print, amid any other output. The two libraries are totalled apart.",
          .groups = {{"Input",
                      {{"LOG", "FILE", "Logs, plain or gzipped. None, or -, is the standard input.",
                        into(given.paths)},
                       {"--records", "FORM", "Count only one form of record.",
                        one_of(given.records, {"all", "bench", "profile"})}}},
                     {"Analysis",
                      {{"--sort", "MEASURE", "What ranks the shapes; calls by default.",
                        one_of(given.sort, ranking_names)},
                       {"--by", "WHAT", "List shapes, the default, or only functions.",
                        one_of(given.by, {"shape", "function"})},
                       {"--gpu", "MODEL",
                        "Tell what bounds each shape, and its least time, on a GPU such as MI300X.",
                        into(given.gpu)},
                       {"--commands", "", "Print a bench command for each distinct problem instead.",
                        into(given.commands)}}},
                     {"Output", given.output.flags()}},
          .examples = {"ROCBLAS_LAYER=2 ./app 2>&1 | gemm-log --sort flops --gpu MI300X",
                       "gemm-log rank*.log --commands --top 10"},
          .run = [&given] { return run(given); }};
}

}  // namespace
}  // namespace gemm

int main(int argc, char** argv) {
  gemm::flags given;
  return cli::run(gemm::describe(given), argc, argv);
}
