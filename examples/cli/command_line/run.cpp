#include "command.hpp"
#include "console.hpp"
#include "describe.hpp"

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>

#include <memory>
#include <new>
#include <set>

namespace cli {
namespace {

namespace wm = wavemeter;
using arguments = std::span<const std::string>;
using flag_list = std::vector<const flag*>;
using wm::detail::concat;

wm::error misuse(const auto&... parts) { return wm::error{concat(parts...), wm::error_kind::usage}; }

std::set<std::string, std::less<>>& given_names() {
  static std::set<std::string, std::less<>> names;
  return names;
}

const flag* find_flag(const flag_list& flags, std::string_view name) {
  for (const flag* each : flags) {
    const auto names = spellings(*each);
    if (!is_positional(*each) && std::find(names.begin(), names.end(), name) != names.end()) return each;
  }
  return nullptr;
}

wm::error stray_error(const std::string& stray, const flag_list& flags) {
  if (!stray.starts_with('-')) return misuse("unexpected argument '", stray, "': no flag before it takes it");
  const std::string name = stray.substr(0, stray.find('='));
  wm::detail::nearest_name nearest{name};
  for (const flag* each : flags) {
    for (const std::string_view known : spellings(*each)) {
      if (name.starts_with("--") && known.starts_with("--")) nearest.consider(known);
    }
  }
  return misuse("unknown flag ", name, nearest.suggestion());
}

void check_value(const flag& used, const std::string& value, const flag_list& flags) {
  if (value.empty()) throw misuse("the value is empty");
  if (value.starts_with('-') && find_flag(flags, value) != nullptr)
    throw misuse("a value must follow, not the flag ", value);
  const std::vector<std::string>& choices = used.to.choices;
  if (!choices.empty() && std::find(choices.begin(), choices.end(), value) == choices.end())
    throw misuse('\'', value, "' is not one of ", wm::detail::join(choices, ", "));
}

void store(const flag& used, arguments values, const flag_list& flags) {
  if (!used.to.repeats && was_given(main_name(used))) throw misuse(main_name(used), " is given twice");
  for (const std::string_view name : spellings(used)) given_names().emplace(name);
  try {
    if (used.to.takes == arity::none) values = {};
    for (const std::string& value : values) check_value(used, value, flags);
    used.to.store(values);
  } catch (const wm::error& fault) {
    throw misuse(main_name(used), ": ", fault.what());
  }
}

void parse(const command& called, arguments given) {
  flag_list flags;
  std::vector<flag_syntax> syntax;
  for (const flag_group& group : called.groups) {
    for (const flag& each : group.flags) {
      flags.push_back(&each);
      syntax.push_back({each.names, each.to.takes});
    }
  }
  const split_line line = split(syntax, given);
  if (!line.fault.empty()) {
    const flag* last = find_flag(flags, given.back());
    const bool cut_short = last != nullptr && last->to.takes != arity::none;
    throw cut_short ? misuse(main_name(*last), ": a value must follow") : misuse(line.fault);
  }
  for (const occurrence& use : line.occurrences) store(*flags[use.flag], use.values, flags);
  if (!line.strays.empty()) throw stray_error(line.strays.front(), flags);
  for (const flag* each : flags) {
    if (each->required && !was_given(main_name(*each))) throw misuse(main_name(*each), " is required");
  }
}

bool asks_for(arguments given, std::string_view short_name, std::string_view long_name) {
  const auto end = std::find(given.begin(), given.end(), "--");
  return std::any_of(given.begin(), end,
                     [&](const auto& each) { return each == short_name || each == long_name; });
}

int run_command(const command& called, std::string_view program_name, std::string_view called_as,
                arguments given) {
  if (asks_for(given, "-h", "--help")) {
    print(help_text(called, called_as));
  } else if (asks_for(given, "--version", "--version")) {
    print(concat(program_name, " " WAVEMETER_VERSION "\n"));
  } else {
    parse(called, given);
    return called.run();
  }
  return success;
}

/// Adds the commands that describe `whole`, which must stay where it is.
void add_own_commands(program& whole) {
  const auto shell = std::make_shared<std::string>();
  const flag which{"SHELL", "", "The shell.", one_of(*shell, {"bash", "zsh"}), true};
  whole.commands.push_back({.name = "completion",
                            .summary = "Print a script that completes commands and flags in a shell.",
                            .groups = {{"Arguments", {which}}},
                            .examples = {concat("source <(", whole.name, " completion bash)")},
                            .run = [&whole, shell] {
                              print(completion_script(whole, *shell));
                              return success;
                            }});
  whole.commands.push_back({.name = "manual",
                            .summary = "Print the man page.",
                            .examples = {concat(whole.name, " manual | man -l -")},
                            .run = [&whole] {
                              print(manual_page(whole));
                              return success;
                            }});
}

int run_program(program whole, std::vector<std::string> given) {
  add_own_commands(whole);
  if (given.empty()) throw misuse("a command is required\n", wm::detail::trim(help_text(whole)));
  if (given[0] == "help") {
    given.erase(given.begin());
    given.emplace_back("--help");
  }
  const arguments first = arguments{given}.first(1);
  if (asks_for(first, "-h", "--help") || asks_for(first, "-v", "--version")) {
    print(asks_for(first, "-h", "--help") ? help_text(whole) : whole.name + " " WAVEMETER_VERSION "\n");
    return success;
  }
  wm::detail::nearest_name nearest{given[0]};
  for (const command& each : whole.commands) {
    if (each.name == given[0])
      return run_command(each, whole.name, concat(whole.name, ' ', each.name), arguments{given}.subspan(1));
    nearest.consider(each.name);
  }
  const std::string hint = nearest.suggestion();
  throw misuse("unknown command '", given[0], '\'',
               hint.empty() ? concat("; `", whole.name, " --help` lists them") : hint);
}

int guarded(std::string_view program_name, const std::function<int()>& work) {
  set_program_name(program_name);
  try {
    const int outcome = work();
    finish_output();
    return outcome;
  } catch (const wm::error& fault) {
    complain(fault.what());
    return fault.kind() == wm::error_kind::usage ? bad_usage : bad_input;
  } catch (const std::bad_alloc&) {
    complain("out of memory");
  } catch (const std::exception& fault) {
    complain(fault.what());
  }
  return bad_input;
}

std::vector<std::string> arguments_of(int argc, const char* const* argv) {
  return {argv + std::min(argc, 1), argv + argc};
}

}  // namespace

bool was_given(std::string_view name) { return given_names().contains(name); }

int run(const program& whole, int argc, const char* const* argv) {
  return guarded(whole.name, [&] { return run_program(whole, arguments_of(argc, argv)); });
}

int run(const command& only, int argc, const char* const* argv) {
  return guarded(only.name,
                 [&] { return run_command(only, only.name, only.name, arguments_of(argc, argv)); });
}

}  // namespace cli
