#pragma once

// The flags that the commands share: which profile, which of its dispatches, and how to evaluate.

#include <command_line/command.hpp>

#include <wavemeter/catalog/analyze_options.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/data/selection.hpp>
#include <wavemeter/read/load.hpp>

#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// `-p` and what goes with it.
struct profile_flags {
  std::vector<std::string> paths;
  /// If not empty, the paths are names in it.
  std::string database;
  wavemeter::load_options loading{.run = {.threads = 0}};

  /// `-p` is not marked as required, since some commands can do without it; `open` checks.
  flag_group input_flags();
  /// --threads, -q and -V.
  flag_group run_flags();

  /// The files and folders that are read.
  [[nodiscard]] std::vector<std::string> sources() const {
    return database.empty() ? paths : std::vector{database};
  }
  /// The workers and the progress bar.
  [[nodiscard]] wavemeter::execution run(std::string_view activity = "evaluating") const;
  /// The options of `load`, with every container format.
  [[nodiscard]] wavemeter::load_options load_options() const;
  /// Loads each path and prints its warnings.
  [[nodiscard]] std::vector<wavemeter::any_profile> open() const;
  /// The same for a command that takes one path.
  [[nodiscard]] wavemeter::any_profile open_one() const;
};

/// `-k`, `-d` and the like. With several profiles, the n-th use of a flag is for the n-th, and one for all.
struct selection_flags {
  using uses = std::vector<std::vector<std::string>>;
  uses kernels;
  uses dispatches;
  uses gpus;
  uses kernel_names;
  uses launches;
  uses nodes;
  uses operators;
  uses torch_operators;
  uses triton_operators;

  flag_group flags();
  /// The dispatches of the profile at `index` among `count`.
  [[nodiscard]] wavemeter::selection select(const wavemeter::any_profile& profile, std::size_t index = 0,
                                            std::size_t count = 1) const;
};

/// `-n`, `--average` and where the metrics come from.
struct metric_flags {
  wavemeter::normalization per = wavemeter::normalization::per_kernel;
  wavemeter::averaging average = wavemeter::averaging::pooled;
  std::vector<std::string> metric_files;
  std::string config_dir;

  flag_group flags();
  /// The built-in catalogue, with the panels of --config-dir for `arch` and the files of --metrics.
  [[nodiscard]] wavemeter::catalog catalog_for(std::string_view arch) const;
  /// For `load_options::needs`: what a report with these options reads. It refers to these flags.
  [[nodiscard]] std::function<wavemeter::counter_needs(std::string_view)> needs_of(
      wavemeter::analyze_options options) const;

 private:
  /// Or its error, by arch; without --config-dir there is one. A file of metrics may be a pipe, which can be
  /// read only once.
  mutable std::map<std::string, std::shared_future<wavemeter::catalog>> catalogs_;
};

/// Tells whether a name holds a match of one of the regular expressions. It is empty if there are none.
std::function<bool(std::string_view)> search_for_any(const std::vector<std::string>& patterns,
                                                     std::string_view flag_name);

/// Whether a value of `-b` asks for the advice, in place of a panel.
bool names_advice(const std::string& block);

/// A usage error if writing to `output` would change one of the profiles or add to its folder.
void refuse_output_in_profiles(const std::filesystem::path& output, const std::vector<std::string>& profiles);

/// Prints each as a warning.
void warn_all(std::span<const std::string> warnings);

/// A line on stderr, with the time since the start, if -V was given.
void log_step(std::string_view what);

}  // namespace cli
