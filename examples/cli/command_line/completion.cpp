#include "describe.hpp"

#include <wavemeter/core/text.hpp>

namespace cli {
namespace {

using wavemeter::detail::concat;
using wavemeter::detail::join;

/// The arguments of bash's `compgen` that list a flag's values; empty when they cannot be listed.
std::string value_generator(const flag& described) {
  if (!described.to.choices.empty()) return concat("-W '", join(described.to.choices, " "), '\'');
  const std::string& name = is_positional(described) ? described.names : described.value_name;
  if (name == "DIR") return "-d";
  return name == "FILE" || name == "PATH" ? "-f" : "";
}

std::string command_case(const command& described) {
  std::vector<std::string> names;
  std::string value_cases;
  std::string positional;
  for (const flag_group& group : described.groups) {
    if (group.heading.empty()) continue;
    for (const flag& each : group.flags) {
      if (is_positional(each)) {
        positional = value_generator(each);
        continue;
      }
      for (const std::string_view name : spellings(each)) names.emplace_back(name);
      if (each.to.takes == arity::none) continue;
      value_cases += concat("        ", wavemeter::detail::replace_all(each.names, ",", "|"), ") offer=(",
                            value_generator(each), ") ;;\n");
    }
  }
  const std::string flags = concat("offer=(-W '", join(names, " "), "')");
  const std::string otherwise = positional.empty() ? flags
                                                   : concat("if [[ $word == -* ]]; then ", flags,
                                                            "; else offer=(", positional, "); fi");
  return concat("    ", described.name, ")\n      case $previous in\n", value_cases, "        *) ", otherwise,
                " ;;\n      esac ;;\n");
}

}  // namespace

std::string completion_script(const program& described, std::string_view shell) {
  std::vector<std::string> names;
  std::string cases;
  for (const command& each : described.commands) {
    names.push_back(each.name);
    cases += command_case(each);
  }
  return concat(shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "", '_', described.name,
                "() {\n"
                "  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} line\n"
                "  local -a offer\n"
                "  COMPREPLY=()\n"
                "  case ${COMP_WORDS[1]} in\n",
                cases, "  esac\n  ((COMP_CWORD == 1)) && offer=(-W '", join(names, " "),
                " --help --version')\n"
                "  ((${#offer[@]})) || return 0\n"
                "  while IFS= read -r line; do COMPREPLY+=(\"$line\"); done < <(compgen \"${offer[@]}\" -- "
                "\"$word\")\n"
                "}\ncomplete -o filenames -F _",
                described.name, ' ', described.name, '\n');
}

}  // namespace cli
