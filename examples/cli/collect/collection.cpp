#include "collection.hpp"

#include "pass_progress.hpp"
#include "plan_flags.hpp"
#include "profile_folder.hpp"
#include "shell_words.hpp"

#include <command_line/console.hpp>

#include <wavemeter/catalog/evaluate.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/parse/formula.hpp>
#include <wavemeter/read/load.hpp>
#include <wavemeter/write/plan_files.hpp>

#include <fmt/ranges.h>
#include <boost/crc.hpp>

#include <fstream>
#include <set>

#include <sys/ioctl.h>
#include <unistd.h>

namespace cli {
namespace {

namespace fs = std::filesystem;
namespace wm = wavemeter;

fs::path definitions_in(const fs::path& folder) {
  return fs::absolute(profile_folder::plan_in(folder) / "definitions");
}

fs::path groups_in(const fs::path& folder) { return profile_folder::plan_in(folder) / "groups.json"; }

std::string checksum_of(const fs::path& path) {
  std::ifstream file{path, std::ios::binary};
  std::string chunk(std::size_t{1} << 16U, '\0');
  boost::crc_32_type sum;
  while (file.read(chunk.data(), std::ssize(chunk)).gcount() > 0)
    sum.process_bytes(chunk.data(), static_cast<std::size_t>(file.gcount()));
  return fmt::format("CRC {:08x}", sum.checksum());
}

bool has_counter_file(const fs::path& output) {
  std::error_code ignored;
  return std::any_of(fs::recursive_directory_iterator{output, ignored}, {},
                     [](const fs::directory_entry& entry) {
                       return entry.path().native().ends_with("counter_collection.csv");
                     });
}

/// A plan may name more channels than the GPU has, and those rightly give nothing.
bool was_collected(const wm::planned_counter& counter, const wm::any_profile& profile) {
  std::string formula = counter.total ? counter.name : "0";
  for (const unsigned channel : counter.channels) {
    if (channel == counter.channels.front() || channel < profile.system().total_l2_chan.value_or(0))
      formula += fmt::format(" + {}[{}]", counter.name, channel);
  }
  try {
    return wm::evaluate(wm::runtime(formula), profile).cause() != wm::missing_cause::not_collected;
  } catch (const wm::error&) {
    // A name outside the schema is unknown unless the profile has it.
    return false;
  }
}

std::string way_on(std::size_t finished, std::size_t runs) {
  if (finished == 0) return "Nothing was kept.";
  std::vector<std::string> words = given_words();
  if (!was_given("--resume")) words.insert(std::ranges::find(words, "--"), "--resume");
  return fmt::format("Kept {} of {} passes. To collect the rest:\n  {}", finished, runs, shell_line(words));
}

}  // namespace

child_command collection::command_for(std::size_t run, const fs::path& output) const {
  const std::vector<wm::planned_counter>& pass = plan.passes[run - 1];
  child_command command{{rocprofv3, one_run ? "-i" : "--pmc"}};
  const auto add = [&](const std::vector<std::string>& words) {
    command.words.insert(command.words.end(), words.begin(), words.end());
  };
  add(one_run ? std::vector{groups_in(folder).string()} : wm::rocprofv3_names(plan.arch, pass));
  add(filters);
  add({"--output-format", "csv", "-d", output.string(), "--"});
  add(program);
  // A derived counter needs ROCm's own definitions.
  if (!pass.front().derived) command.variables.emplace(definitions_variable, definitions_in(folder).string());
  return command;
}

/// All that must be the same for passes to belong together.
std::string collection::request() const {
  std::string text = fmt::format(
      "program or arguments: {}\nbuild of the program: {}\nworking folder: {}\narch: {}\nfilter: {}\nnumber "
      "of runs: {}\n",
      shell_line(program), checksum_of(find_program(program.front()).value_or("")),
      shell_word(fs::current_path().string()), plan.arch, shell_line(filters),
      one_run ? "one" : "one per pass");
  for (std::size_t pass = 0; pass < plan.passes.size(); ++pass)
    text += fmt::format("pass {}: {}\n", pass + 1,
                        fmt::join(wm::rocprofv3_names(plan.arch, plan.passes[pass]), " "));
  return text;
}

/// rocprofv3 succeeds even if it counted nothing, or only some of what it was asked for.
void collection::check_output(std::size_t run, const fs::path& output) const {
  const std::optional<wm::any_profile> profile =
      has_counter_file(output) ? std::optional{wm::load(output, loading)} : std::nullopt;
  if (!profile || profile->size() == 0) {
    throw wm::error{
        fmt::format("rocprofv3 counted no dispatch. The program may have launched no kernel{} on a {} GPU, "
                    "or have ended without "
                    "running its exit handlers; or rocprofv3 knew none of the counters, and said so above",
                    filters.empty() ? "" : " that the filters keep", plan.arch)};
  }
  if (const std::string& arch = profile->system().gpu_arch; !arch.empty() && arch != plan.arch)
    throw wm::error{
        fmt::format("the program ran on {0}, but the plan is for {1}; give --arch {0}", arch, plan.arch)};

  std::set<std::string> lacking;
  for (const auto& pass : one_run ? std::span{plan.passes} : std::span{plan.passes}.subspan(run - 1, 1)) {
    for (const wm::planned_counter& counter : pass) {
      if (!was_collected(counter, *profile)) lacking.insert(counter.name);
    }
  }
  if (lacking.empty()) return;
  if (one_run) {
    return warn(
        fmt::format("{} never collected; to take turns among {} passes, each kernel needs as many launches",
                    wm::counted(lacking.size(), "counter was", "counters were"), plan.passes.size()));
  }
  warn(fmt::format("pass {} lacks {}, which rocprofv3 did not collect", run, fmt::join(lacking, ", ")));
}

void collection::collect_into(const profile_folder& target) const {
  write_definitions_folder(definitions_in(folder), definitions);
  if (one_run) wm::replace_file(groups_in(folder), wm::rocprofv3_groups(plan));
  // Each run is to read the same input.
  const off_t input_start = ::lseek(STDIN_FILENO, 0, SEEK_CUR);
  int waiting = 0;
  if (runs() > 1 && input_start < 0 && ::isatty(STDIN_FILENO) == 0 &&
      ::ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting > 0)
    warn("only the first pass can read what is piped in; redirect the input from a file");

  pass_progress progress{runs()};
  for (std::size_t run = 1; run <= runs() && !deferred_signals::caught(); ++run) {
    if (target.has(run)) continue;
    if (input_start >= 0) ::lseek(STDIN_FILENO, input_start, SEEK_SET);
    const child_command command = command_for(run, target.unfinished(run));
    log_step(command.shown());
    const std::optional<std::string> failure = run_child(command, progress.start(run));
    progress.end();
    // A program may answer a signal by ending early and well, with only some of its launches done.
    if (deferred_signals::caught()) return;
    try {
      if (failure)
        throw wm::error{fmt::format("{} under rocprofv3 {}", shell_word(program.front()), *failure)};
      check_output(run, target.unfinished(run));
    } catch (const wm::error& fault) {
      throw wm::error{fmt::format("pass {} of {} failed: {}.\n{}", run, runs(), fault.what(),
                                  way_on(target.finished_passes(), runs()))};
    }
    target.finish(run);
  }
}

void collection::collect(bool resume) const {
  const std::string asked = request();
  const deferred_signals deferred;
  std::size_t finished = 0;
  {
    const profile_folder target{folder, asked, resume};
    collect_into(target);
    finished = target.finished_passes();
  }
  if (!deferred_signals::caught()) return;
  complain("interrupted. " + way_on(finished, runs()));
  deferred_signals::give_in();
}

}  // namespace cli
