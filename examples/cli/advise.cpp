#include "commands.hpp"
#include "output_flags.hpp"
#include "profile_flags.hpp"

#include <wavemeter/catalog/advise.hpp>
#include <wavemeter/write/csv.hpp>
#include <wavemeter/write/json.hpp>
#include <wavemeter/write/markdown.hpp>
#include <wavemeter/write/text.hpp>

#include <memory>

namespace cli {
namespace {

namespace wm = wavemeter;

struct advise_flags {
  profile_flags input;
  selection_flags selection;
  metric_flags metrics;
  output_flags output;
  std::size_t listed = wm::advise_options{}.listed;
};

int run_advise(advise_flags& flags) {
  output_flags& output = flags.output;
  output.settle(flags.input.sources());
  if (output.format == "json" || output.format == "csv")
    warn_if_given({"--decimal", "--kernel-verbose"}, "in " + output.format);
  if (output.format == "csv") warn_if_given({"--include-cols"}, "in csv");

  flags.input.loading.samples_alone = true;
  flags.input.loading.needs = flags.metrics.needs_of({.blocks = {"advice"}});
  const wm::any_profile profile = flags.input.open_one();
  const wm::catalog metrics = flags.metrics.catalog_for(profile.system().gpu_arch);
  const wm::advice advised = wm::advise(flags.selection.select(profile), {.listed = flags.listed,
                                                                          .average = flags.metrics.average,
                                                                          .metrics = &metrics,
                                                                          .run = flags.input.run()});
  log_step("evaluated");
  warn_all(std::span{advised.warnings}.subspan(profile.warnings().size()));

  if (output.format == "text") output.deliver(wm::to_text(advised, output.style(), output.table_options()));
  if (output.format == "markdown")
    output.deliver(wm::to_markdown(advised, output.style(), output.table_options()));
  if (output.format == "csv") output.deliver(wm::to_csv(advised));
  if (output.format == "json") output.deliver(wm::to_json(advised));
  return success;
}

}  // namespace

command advise_command() {
  const auto flags = std::make_shared<advise_flags>();
  // Rules count per kernel, and AMD's panel files hold none.
  flag_group metrics = flags->metrics.flags();
  std::erase_if(metrics.flags,
                [](const flag& each) { return each.names != "--average" && each.names != "--metrics"; });
  metrics.flags.push_back({"--max-stat-num", "N", "How many of the hottest kernels; 5 by default, 0 for all.",
                           count_into(flags->listed)});
  return {
      .name = "advise",
      .summary = "Say what bounds each hot kernel, and what to try.",
      .description =
          "Each finding comes with its evidence, one thing to try, and the most that this could save. A rule "
          "whose counters were not collected stays silent. --metrics adds rules of your own.",
      .groups = {flags->input.input_flags(), flags->selection.flags(), metrics,
                 flags->output.flags({"text", "markdown", "csv", "json"}), flags->input.run_flags()},
      .examples = {"wavemeter advise -p sample"},
      .run = [flags] { return run_advise(*flags); }};
}

}  // namespace cli
