#include "commands.hpp"
#include "memory.hpp"

int main(int argc, char** argv) {
  cli::prepare_memory();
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
