#include "arch_flag.hpp"
#include "commands.hpp"
#include "profile_flags.hpp"

#include <command_line/console.hpp>

#include <wavemeter/catalog/explain.hpp>
#include <wavemeter/write/catalog_text.hpp>

#include <memory>
#include <optional>

namespace cli {
namespace {

namespace wm = wavemeter;

struct explain_flags {
  profile_flags input;
  selection_flags selection;
  metric_flags metrics;
  std::vector<std::string> blocks;
  std::optional<unsigned> decimals;
};

void refuse_flags_that_need_a_profile() {
  for (const char* name : {"--kernel", "--dispatch", "--gpu-id", "--kernel-name", "--launch", "--nodes",
                           "--gpu", "--specs-correction", "--files-are", "--average", "--decimal"}) {
    if (was_given(name)) throw usage_error("{} needs a profile: add -p", name);
  }
}

std::vector<wm::explanation> explanations(const explain_flags& flags) {
  std::optional<wm::any_profile> profile;
  if (flags.input.paths.empty()) {
    refuse_flags_that_need_a_profile();
  } else {
    profile = flags.input.open_one();
  }
  const std::string& arch = profile ? profile->system().gpu_arch : flags.input.loading.arch;
  const wm::catalog metrics = flags.metrics.catalog_for(arch);
  const wm::explain_options options{.blocks = flags.blocks,
                                    .per = flags.metrics.per,
                                    .average = flags.metrics.average,
                                    .metrics = &metrics,
                                    .run = flags.input.run()};
  if (profile) return wm::explain(flags.selection.select(*profile), options);
  return arch.empty() ? wm::explain(options) : wm::explain(schema_named(arch), options);
}

int explain(const explain_flags& flags) {
  const std::vector<wm::explanation> found = explanations(flags);
  if (found.empty()) throw usage_error("nothing to explain: these tables hold no metrics");
  wm::text_style style = stdout_style();
  style.decimals = flags.decimals.value_or(style.decimals);
  print(wm::to_text(found, style));
  return success;
}

}  // namespace

command explain_command() {
  const auto flags = std::make_shared<explain_flags>();
  constexpr unsigned max_decimals = 17;
  return {.name = "explain",
          .summary = "Show what a metric means and how it is worked out.",
          .description =
              "Prints the description, the formula and the counters needed. With -p, it adds each input's "
              "average over the dispatches, or why there is none. With neither -p nor --arch, it takes only "
              "keys, and shows each definition that the archs have.",
          .groups = {{"Explanation",
                      {{"METRIC", "METRIC", "Keys (l2.hit_rate), ids (17.1.2), groups (l2) or panel titles.",
                        into(flags->blocks), true},
                       {"--decimal", "N", "Digits after the point.",
                        count_into(flags->decimals, 0, max_decimals)}}},
                     flags->input.input_flags(),
                     flags->selection.flags(),
                     flags->metrics.flags(),
                     flags->input.run_flags()},
          .examples = {"wavemeter explain fabric.read_bandwidth --arch gfx942",
                       "wavemeter explain 2.1.14 -p sample"},
          .run = [flags] { return explain(*flags); }};
}

}  // namespace cli
