#include "output_flags.hpp"

#include "profile_flags.hpp"

#include <command_line/console.hpp>

#include <wavemeter/core/files.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/labels.hpp>

#include <filesystem>

namespace cli {
namespace {

namespace wm = wavemeter;

constexpr unsigned max_decimals = 17;

}  // namespace

flag_group output_flags::flags(const std::vector<std::string>& formats) {
  formats_ = formats;
  const target description{.choices = {"Description"},
                           .store = [this](std::span<const std::string>) { tables.descriptions = true; }};
  return {"Output",
          {{"--format", "FORMAT", "By default what the extension of -o says, else text.",
            one_of(format, formats)},
           {"-o,--output", "FILE", "Write to a file. A run that fails leaves it as it was.", into(file)},
           {"--decimal", "N", "Digits after the point; 2 by default. CSV and JSON are never rounded.",
            into(decimals, 0, max_decimals)},
           {"--kernel-verbose", "LEVEL",
            "How much of a kernel's name to show, from 1 (the bare name) to 5 (all). By default, what fits.",
            into(tables.kernel_detail, 1, wm::detail::full_kernel_name)},
           {"--include-cols", "COLUMN", "Add a column.", description}}};
}

void output_flags::settle(const std::vector<std::string>& profiles) {
  if (!file.empty()) refuse_output_in_profiles(file, profiles);
  if (!format.empty()) return;
  const std::string extension = std::filesystem::path{file}.extension().string();
  format = "text";
  for (const std::string& known : formats_) {
    if (wm::detail::equal_ignoring_case(extension, known == "markdown" ? ".md" : '.' + known)) format = known;
  }
}

wm::text_style output_flags::style() const {
  wm::text_style style = file.empty() && format == "text" ? stdout_style() : wm::text_style{};
  style.decimals = decimals.value_or(style.decimals);
  return style;
}

void output_flags::deliver(std::string_view text) const {
  if (file.empty()) return print(text);
  wm::detail::replace_file(file, text);
  log_step("wrote " + file);
}

void warn_if_given(std::initializer_list<std::string_view> flag_names, std::string_view situation) {
  for (const std::string_view name : flag_names) {
    if (was_given(name)) warn(wm::detail::concat(name, " has no effect ", situation));
  }
}

}  // namespace cli
