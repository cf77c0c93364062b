#include "split.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <utility>

namespace cli {
namespace {

// CLI11 reads "[a,b]" as a list and drops empty values. A leading NUL, which no argument can hold, stops it.
std::string shielded(const std::string& argument) {
  return argument.empty() || argument.front() == '[' ? '\0' + argument : argument;
}

std::vector<std::string> unshielded(std::vector<std::string> values) {
  for (std::string& value : values) {
    if (value.starts_with('\0')) value.erase(0, 1);
  }
  return values;
}

void declare(CLI::App& app, const flag_syntax& flag, const CLI::callback_t& record) {
  CLI::Option* option = app.add_option(flag.names, record);
  option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (flag.takes == arity::none) option->expected(0)->disable_flag_override();
  if (flag.takes == arity::several) option->expected(1, -1)->allow_extra_args();
  if (flag.names.starts_with('-')) option->trigger_on_parse();
}

}  // namespace

split_line split(std::span<const flag_syntax> flags, std::span<const std::string> arguments) {
  split_line line;
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  for (std::size_t i = 0; i < flags.size(); ++i) {
    declare(app, flags[i], [&line, i](const CLI::results_t& values) {
      line.occurrences.push_back({i, unshielded(values)});
      return true;
    });
  }
  std::vector<std::string> last_first;
  for (std::size_t i = arguments.size(); i-- > 0;) last_first.push_back(shielded(arguments[i]));
  try {
    app.parse(std::move(last_first));
  } catch (const CLI::ParseError& fault) {
    line.fault = fault.what();
  }
  line.strays = unshielded(app.remaining());
  std::erase(line.strays, "--");
  return line;
}

}  // namespace cli
