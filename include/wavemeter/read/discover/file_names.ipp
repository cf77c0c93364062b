#pragma once

#include <wavemeter/arch/names/names.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/discover/file_names.hpp>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

namespace wavemeter::detail {

/// Takes the digits from the front of `text`, and returns them without leading zeros.
inline std::string_view take_digits(std::string_view& text) {
  std::string_view digits =
      text.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin()));
  text.remove_prefix(digits.size());
  while (digits.starts_with('0')) digits.remove_prefix(1);
  return digits;
}

WAVEMETER_INLINE bool natural_less(std::string_view a, std::string_view b) {
  // Paths mostly start alike.
  auto alike = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  while (alike > 0 && is_digit(a[alike - 1])) --alike;
  a.remove_prefix(alike);
  b.remove_prefix(alike);
  const bool if_alike = a < b;
  while (!a.empty() && !b.empty()) {
    if (is_digit(a.front()) && is_digit(b.front())) {
      const std::string_view x = take_digits(a);
      const std::string_view y = take_digits(b);
      if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
      continue;
    }
    if (to_upper(a.front()) != to_upper(b.front())) return to_upper(a.front()) < to_upper(b.front());
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  return a.empty() && b.empty() ? if_alike : a.empty();
}

/// `filename` without a copy, since each of thousands of files is asked many things.
inline std::string_view name_in(const std::filesystem::path& file) {
  const std::string_view whole = file.native();
  return whole.substr(whole.rfind('/') + 1);
}

/// Removes the first of `endings` that `name` has, in any letter case.
inline bool remove_ending(std::string_view& name, std::initializer_list<std::string_view> endings) {
  for (const std::string_view ending : endings) {
    if (name.size() < ending.size() || !equal_ignoring_case(name.substr(name.size() - ending.size()), ending))
      continue;
    name.remove_suffix(ending.size());
    return true;
  }
  return false;
}

inline bool remove_database_extension(std::string_view& name) {
  return remove_ending(name, {".DB", ".SQLITE", ".SQLITE3", ".ROCPD"});
}

/// A folder may hold any other JSON, such as a report of ours.
inline bool remove_json_extension(std::string_view& name) {
  std::string_view stem = name;
  if (!remove_ending(stem, {".JSON", ".JSON.GZ"})) return false;
  if (std::string_view rest = stem; !remove_ending(rest, {"_RESULTS"})) return false;
  name = stem;
  return true;
}

inline bool remove_table_extension(std::string_view& name) {
  return remove_json_extension(name) || remove_ending(name, {".CSV", ".TSV", ".CSV.GZ", ".TSV.GZ"}) ||
         remove_database_extension(name);
}

WAVEMETER_INLINE bool has_table_extension(const std::filesystem::path& file) {
  std::string_view name = name_in(file);
  return remove_table_extension(name);
}

WAVEMETER_INLINE bool has_database_extension(const std::filesystem::path& file) {
  std::string_view name = name_in(file);
  return remove_database_extension(name);
}

WAVEMETER_INLINE bool is_json_results(const std::filesystem::path& file) {
  std::string_view name = name_in(file);
  return remove_json_extension(name);
}

inline bool remove_sampling_ending(std::string_view& stem) {
  return remove_ending(stem, {"PC_SAMPLING_HOST_TRAP", "PC_SAMPLING_STOCHASTIC"});
}

WAVEMETER_INLINE bool is_named_for_samples(const std::filesystem::path& file) {
  const std::string stem = file_stem(file);
  std::string_view name = stem;
  return remove_sampling_ending(name);
}

WAVEMETER_INLINE bool is_named_for_ranges(const std::filesystem::path& file) {
  return to_upper(file_stem(file)).ends_with("MARKER_API_TRACE");
}

WAVEMETER_INLINE bool is_copy_for_ranges(const std::filesystem::path& file) {
  const std::string stem = to_upper(file_stem(file));
  return (stem.starts_with("ML_API_TRACE_") || stem.starts_with("TORCH_TRACE_")) &&
         stem.ends_with("COUNTER_COLLECTION");
}

WAVEMETER_INLINE std::string file_stem(const std::filesystem::path& file) {
  std::string_view name = name_in(file);
  return remove_table_extension(name) ? std::string{name} : file.stem().string();
}

WAVEMETER_INLINE std::string process_prefix(const std::filesystem::path& file) {
  const std::string stem = file_stem(file);
  std::string_view name = stem;
  if (remove_ending(name,
                    {"COUNTER_COLLECTION", "KERNEL_TRACE", "AGENT_INFO", "_RESULTS", "MARKER_API_TRACE"}) ||
      remove_sampling_ending(name))
    remove_ending(name, {"_"});
  return std::string{name};
}

WAVEMETER_INLINE bool is_main_table(const std::filesystem::path& file) {
  return equal_ignoring_case(file_stem(file), "pmc_perf");
}

WAVEMETER_INLINE std::optional<split_table_name> split_table_name_of(const std::filesystem::path& file) {
  constexpr std::array<std::pair<std::string_view, split_part>, 4> kinds{
      {{"COUNTERS_", split_part::counters},
       {"DISPATCH_", split_part::dispatch},
       {"KERNEL_SYMBOLS_", split_part::kernel_symbols},
       {"AGENTS_", split_part::agents}}};
  const std::string stem = to_upper(file_stem(file));
  const std::size_t last = stem.find_last_not_of("0123456789");
  if (last == std::string::npos || last + 1 == stem.size() || stem[last] != '_') return std::nullopt;
  for (const auto& [prefix, part] : kinds) {
    if (stem.starts_with(prefix) && last > prefix.size() && !has_database_extension(file))
      return split_table_name{part, stem.substr(prefix.size(), last - prefix.size()), stem.substr(last + 1)};
  }
  return std::nullopt;
}

WAVEMETER_INLINE bool is_workload_pass(const std::filesystem::path& file) {
  // These are written per process, so two of them may be ranks.
  if (split_table_name_of(file)) return false;
  const std::string stem = to_upper(file_stem(file));
  const std::string_view name = std::string_view{stem}.substr(stem.starts_with("RESULTS_") ? 8 : 0);
  return stem.find("PMC_PERF") != std::string::npos || stem == "TIMESTAMPS" ||
         (name.starts_with(level_counter_prefix) && name.find(level_counter_word) != std::string::npos);
}

WAVEMETER_INLINE bool is_named_by_profiler(const std::filesystem::path& file) {
  const std::string stem = to_upper(file_stem(file));
  if (has_database_extension(file)) return stem.ends_with("_RESULTS");
  return has_table_extension(file) &&
         (stem == "SYSINFO" || stem.find("PMC_PERF") != std::string::npos ||
          stem.ends_with("COUNTER_COLLECTION") || stem.ends_with("KERNEL_TRACE"));
}

WAVEMETER_INLINE bool is_pass_folder(const std::filesystem::path& name) {
  const std::string upper = to_upper(name.string());
  const std::size_t digits = upper.find_last_not_of("0123456789") + 1;
  const std::string_view word = std::string_view{upper}.substr(0, digits);
  return digits < upper.size() && (word == "PMC_" || word == "PASS_" || word == "PMC" || word == "PASS");
}

}  // namespace wavemeter::detail
