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

/// For a small profile, making the catalogue takes half as long as reading the flags and the files.
bool wants_catalogue_ahead(std::span<char*> words) {
  return words.size() > 2 &&
         (words[1] == std::string_view{"analyze"} || words[1] == std::string_view{"advise"}) &&
         !asks_for_one_thread(words);
}

void work_ahead() {
  wavemeter::catalog::builtin();
  cli::clear_first_pages();
}

}  // namespace

int main(int argc, char** argv) {
  cli::prepare_memory();
  std::optional<cli::side_job> ahead;
  if (wants_catalogue_ahead({argv, argv + argc})) ahead.emplace(work_ahead);
  cli::program wavemeter{.name = "wavemeter",
                         .summary = "Turns AMD GPU hardware counters into metrics.",
                         .commands = {
                             cli::profile_command(),
                             cli::analyze_command(),
                             cli::advise_command(),
                             cli::eval_command(),
                             cli::explain_command(),
                             cli::plan_command(),
                             cli::check_command(),
                             cli::database_command(),
                             cli::sample_command(),
                         }};
  wavemeter.commands.push_back(cli::completion_command(wavemeter));
  wavemeter.commands.push_back(cli::manual_command(wavemeter));
  return cli::run(wavemeter, argc, argv);
}
