#include "profile_flags.hpp"

#include <command_line/console.hpp>

#include <wavemeter/catalog/needs_of.hpp>
#include <wavemeter/core/numbers.hpp>
#include <wavemeter/ext/database.hpp>
#include <wavemeter/ext/gzip.hpp>
#include <wavemeter/ext/rocpd.hpp>
#include <wavemeter/ext/rocprofv3_json.hpp>
#include <wavemeter/ext/yaml.hpp>

#include <fmt/format.h>

#include <array>
#include <chrono>

#include <strings.h>

namespace cli {
namespace {

namespace fs = std::filesystem;
namespace wm = wavemeter;

constexpr std::array<std::string_view, 3> file_role_names{"detect", "passes", "ranks"};
constexpr unsigned max_threads = 1024;

std::chrono::steady_clock::time_point start_time() {
  static const auto start = std::chrono::steady_clock::now();
  return start;
}

/// `path` with its links followed, also when its end does not exist yet.
fs::path resolved(const fs::path& path) {
  std::error_code failure;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), failure);
  return failure ? fs::absolute(path).lexically_normal() : real;
}

}  // namespace

flag_group profile_flags::input_flags() {
  return {"Input",
          {{"-p,--path", "PATH", "A workload folder, or one file of counters.", into(paths)},
           {"--db", "FILE", "Read from a results database; -p then names a workload in it.", into(database)},
           {"--arch", "ARCH", "The arch, such as gfx942, of a profile that names none.", into(loading.arch)},
           {"--gpu", "MODEL", "The GPU, such as MI300X, whose figures fill what the profile does not say.",
            into(loading.gpu)},
           {"--specs-correction", "LIST", "Replace system information: \"max_sclk:2100,num_xcd:8\".",
            into(loading.specs_correction)},
           {"--files-are", "ROLE", "What a folder's counter files are to each other, where that is unclear.",
            one_of(loading.files_are, file_role_names)}}};
}

flag_group profile_flags::run_flags() {
  const target quiet{.takes = arity::none, .store = [](values) { be_quiet(); }};
  const target verbose{.takes = arity::none, .store = [](values) { start_time(); }};
  return {"Running",
          {{"--threads", "N", "The number of workers. The default, 0, is one per core.",
            count_into(loading.run.threads, 0, max_threads)},
           {"-q,--quiet", "", "Print no warnings, notes or progress.", quiet},
           {"-V,--verbose", "", "Tell each step and its time on stderr.", verbose}}};
}

wm::execution profile_flags::run(std::string_view activity) const {
  return {.threads = loading.run.threads, .progress = progress_bar(activity)};
}

wm::load_options profile_flags::load_options() const {
  wm::load_options options = loading;
  options.formats = {wm::gzip_format(), wm::rocpd_format(), wm::rocprofv3_json_format()};
  options.run = run("reading");
  return options;
}

std::vector<wm::any_profile> profile_flags::open() const {
  if (paths.empty()) throw usage_error("--path is required: give -p and a profile");
  std::vector<wm::any_profile> profiles;
  for (const std::string& path : paths) {
    const auto first = static_cast<std::size_t>(std::find(paths.begin(), paths.end(), path) - paths.begin());
    if (first < profiles.size()) {
      profiles.push_back(profiles[first]);
      continue;
    }
    profiles.push_back(database.empty() ? wm::load(path, load_options())
                                        : wm::load_workload(database, path, load_options()));
    for (const std::string& warning : profiles.back().warnings())
      warn(paths.size() > 1 ? fmt::format("{}: {}", path, warning) : warning);
    log_step(
        fmt::format("opened {}: {}", path, wm::counted(profiles.back().size(), "dispatch", "dispatches")));
  }
  return profiles;
}

wm::any_profile profile_flags::open_one() const {
  if (paths.size() > 1) throw usage_error("this command takes one --path");
  return open().front();
}

flag_group metric_flags::flags() {
  return {
      "Metrics",
      {{"-n,--normal-unit", "UNIT", "What counts are divided by; per_kernel by default.",
        one_of(per, wm::normalization_names)},
       {"--average", "HOW",
        "How dispatches are averaged: the ratio of their totals (the default) or the mean of their ratios.",
        one_of(average, wm::averaging_names)},
       {"--metrics", "FILE", "Files of your own metrics, panels and rules, on top of the built-in ones.",
        into(metric_files)},
       {"--config-dir", "DIR", "Take the panels from a folder of AMD's YAML panel files.",
        into(config_dir)}}};
}

wm::catalog metric_flags::catalog_for(std::string_view arch) const {
  const auto read = [&] {
    wm::catalog metrics =
        config_dir.empty() ? wm::catalog::builtin() : wm::load_panel_files(config_dir, arch);
    for (const std::string& file : metric_files) metrics.add_file(file);
    return metrics;
  };
  std::shared_future<wm::catalog>& known = catalogs_[std::string{config_dir.empty() ? "" : arch}];
  if (!known.valid()) known = std::async(std::launch::deferred, read);
  return known.get();
}

std::function<wm::counter_needs(std::string_view)> metric_flags::needs_of(wm::analyze_options options) const {
  return [this, options = std::move(options)](std::string_view arch) mutable {
    const wm::catalog metrics = catalog_for(arch);
    options.metrics = &metrics;
    return wm::needs_of(options, arch);
  };
}

bool names_advice(const std::string& block) { return ::strcasecmp(block.c_str(), "advice") == 0; }

void refuse_output_in_profiles(const fs::path& output, const std::vector<std::string>& profiles) {
  const fs::path target = resolved(output);
  for (const std::string& profile : profiles) {
    const fs::path relative = target.lexically_relative(resolved(profile));
    if (relative.empty() || *relative.begin() == "..") continue;
    throw usage_error("will not write {}: it is in the profile {}; choose a path outside it", output.string(),
                      profile);
  }
}

void warn_all(std::span<const std::string> warnings) {
  for (const std::string& warning : warnings) warn(warning);
}

void log_step(std::string_view what) {
  if (!was_given("--verbose")) return;
  const auto elapsed = std::chrono::steady_clock::now() - start_time();
  note(fmt::format("{} (at {} ms)", what,
                   std::chrono::duration_cast<std::chrono::milliseconds>(elapsed).count()));
}

}  // namespace cli
