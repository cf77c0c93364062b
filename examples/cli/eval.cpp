#include "commands.hpp"
#include "profile_flags.hpp"

#include <command_line/console.hpp>

#include <wavemeter/catalog/evaluate.hpp>
#include <wavemeter/catalog/needs_of.hpp>
#include <wavemeter/core/numbers.hpp>
#include <wavemeter/parse/formula.hpp>
#include <wavemeter/write/text_table.hpp>

#include <fmt/format.h>

#include <memory>

namespace cli {
namespace {

namespace wm = wavemeter;

struct eval_flags {
  profile_flags input;
  selection_flags selection;
  metric_flags metrics;
  std::vector<std::string> expressions;
};

int evaluate(eval_flags& flags) {
  std::vector<wm::any_formula> formulas;
  formulas.reserve(flags.expressions.size());
  for (const std::string& text : flags.expressions) formulas.push_back(wm::runtime(text));

  flags.input.loading.needs = [&](std::string_view arch) {
    const wm::catalog metrics = flags.metrics.catalog_for(arch);
    return wm::needs_of(formulas, arch, &metrics);
  };
  const wm::any_profile profile = flags.input.open_one();
  const wm::catalog metrics = flags.metrics.catalog_for(profile.system().gpu_arch);
  const wm::evaluation found = wm::evaluate_all(formulas, flags.selection.select(profile),
                                                {.per = flags.metrics.per,
                                                 .average = flags.metrics.average,
                                                 .metrics = &metrics,
                                                 .run = flags.input.run()});
  log_step("evaluated");

  warn_all(found.warnings);
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    const wm::result& value = found.values[i];
    print(value ? wm::exact_number(*value) + '\n' : "n/a\n");
    const std::string_view remark = value ? value.note() : value.why();
    if (!remark.empty()) note(fmt::format("{}: {}", wm::cut_to(flags.expressions[i], 60), remark));
    if (const auto launches = value.launches()) {
      note(fmt::format("{}: rests on {}", wm::cut_to(flags.expressions[i], 60),
                       wm::counted(*launches, "launch", "launches")));
    }
  }
  return success;
}

}  // namespace

command eval_command() {
  const auto flags = std::make_shared<eval_flags>();
  const flag expression{"-e,--expression", "EXPR",
                        "A formula over counters, launch fields, $spec_fields and metric keys.",
                        into(flags->expressions), true};
  return {.name = "eval",
          .summary = "Print the values of formulas over a profile.",
          .description =
              "Prints one line per formula: the number, unrounded, or n/a with the reason on stderr. "
              "A per-dispatch formula is averaged as the Avg column of a report is.",
          .groups = {{"Formulas", {expression}},
                     flags->input.input_flags(),
                     flags->selection.flags(),
                     flags->metrics.flags(),
                     flags->input.run_flags()},
          .examples = {"wavemeter eval -p sample -e l2.hit_rate -e 'MAX(SQ_INSTS_VALU / SQ_WAVES)'"},
          .run = [flags] { return evaluate(*flags); }};
}

}  // namespace cli
