#pragma once

#include <wavemeter/catalog/kernels/kernel_list.hpp>
#include <wavemeter/catalog/kernels/roofline_plan.hpp>
#include <wavemeter/catalog/rules/rule_plan.hpp>
#include <wavemeter/eval/summary/words.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// All that a run is to say per kernel. It needs no catalogue, so a summary can store it.
struct kernel_plans {
  // From `analyze_options`.
  std::size_t listed = 0;
  time_unit time = time_unit::ns;
  std::vector<std::string> roofline_types{};

  /// It is there if any of the others is.
  std::optional<kernel_list> list{};
  /// These two come together, except from a summary of format 2.
  std::optional<roofline_plan> roofline{};
  std::optional<rule_plan> rules{};

  void write(word_writer& out) const {
    out.word(listed);
    out.choice(time);
    out.texts(roofline_types);
    const auto write_part = [&](const auto& part) {
      out.choice(part.has_value());
      if (part) part->write(out);
    };
    write_part(list);
    write_part(roofline);
    write_part(rules);
  }

  /// `outputs` is how many the program has.
  void read(word_reader& in, std::size_t outputs, bool is_format_2, std::string_view arch) {
    listed = in.word();
    time = static_cast<time_unit>(in.index_below(time_unit_names.size()));
    roofline_types = in.texts();
    if (in.word() != 0) list.emplace(in, outputs, is_format_2);
    if (in.word() != 0) roofline.emplace(in, outputs);
    if (in.word() != 0)
      rules = is_format_2 ? rule_plan::of_format_2(in, outputs, arch) : rule_plan{in, outputs};
    word_reader::require(list || (!roofline && !rules));
  }
};

}  // namespace wavemeter::detail
