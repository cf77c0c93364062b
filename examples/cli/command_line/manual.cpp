#include "console.hpp"
#include "describe.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <cctype>

namespace cli {
namespace {

std::string roff(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  boost::replace_all(text, "'", "\\(aq");
  boost::replace_all(text, "\n", "\n.PP\n\\&");
  return "\\&" + text;
}

std::string section(const program& whole, const command& described) {
  const std::string usage = fmt::format("{} {}{}", whole.name, described.name, usage_pattern(described));
  std::string out = fmt::format(".SS {}\n{}\n", roff(usage), roff(described.summary));
  if (!described.description.empty()) out += fmt::format(".PP\n{}\n", roff(described.description));
  for (const flag_group& group : described.groups) {
    if (group.heading.empty()) continue;
    for (const flag& each : group.flags) {
      const std::string term = boost::replace_all_copy(each.names, ",", ", ") + value_pattern(each);
      out += fmt::format(".TP\n.B {}\n{}\n", roff(term), roff(flag_help(each)));
    }
  }
  out += ".PP\n.EX\n";
  for (const std::string& example : described.examples) out += roff(example) + '\n';
  return out + ".EE\n";
}

int print_manual(const program& whole) {
  std::string title = whole.name;
  for (char& letter : title) letter = static_cast<char>(std::toupper(letter));
  print(fmt::format(".TH {0} 1 \"\" \"{1} " WAVEMETER_VERSION "\"\n.SH NAME\n{1} \\- {2}\n"
                    ".SH SYNOPSIS\n.B {1}\nCOMMAND [FLAG...]\n.SH COMMANDS\n",
                    title, whole.name, roff(whole.summary)));
  for (const command& each : whole.commands) print(section(whole, each));
  print(
      ".SH EXIT STATUS\n0 on success, 1 for bad input, 2 for bad usage, 3 when a gate fails.\n"
      ".SH ENVIRONMENT\n.TP\n.B COLUMNS\nThe width of text output.\n"
      ".TP\n.B NO_COLOR\nIf not empty, text output has no colour.\n");
  return success;
}

}  // namespace

command manual_command(const program& whole) {
  return {.name = "manual",
          .summary = "Print the man page.",
          .examples = {whole.name + " manual | man -l -"},
          .run = [&whole] { return print_manual(whole); }};
}

}  // namespace cli
