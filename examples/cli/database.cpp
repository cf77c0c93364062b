#include "commands.hpp"
#include "profile_flags.hpp"
#include "workload_names.hpp"

#include <command_line/console.hpp>

#include <wavemeter/core/numbers.hpp>
#include <wavemeter/ext/database.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/text_table.hpp>

#include <fmt/format.h>

#include <memory>

namespace cli {
namespace {

namespace wm = wavemeter;
using wm::counted;

struct database_flags {
  bool import = false;
  bool list = false;
  bool remove = false;
  bool replace = false;
  std::string file;
  std::string name;
  std::string team;
  std::string format = "text";
  profile_flags input;
  metric_flags metrics;
};

void require(bool condition, const std::string& otherwise) {
  if (!condition) throw wm::error{otherwise, wm::error_kind::usage};
}

std::vector<flag_rule> excludes() {
  const std::vector<std::string> for_imports{"--replace",          "--arch",      "--gpu",
                                             "--specs-correction", "--files-are", "--normal-unit",
                                             "--average",          "--metrics",   "--config-dir"};
  return {{"--list", for_imports},
          {"--remove", for_imports},
          {"--list", {"--workload", "--name"}},
          {"--format", {"--import", "--remove"}}};
}

void import_workloads(const database_flags& flags) {
  require(!flags.input.paths.empty(), "--import needs -w and a profile");
  require(flags.name.empty() || flags.input.paths.size() == 1, "--name goes with one workload");
  refuse_output_in_profiles(flags.file, flags.input.paths);
  const std::vector<wm::any_profile> profiles = flags.input.open();
  refuse_equal_workload_names(profiles);
  for (const wm::any_profile& profile : profiles) {
    const wm::catalog metrics = flags.metrics.catalog_for(profile.system().gpu_arch);
    const std::string name = wm::store_workload(flags.file, profile,
                                                {.name = flags.name,
                                                 .team = flags.team,
                                                 .replace = flags.replace,
                                                 .per = flags.metrics.per,
                                                 .average = flags.metrics.average,
                                                 .metrics = &metrics,
                                                 .run = flags.input.run("importing")});
    print(fmt::format("imported {}: {}\n", wm::terminal_safe(name),
                      counted(profile.size(), "dispatch", "dispatches")));
  }
}

void remove_workload(const database_flags& flags) {
  require(flags.input.paths.size() + (flags.name.empty() ? 0 : 1) == 1,
          "--remove needs -w and one workload's name");
  std::string name = flags.name.empty() ? flags.input.paths.front() : flags.name;
  // The path that a workload was imported from stands for it too.
  const std::vector<wm::stored_workload> stored = wm::list_workloads(flags.file);
  const auto with = [&](std::string wm::stored_workload::* field) {
    return std::count_if(stored.begin(), stored.end(), [&](const auto& one) { return one.*field == name; });
  };
  if (with(&wm::stored_workload::name) == 0 && with(&wm::stored_workload::source) == 1) {
    name =
        std::find_if(stored.begin(), stored.end(), [&](const auto& one) { return one.source == name; })->name;
  }
  wm::remove_workload(flags.file, name, flags.team);
  print(fmt::format("removed {}\n", wm::terminal_safe(name)));
}

std::string as_csv(const std::vector<wm::stored_workload>& workloads) {
  std::string out = "name,team,gpu_model,gpu_arch,source,imported_at,kernels,dispatches\n";
  for (const wm::stored_workload& one : workloads) {
    for (const std::string& field :
         {one.name, one.team, one.gpu_model, one.gpu_arch, one.source, one.imported_at}) {
      out += fmt::format("{},", wm::csv_field(field));
    }
    out += fmt::format("{},{}\n", one.kernels, one.dispatches);
  }
  return out;
}

std::string as_text(const std::vector<wm::stored_workload>& workloads) {
  using fit = wm::column_fit;
  wm::text_table table{{{"Name"},
                        {"Team"},
                        {"GPU"},
                        {"Arch"},
                        {"Kernels", fit::right},
                        {"Dispatches", fit::right},
                        {"Imported"}}};
  for (const wm::stored_workload& one : workloads) {
    table.add_row({one.name, one.team, one.gpu_model, one.gpu_arch, fmt::to_string(one.kernels),
                   fmt::to_string(one.dispatches), one.imported_at});
  }
  return table.render(stdout_style());
}

void list_workloads(const database_flags& flags) {
  const std::vector<wm::stored_workload> workloads = wm::list_workloads(flags.file, flags.team);
  print(flags.format == "csv" ? as_csv(workloads) : as_text(workloads));
}

int run_action(const database_flags& flags) {
  require(int{flags.import} + int{flags.list} + int{flags.remove} == 1,
          "give one of --import, --list and --remove");
  if (flags.import) import_workloads(flags);
  if (flags.list) list_workloads(flags);
  if (flags.remove) remove_workload(flags);
  return success;
}

}  // namespace

command database_command() {
  const auto flags = std::make_shared<database_flags>();
  const flag_group actions{
      "Database",
      {{"--db", "FILE", "The SQLite file. An import creates it.", into(flags->file), true},
       {"-i,--import", "", "Store the workloads that -w gives.", into(flags->import)},
       {"--list", "", "List the stored workloads.", into(flags->list)},
       {"-r,--remove", "", "Remove the workload that -w names.", into(flags->remove)},
       {"-w,--workload", "PATH", "A profile to import, or the name to remove.", into(flags->input.paths)},
       {"--name", "NAME", "The name to store it under; by default its folder's, such as app/MI200.",
        into(flags->name)},
       {"-t,--team", "TEAM", "Label an import; list or remove only this team's workloads.",
        into(flags->team)},
       {"--replace", "", "Let an import replace a workload of the same name.", into(flags->replace)},
       {"--format", "FORMAT", "How to list.", one_of(flags->format, {"text", "csv"})}}};
  flag_group reading = flags->input.input_flags();
  std::erase_if(reading.flags,
                [](const flag& one) { return one.names == "-p,--path" || one.names == "--db"; });
  return {
      .name = "database",
      .summary = "Keep workloads in a SQLite database.",
      .description =
          "An import stores a workload's system information, dispatches, counters and per-kernel "
          "metrics in one transaction. Query them with SQL or Grafana, or with analyze --db FILE -p NAME.",
      .groups = {actions, reading, flags->metrics.flags(), flags->input.run_flags()},
      .excludes = excludes(),
      .examples = {"wavemeter database --import -w sample --db results.db --team kernels",
                   "wavemeter database --list --db results.db"},
      .run = [flags] { return run_action(*flags); }};
}

}  // namespace cli
