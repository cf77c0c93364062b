#pragma once

// What a table is, told from its header.

#include <wavemeter/read/csv/csv_file.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

enum class table_kind {
  unknown,
  wide,
  long_form,
  sysinfo,
  agents,
  roofline,
  pc_samples,
  // The rest may look like dispatches or a machine, and are neither.
  own_output,
  saved_metrics,
  kernel_summary,
  kernel_symbols,
};

/// How a file came to be read. A folder holds other tables too, so more is asked of a header there.
enum class file_origin { named_by_user, found_in_folder };

struct table_header {
  table_kind kind = table_kind::unknown;
  std::vector<std::string> names{};
};

/// Sets `header` as soon as it is found, so that it is known if the first rows have a fault. A table
/// that has a refusal is not opened.
std::optional<csv_file> open_table(const input_text& text, file_origin origin, table_header& header);

/// For samples where only dispatches will do.
inline constexpr std::string_view refusal_of_samples =
    "its rows are samples of the program counter (Sample_Timestamp), not dispatches; `wavemeter analyze` "
    "shows "
    "them by themselves, or with the counters or the kernel trace of that run";

/// Why nothing is taken from such a table; empty for those that are read.
std::string_view refusal_of(table_kind kind);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/formats/table_kind.ipp>
#endif
