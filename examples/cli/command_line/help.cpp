#include "console.hpp"
#include "describe.hpp"

#include <wavemeter/core/text.hpp>
#include <wavemeter/write/text_table.hpp>

namespace cli {
namespace {

namespace wm = wavemeter;
using wm::detail::concat;
using wm::detail::replace_all;

std::string flag_heading(const flag& described) {
  const std::string_view more = described.to.takes == arity::several ? "..." : "";
  if (is_positional(described)) return concat(described.names, more);
  const std::string names = replace_all(described.names, ",", ", ");
  return described.to.takes == arity::none ? names : concat(names, ' ', described.value_name, more);
}

std::string flag_help(const flag& described) {
  if (described.to.choices.empty()) return described.help;
  return concat(described.help, " One of: ", wm::detail::join(described.to.choices, ", "), '.');
}

std::string usage_line(const command& described, std::string_view called_as) {
  std::string line{called_as};
  for (const flag_group& group : described.groups) {
    for (const flag& each : group.flags) {
      if (is_positional(each)) {
        line += each.required ? concat(' ', flag_heading(each)) : concat(" [", flag_heading(each), ']');
      } else if (each.required) {
        line += concat(' ', spellings(each).front(), ' ', each.value_name);
      }
    }
  }
  return line + " [FLAG...]";
}

std::size_t help_width() { return std::min<std::size_t>(stdout_style().width, 100); }

/// A term and its meaning beside it, or below it when the term is long.
std::string entry(std::string_view term, std::string_view meaning, std::size_t indent) {
  std::string out = concat("  ", term);
  std::size_t used = out.size();
  if (used + 2 > indent) {
    out += '\n';
    used = 0;
  }
  for (const std::string& line : wm::detail::wrap_text(meaning, help_width() - indent)) {
    out += concat(std::string(indent - used, ' '), line, '\n');
    used = 0;
  }
  return out;
}

std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string manual_section(const command& described, std::string_view called_as) {
  std::string out =
      concat(".SS ", roff(usage_line(described, called_as)), '\n', roff(described.summary), '\n');
  for (const auto paragraph : wm::detail::split(described.description, '\n')) {
    if (!paragraph.empty()) out += concat(".PP\n", roff(paragraph), '\n');
  }
  for (const flag_group& group : described.groups) {
    if (group.heading.empty()) continue;
    for (const flag& each : group.flags)
      out += concat(".TP\n.B ", roff(flag_heading(each)), '\n', roff(flag_help(each)), '\n');
  }
  if (described.examples.empty()) return out;
  out += ".PP\n.EX\n";
  for (const std::string& example : described.examples) out += roff(example) + '\n';
  return out + ".EE\n";
}

}  // namespace

std::vector<std::string_view> spellings(const flag& described) {
  return wm::detail::split(described.names, ',');
}

std::string_view main_name(const flag& described) {
  for (const std::string_view name : spellings(described)) {
    if (name.starts_with("--")) return name;
  }
  return described.names;
}

bool is_positional(const flag& described) { return !described.names.starts_with('-'); }

std::string help_text(const command& described, std::string_view called_as) {
  std::string out = concat("Usage: ", usage_line(described, called_as), "\n");
  const std::string prose = concat(described.summary, '\n', described.description);
  for (const auto paragraph : wm::detail::split(prose, '\n')) {
    if (!paragraph.empty()) out += '\n' + wm::detail::paragraph(paragraph, help_width());
  }
  for (const flag_group& group : described.groups) {
    if (group.heading.empty()) continue;
    out += concat('\n', group.heading, ":\n");
    for (const flag& each : group.flags) out += entry(flag_heading(each), flag_help(each), 28);
  }
  if (!described.examples.empty()) out += "\nExamples:\n";
  for (const std::string& example : described.examples) out += concat("  ", example, '\n');
  return out;
}

std::string help_text(const program& described) {
  std::string out =
      concat("Usage: ", described.name, " COMMAND [FLAG...]\n\n", described.summary, "\n\nCommands:\n");
  for (const command& each : described.commands) out += entry(each.name, each.summary, 14);
  return concat(out, "\n`", described.name, " COMMAND --help` lists a command's flags; `", described.name,
                " --version` prints the version.\n");
}

std::string manual_page(const program& described) {
  std::string out =
      concat(".TH ", wm::detail::to_upper(described.name), " 1 \"\" \"", described.name,
             " " WAVEMETER_VERSION "\"\n.SH NAME\n", described.name, " \\- ", roff(described.summary),
             "\n.SH SYNOPSIS\n.B ", described.name, "\nCOMMAND [FLAG...]\n.SH COMMANDS\n");
  for (const command& each : described.commands)
    out += manual_section(each, concat(described.name, ' ', each.name));
  return out +
         ".SH EXIT STATUS\n0 on success, 1 for bad input, 2 for bad usage, 3 when a gate fails.\n"
         ".SH ENVIRONMENT\n.TP\n.B COLUMNS\nThe width of text output.\n"
         ".TP\n.B NO_COLOR\nIf not empty, text output has no colour.\n";
}

}  // namespace cli
