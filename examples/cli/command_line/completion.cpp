#include "command.hpp"
#include "console.hpp"

#include <fmt/ranges.h>
#include <boost/algorithm/string/replace.hpp>

#include <memory>

namespace cli {
namespace {

constexpr std::string_view script = R"(_{name}() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}} line
  local -a offer
  COMPREPLY=()
  case ${{COMP_WORDS[1]}} in
{cases}  esac
  ((COMP_CWORD == 1)) && offer=(-W '{commands}--help --version')
  ((${{#offer[@]}})) || return 0
  while IFS= read -r line; do COMPREPLY+=("$line"); done < <(compgen "${{offer[@]}}" -- "$word")
}}
complete -o filenames -F _{name} {name}
)";

/// The arguments of bash's `compgen` that list a flag's values; empty when they cannot be listed.
std::string value_generator(const flag& described) {
  if (!described.to.choices.empty()) return fmt::format("-W '{}'", fmt::join(described.to.choices, " "));
  const std::string& name = described.is_positional() ? described.names : described.value_name;
  if (name == "DIR") return "-d";
  return name == "FILE" || name == "PATH" || name == "PROGRAM" ? "-f" : "";
}

std::string command_case(const command& described) {
  std::vector<std::string> names;
  std::string cases;
  std::string positional;
  for (const flag_group& group : described.groups) {
    if (group.heading.empty()) continue;
    for (const flag& each : group.flags) {
      if (each.is_positional()) {
        positional = value_generator(each);
        continue;
      }
      names.push_back(boost::replace_all_copy(each.names, ",", " "));
      if (each.to.takes == arity::none) continue;
      cases += fmt::format("        {}) offer=({}) ;;\n", boost::replace_all_copy(each.names, ",", "|"),
                           value_generator(each));
    }
  }
  std::string rest = fmt::format("offer=(-W '{}')", fmt::join(names, " "));
  if (!positional.empty())
    rest = fmt::format("if [[ $word == -* ]]; then {}; else offer=({}); fi", rest, positional);
  return fmt::format("    {})\n      case $previous in\n{}        *) {} ;;\n      esac ;;\n", described.name,
                     cases, rest);
}

int print_completion(const program& whole, std::string_view shell) {
  std::string commands;
  std::string cases;
  for (const command& each : whole.commands) {
    commands += each.name + ' ';
    cases += command_case(each);
  }
  if (shell == "zsh") print("autoload -U +X bashcompinit && bashcompinit\n");
  print(fmt::format(script, fmt::arg("name", whole.name), fmt::arg("cases", cases),
                    fmt::arg("commands", commands)));
  return success;
}

}  // namespace

command completion_command(const program& whole) {
  const auto shell = std::make_shared<std::string>();
  return {.name = "completion",
          .summary = "Print a script that completes commands and flags in a shell.",
          .groups = {{"Arguments", {{"SHELL", "", "The shell.", one_of(*shell, {"bash", "zsh"}), true}}}},
          .examples = {fmt::format("source <({} completion bash)", whole.name)},
          .run = [&whole, shell] { return print_completion(whole, *shell); }};
}

}  // namespace cli
