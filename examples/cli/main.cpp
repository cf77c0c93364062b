#include "commands.hpp"
#include "memory.hpp"
#include "side_job.hpp"

#include <wavemeter/catalog/catalog.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

namespace {

/// For a small profile, parsing the catalogue takes as long as reading the flags and the files.
bool wants_catalogue_ahead(std::span<char*> words) {
  const auto limits_threads = [](std::string_view word) { return word.starts_with("--threads"); };
  return words.size() > 2 &&
         (words[1] == std::string_view{"analyze"} || words[1] == std::string_view{"advise"}) &&
         std::ranges::none_of(words, limits_threads);
}

}  // namespace

int main(int argc, char** argv) {
  cli::prepare_memory();
  std::optional<cli::side_job> catalogue;
  if (wants_catalogue_ahead({argv, argv + argc})) catalogue.emplace([] { wavemeter::catalog::builtin(); });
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
