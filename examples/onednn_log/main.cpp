#include "nodes.hpp"
#include "print.hpp"

#include <command_line/command.hpp>
#include <command_line/console.hpp>

#include <wavemeter/write/output_file.hpp>

#include <fmt/format.h>

#include <unistd.h>

namespace onednn {
namespace {

using wavemeter::counted;

struct flags {
  std::vector<std::string> paths;
  grouping by = grouping::kind;
  bool graphs = false;
  logs::output_flags output;
  std::string node_list;
  std::string log_folder;
  std::string stream = "STREAM0";
  std::string pairs_file = "all_onednn_verbose.txt";
};

void require(bool condition, const std::string& otherwise) {
  if (!condition) throw wavemeter::error{otherwise, wavemeter::error_kind::usage};
}

void write_node_pairs(const flags& given) {
  require(given.paths.empty(), "--nodes takes its logs from --logs, not as arguments");
  const node_pairs pairs = pair_nodes(given.node_list, given.log_folder, given.stream);
  for (const std::filesystem::path& input : pairs.inputs) {
    std::error_code absent;
    require(!std::filesystem::equivalent(input, given.pairs_file, absent),
            fmt::format("will not overwrite {}: it is an input; choose another path", given.pairs_file));
  }
  wavemeter::write_output_file(given.pairs_file, pairs.text);
  for (const std::string& warning : pairs.warnings) cli::warn(warning);
  cli::note(fmt::format("wrote {}: {} of {} matched in {}", given.pairs_file, pairs.matched,
                        counted(pairs.nodes, "node", "nodes"), counted(pairs.models, "model", "models")));
}

/// Of one log, or of two against each other.
std::string listed(const std::vector<log_timings>& runs, component_timings log_timings::* part,
                   const listing& how) {
  return runs.size() == 1 ? summary_of(runs[0].*part, how) : comparison_of(runs[0].*part, runs[1].*part, how);
}

void print_timings(const flags& given) {
  require(!given.graphs || !cli::was_given("--by"),
          "--by does not go with --graph: partitions are listed by kind");
  require(given.paths.size() <= 2, "give one log to sum, or two to compare");
  require(!given.paths.empty() || ::isatty(STDIN_FILENO) == 0, "give a log, or pipe one in");

  const grouping by = given.paths.size() == 2 && !cli::was_given("--by") ? grouping::problem : given.by;
  std::vector<log_timings> runs;
  bool has_graphs = false;
  for (const std::string& path : given.paths.empty() ? std::vector<std::string>{"-"} : given.paths) {
    runs.push_back(read_timings(path, by));
    for (const std::string& warning : runs.back().warnings) cli::warn(warning);
    has_graphs = has_graphs || !runs.back().graphs.groups.empty();
  }

  const std::string graphs =
      listed(runs, &log_timings::graphs, {"Graph partitions", grouping::kind, given.output});
  cli::print(given.graphs ? graphs
                          : listed(runs, &log_timings::primitives, {"Primitives", by, given.output}));
  if (given.graphs) return;
  if (given.output.as == logs::format::csv) {
    if (has_graphs) cli::note("graph partitions are totalled apart: --graph lists them");
    return;
  }
  if (has_graphs) cli::print('\n' + graphs);
  if (runs.size() == 1 && !runs[0].others.groups.empty()) cli::print('\n' + other_lines(runs[0].others));
}

cli::command describe(flags& given) {
  using cli::into;
  return {
      .name = "onednn-log",
      .summary = "Sum and compare the times in oneDNN's verbose output.",
      .description =
          "With one log, sums its executions. With two, ranks what got slower from the first to the "
          "second, and shows where the implementation changed.\n"
          "With --nodes, pairs each regressed OpenVINO node with its oneDNN lines in two builds.",
      .groups = {{"Times",
                  {{"LOG", "FILE", "One or two logs, plain or gzipped. None, or -, is the standard input.",
                    into(given.paths)},
                   {"--by", "WHAT", "How to group: by default, kind for one log and problem for two.",
                    cli::one_of(given.by, grouping_names)},
                   {"--graph", "", "List graph partitions instead of primitives.", into(given.graphs)}}},
                 {"Output", given.output.flags()},
                 {"OpenVINO nodes",
                  {{"--nodes", "FILE", "The list of regressed nodes.", into(given.node_list)},
                   {"--logs", "DIR", "The folder of ref_verbose_*.txt and targ_verbose_*.txt.",
                    into(given.log_folder)},
                   {"--stream", "NAME", "The block of the list to take; STREAM0 by default.",
                    into(given.stream)},
                   {"-o,--output", "FILE", "Where to write; all_onednn_verbose.txt by default.",
                    into(given.pairs_file)}}}},
      .excludes = {{"--nodes", {"--by", "--graph", "--format", "--top"}}},
      .needs = {{"--nodes", {"--logs"}},
                {"--logs", {"--nodes"}},
                {"--stream", {"--nodes"}},
                {"--output", {"--nodes"}}},
      .examples = {"ONEDNN_VERBOSE=1 ./app | onednn-log --by problem", "onednn-log before.log after.log",
                   "onednn-log --nodes nodes.txt --logs logs"},
      .run = [&given] {
        given.node_list.empty() ? print_timings(given) : write_node_pairs(given);
        return cli::success;
      }};
}

}  // namespace
}  // namespace onednn

int main(int argc, char** argv) {
  onednn::flags given;
  return cli::run(onednn::describe(given), argc, argv);
}
