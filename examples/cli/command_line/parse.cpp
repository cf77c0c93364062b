// Hands the declarations to CLI11, which parses, checks and lays out the help.

#include "console.hpp"
#include "describe.hpp"

#include <wavemeter/write/text_table.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <boost/algorithm/string.hpp>

#include <optional>
#include <set>

namespace cli {
namespace {

namespace wm = wavemeter;
using words = std::vector<std::string>;

std::set<std::string, std::less<>> given_names;
words whole_line;

/// CLI11's layout with our usage line, wrapped to the terminal.
class help_layout : public CLI::Formatter {
 public:
  explicit help_layout(std::string usage) : usage_{std::move(usage)} { column_width(28); }

  std::string make_description(const CLI::App* app) const override {
    words paragraphs;
    boost::split(paragraphs, app->get_description(), [](char c) { return c == '\n'; });
    for (std::string& each : paragraphs) each = wm::paragraph(each, width());
    return fmt::format("Usage: {}\n\n{}", usage_, fmt::join(paragraphs, "\n"));
  }
  std::string make_usage(const CLI::App*, std::string) const override { return {}; }
  std::string make_option_name(const CLI::Option* option, bool is_positional) const override {
    return boost::replace_all_copy(Formatter::make_option_name(option, is_positional), ",", ", ");
  }
  std::string make_option_desc(const CLI::Option* option) const override {
    return boost::trim_copy(wm::paragraph(option->get_description(), width() - column_width_));
  }

 private:
  static std::size_t width() { return std::min<std::size_t>(stdout_style().width, 100); }

  std::string usage_;
};

/// CLI11 reads "[a,b]" as a list and "++" as a command's end, and drops empty values, also where they are
/// joined to their flag. A NUL before the value, which no argument can hold, stops it.
std::string shielded(std::string word) {
  std::size_t start = 0;
  if (word.starts_with("--")) {
    if (word.find('=') == std::string::npos) return word;
    start = word.find('=') + 1;
  } else if (word.starts_with('-') && word.size() > 2) {
    start = 2;
  }
  if (start == word.size() || word[start] == '[' || word == "++") word.insert(start, 1, '\0');
  return word;
}

std::string unshielded(std::string word) {
  std::erase(word, '\0');
  return word;
}

void store(const CLI::App& app, const flag& used, values given) {
  const words& names = app.get_option(used.names.substr(0, used.names.find(',')))->get_lnames();
  for (const std::string& each : names) given_names.insert("--" + each);
  const std::string name = names.empty() ? used.names : "--" + names.front();
  if (used.to.takes == arity::one && given.size() > 1) throw usage_error("{} is given twice", name);
  try {
    used.to.store(given);
  } catch (const wm::error& fault) {
    throw usage_error("{}: {}", name, fault.what());
  }
}

std::string fault_in(const std::string& value, const target& to, const CLI::App& app) {
  if (value.empty()) return "the value is empty";
  if (value.starts_with('-') && app.get_option_no_throw(value) != nullptr)
    return "a value must follow, not the flag " + value;
  if (to.choices.empty() || std::ranges::count(to.choices, value) > 0) return {};
  return fmt::format("'{}' is not one of {}", value, fmt::join(to.choices, ", "));
}

void declare(CLI::App& app, const flag& described, const std::string& heading) {
  const target& to = described.to;
  CLI::Option* option = app.add_option(described.names, [&](const words& given) {
    store(app, described, given);
    return true;
  });
  option->description(flag_help(described))->group(heading)->required(described.required)->take_all();
  option->option_text(boost::trim_copy(value_pattern(described)) + ' ');
  option->trigger_on_parse(to.takes != arity::one && !described.is_positional());
  if (to.takes == arity::none) option->expected(0)->disable_flag_override();
  if (to.takes == arity::several) option->expected(1, -1)->allow_extra_args();
  if (to.takes == arity::none) return;
  // CLI11 never sees the rest, so what it finds here stood before the "--".
  if (to.takes == arity::rest) {
    option->required(false)->check([](const std::string& word) -> std::string {
      throw usage_error("unexpected argument '{}': a program and its arguments go after --",
                        unshielded(word));
    });
    return;
  }
  option->transform(unshielded)->check([&](const std::string& value) { return fault_in(value, to, app); });
}

void declare_own_flags(CLI::App& app, const std::string& program_name, const std::string& version_flag) {
  app.set_help_flag("-h,--help")->group("");
  app.set_version_flag(version_flag, program_name + " " WAVEMETER_VERSION)->group("");
}

bool has_name(const flag& described, std::string_view name) {
  for (std::string_view rest = described.names;; rest.remove_prefix(rest.find(',') + 1)) {
    if (rest.substr(0, rest.find(',')) == name) return true;
    if (rest.find(',') == std::string_view::npos) return false;
  }
}

/// The flags that a line has or may need: declaring all would take a twentieth of a short run. Nothing if it
/// has a word like a flag that is none, since help and suggestions take them all.
std::optional<std::set<const flag*>> flags_in_play(const command& described, const words& line) {
  std::set<const flag*> found;
  const auto add = [&](std::string_view name) {
    for (const flag_group& group : described.groups) {
      const auto named =
          std::ranges::find_if(group.flags, [&](const flag& each) { return has_name(each, name); });
      if (named == group.flags.end()) continue;
      found.insert(&*named);
      return true;
    }
    return false;
  };
  for (const std::string_view word : line) {
    if (word.starts_with('-') && !add(word.substr(0, word.find('=')))) return std::nullopt;
  }
  for (const flag_rule& rule : described.needs) std::ranges::for_each(rule.others, add);
  return found;
}

void declare(CLI::App& app, const command& described, const std::string& program_name, const words& line) {
  const std::string called_as =
      app.get_parent() != nullptr ? program_name + ' ' + described.name : program_name;
  app.formatter(std::make_shared<help_layout>(called_as + usage_pattern(described)));
  app.get_formatter()->label("Positionals", "Arguments");
  app.description(described.summary + '\n' + described.description);
  app.footer(fmt::format("Examples:\n  {}", fmt::join(described.examples, "\n  ")));
  declare_own_flags(app, program_name, "--version");
  const auto in_play = flags_in_play(described, line);
  for (const flag_group& group : described.groups) {
    for (const flag& each : group.flags) {
      if (!in_play || in_play->contains(&each) || each.required || each.is_positional())
        declare(app, each, group.heading);
    }
  }
  // It takes the arguments that nothing else does. While it is empty, CLI11 stays in the command after "--".
  app.add_option("STRAY")->allow_extra_args()->take_all()->group("");
  const auto is_left_out = [&](const std::string& name) {
    return in_play && app.get_option_no_throw(name) == nullptr;
  };
  for (const auto& [name, others] : described.excludes) {
    for (const std::string& other : others) {
      if (!is_left_out(name) && !is_left_out(other)) app.get_option(name)->excludes(other);
    }
  }
  for (const auto& [name, others] : described.needs) {
    for (const std::string& other : others) {
      if (!is_left_out(name)) app.get_option(name)->needs(other);
    }
  }
}

/// A misspelt word is the likely cause of a missing flag, so it is reported first, with what was meant.
void refuse_unknown_words(const CLI::App& app) {
  for (const CLI::App* chosen : app.get_subcommands()) refuse_unknown_words(*chosen);
  words unknown = app.remaining();
  words known;
  const CLI::Option* strays = app.get_option_no_throw("STRAY");
  if (strays == nullptr) {
    if (unknown.empty()) return;
    for (const CLI::App* each : app.get_subcommands({})) known.push_back(each->get_name());
    const std::string hint = wm::did_you_mean(unshielded(unknown[0]), known);
    throw usage_error("unknown command '{}'{}", unshielded(unknown[0]),
                      hint.empty() ? fmt::format("; `{} --help` lists them", app.get_name()) : hint);
  }
  std::erase(unknown, "--");
  if (!unknown.empty()) {
    for (const CLI::Option* each : app.get_options()) {
      for (const std::string& name : each->get_lnames()) known.push_back("--" + name);
    }
    const std::string name = unshielded(unknown[0].substr(0, unknown[0].find('=')));
    throw usage_error("unknown flag {}{}", name, name.starts_with("--") ? wm::did_you_mean(name, known) : "");
  }
  if (*strays)
    throw usage_error("unexpected argument '{}': no flag before it takes it",
                      unshielded(strays->results()[0]));
}

std::string reworded(std::string message) {
  boost::replace_first(message, " excludes ", " cannot be combined with ");
  boost::replace_first(message, " requires ", " needs ");
  boost::replace_first(message, "1 required  missing", "a value must follow");
  return message;
}

/// False if the line asks for help or the version, which is then printed. Its first `kept` words say whose.
bool parse(CLI::App& app, words line, std::ptrdiff_t kept) {
  // CLI11 would report the faults in the rest of the line first.
  for (const std::string request : {"--help", "-h", "--version"}) {
    const auto end = std::ranges::find(line, "--");
    if (std::find(line.begin(), end, request) == end) continue;
    line.erase(line.begin() + kept, line.end());
    line.push_back(request);
    break;
  }
  const auto dashes = std::ranges::find(line, "--");
  std::transform(line.begin(), dashes, line.begin(), shielded);
  // A flag of several values swallows the "--", after which CLI11 would go on looking for flags.
  if (dashes != line.end())
    std::for_each(dashes + 1, line.end(), [](std::string& word) { word.insert(0, 1, '\0'); });
  try {
    app.parse(words(line.rbegin(), line.rend()));
    refuse_unknown_words(app);
    return true;
  } catch (const CLI::ValidationError& fault) {
    throw usage_error("{}", fault.what());
  } catch (const CLI::ParseError& fault) {
    refuse_unknown_words(app);
    if (fault.get_exit_code() != 0) throw usage_error("{}", reworded(fault.what()));
    const bool is_help = fault.get_name() == "CallForHelp";
    print(is_help ? boost::replace_all_copy(app.help(), "\n\n\n", "\n\n")
                  : fmt::format("{}\n", fault.what()));
    return false;
  }
}

/// Parses and runs a command, whose flags `app` has or will get.
int run_command(CLI::App& app, const command* described, words line, std::ptrdiff_t kept) {
  const flag* const rest = described != nullptr ? described->rest() : nullptr;
  words trailing;
  if (const auto dashes = std::ranges::find(line, "--"); rest != nullptr && dashes != line.end()) {
    trailing.assign(dashes + 1, line.end());
    line.erase(dashes, line.end());
  }
  if (!parse(app, std::move(line), kept) || described == nullptr) return success;
  if (rest != nullptr && rest->required && trailing.empty())
    throw usage_error("{} is required, after --", rest->names);
  if (rest != nullptr) rest->to.store(trailing);
  return described->run();
}

int run_program(const program& whole, words line) {
  CLI::App app{whole.summary, whole.name};
  app.formatter(std::make_shared<help_layout>(whole.name + " COMMAND [FLAG...]"));
  app.get_formatter()->column_width(14);
  app.require_subcommand(0, 1);
  for (const command& each : whole.commands) {
    CLI::App* sub = app.add_subcommand(each.name, each.summary)->group("Commands");
    // Only the command that runs pays for its flags.
    sub->preparse_callback([&, sub](std::size_t) { declare(*sub, each, whole.name, line); });
  }
  declare_own_flags(app, whole.name, "-v,--version");
  app.footer(fmt::format("`{0} COMMAND --help` lists a command's flags; `{0} --version` prints the version.",
                         whole.name));
  if (line.empty()) throw usage_error("a command is required\n{}", boost::trim_copy(app.help()));
  if (line[0] == "help") line = {line.size() > 1 ? line[1] : "--help", "--help"};
  if (line[0].starts_with('-')) line.resize(1);
  const auto chosen = std::ranges::find(whole.commands, line[0], &command::name);
  return run_command(app, chosen != whole.commands.end() ? &*chosen : nullptr, line, 1);
}

}  // namespace

bool was_given(std::string_view name) { return given_names.contains(name); }

const words& given_words() { return whole_line; }

int run(const program& whole, int argc, const char* const* argv) {
  whole_line.assign(argv, argv + argc);
  return run_and_report(whole.name,
                        [&] { return run_program(whole, {argv + std::min(argc, 1), argv + argc}); });
}

int run(const command& only, int argc, const char* const* argv) {
  whole_line.assign(argv, argv + argc);
  return run_and_report(only.name, [&] {
    CLI::App app;
    const words line{argv + std::min(argc, 1), argv + argc};
    declare(app, only, only.name, line);
    return run_command(app, &only, line, 0);
  });
}

}  // namespace cli
