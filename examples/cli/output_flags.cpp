#include "output_flags.hpp"

#include "profile_flags.hpp"

#include <command_line/console.hpp>

#include <wavemeter/write/output_file.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include <strings.h>

namespace cli {
namespace {

namespace wm = wavemeter;

constexpr unsigned max_decimals = 17;

bool has_extension(const std::filesystem::path& file, const std::string& extension) {
  return ::strcasecmp(file.extension().c_str(), extension.c_str()) == 0;
}

void check_report_file(const std::string& file) {
  for (const char* extension : {".db", ".sqlite", ".sqlite3", ".rocpd"}) {
    if (!has_extension(file, extension)) continue;
    throw usage_error(
        "will not write a report to {}, which is a database's name; to store the profile in it, use "
        "`wavemeter analyze --output-format db` or `wavemeter database --import`",
        file);
  }
  wm::check_output_file(file);
}

}  // namespace

flag_group output_flags::flags(const std::vector<std::string>& formats) {
  formats_ = formats;
  const target description{.choices = {"Description"},
                           .store = [this](values) { tables.descriptions = true; }};
  return {"Output",
          {{"--format", "FORMAT", "By default what the extension of -o says, else text.",
            one_of(format, formats)},
           {"-o,--output", "FILE", "Write to a file. A run that fails leaves it as it was.", into(file)},
           {"--decimal", "N", "Digits after the point; 2 by default. CSV and JSON are never rounded.",
            count_into(decimals, 0, max_decimals)},
           {"--kernel-verbose", "LEVEL",
            "How much of a kernel's name to show, from 1 (the bare name) to 5 (all). By default, what fits.",
            count_into(tables.kernel_detail, 1, 5U)},
           {"--include-cols", "COLUMN", "Add a column.", description}}};
}

void output_flags::settle(const std::vector<std::string>& profiles) {
  if (!file.empty()) refuse_output_in_profiles(file, profiles);
  // An import adds to a database, and itself refuses any other file.
  if (!file.empty() && format != "db") check_report_file(file);
  if (!format.empty()) return;
  format = "text";
  for (const std::string& known : formats_) {
    if (has_extension(file, known == "markdown" ? ".md" : '.' + known)) format = known;
  }
}

wm::table_options output_flags::table_options() const {
  wm::table_options options = tables;
  // Text on standard output follows the same warnings on standard error.
  options.warnings = format != "text" || !file.empty();
  return options;
}

wm::text_style output_flags::style() const {
  wm::text_style style = file.empty() && format == "text" ? stdout_style() : wm::text_style{};
  style.decimals = decimals.value_or(style.decimals);
  return style;
}

std::optional<wm::write_options> output_flags::write_options() const {
  constexpr std::array<std::string_view, 5> names{"text", "markdown", "csv", "wide-csv", "json"};
  const auto* const found = std::ranges::find(names, format);
  if (found == names.end()) return std::nullopt;
  return wm::write_options{static_cast<wm::report_format>(found - names.begin()), style(), table_options()};
}

void output_flags::stream(const std::function<void(const wm::text_sink&)>& produce) const {
  if (file.empty()) return produce(print);
  wm::stream_output_file(file, produce);
  log_step("wrote " + file);
}

void output_flags::deliver(std::string_view text) const {
  stream([text](const wm::text_sink& write) { write(text); });
}

void warn_if_given(std::initializer_list<std::string_view> flag_names, std::string_view situation) {
  for (const std::string_view name : flag_names) {
    if (was_given(name)) warn(fmt::format("{} has no effect {}", name, situation));
  }
}

}  // namespace cli
