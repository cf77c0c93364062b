#include "commands.hpp"
#include "memory.hpp"
#include "side_job.hpp"

#include <wavemeter/catalog/catalog.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

namespace {

/// The flags are not parsed yet: that is part of what the catalogue need not wait for.
bool asks_for_one_thread(std::span<char*> words) {
  const auto says_so = [](std::string_view flag, std::string_view next) {
    return flag == "--threads=1" || (flag == "--threads" && next == "1");
  };
  return std::ranges::adjacent_find(words, says_so) != words.end() || says_so(words.back(), "");
}

void work_ahead() {
  wavemeter::catalog::builtin();
  cli::clear_first_pages();
}

/// A report on a small profile is over in milliseconds. So the other commands are not even described, and
/// the catalogue is made while the flags and the files are read.
int run_report_command(cli::program& wavemeter, cli::command (*describe)(), int argc, char** argv) {
  std::optional<cli::side_job> ahead;
  if (!asks_for_one_thread({argv, argv + argc})) ahead.emplace(work_ahead);
  wavemeter.commands.push_back(describe());
  return cli::run(wavemeter, argc, argv);
}

}  // namespace

int main(int argc, char** argv) {
  cli::prepare_memory();
  cli::program wavemeter{.name = "wavemeter", .summary = "Turns AMD GPU hardware counters into metrics."};
  const std::string_view verb = argc > 2 ? argv[1] : "";
  if (verb == "analyze") return run_report_command(wavemeter, cli::analyze_command, argc, argv);
  if (verb == "advise") return run_report_command(wavemeter, cli::advise_command, argc, argv);
  wavemeter.commands = {cli::profile_command(), cli::analyze_command(),  cli::advise_command(),
                        cli::eval_command(),    cli::explain_command(),  cli::plan_command(),
                        cli::check_command(),   cli::database_command(), cli::sample_command()};
  wavemeter.commands.push_back(cli::completion_command(wavemeter));
  wavemeter.commands.push_back(cli::manual_command(wavemeter));
  return cli::run(wavemeter, argc, argv);
}
