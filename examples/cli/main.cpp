#include "commands.hpp"
#include "memory.hpp"

int main(int argc, char** argv) {
  cli::prepare_memory();
  const cli::program wavemeter{.name = "wavemeter",
                               .summary = "Turns AMD GPU hardware counters into metrics.",
                               .commands = {
                                   cli::analyze_command(),
                                   cli::advise_command(),
                                   cli::eval_command(),
                                   cli::explain_command(),
                                   cli::plan_command(),
                                   cli::check_command(),
                                   cli::database_command(),
                                   cli::sample_command(),
                               }};
  return cli::run(wavemeter, argc, argv);
}
