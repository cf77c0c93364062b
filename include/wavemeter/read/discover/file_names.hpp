#pragma once

// What the names of a profile's files and folders say. What a file holds is told from its content.

#include <wavemeter/core/config.hpp>
#include <wavemeter/read/formats/split_tables.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace wavemeter::detail {

/// Ignores letter case, and puts pmc_2 before pmc_10.
bool natural_less(std::string_view a, std::string_view b);

/// Whether it ends in .csv, .tsv, either with .gz, or a database's extension, or is named as rocprofv3's JSON
/// is.
bool has_table_extension(const std::filesystem::path& file);
bool has_database_extension(const std::filesystem::path& file);
bool is_json_results(const std::filesystem::path& file);

/// A file of rocprofv3's with samples of the program counter, and one with ranges.
bool is_named_for_samples(const std::filesystem::path& file);
bool is_named_for_ranges(const std::filesystem::path& file);
/// The dispatches of a pass again, as rocprof-compute writes them beside that pass's ranges.
bool is_copy_for_ranges(const std::filesystem::path& file);

/// "SQ_LEVEL_WAVES" for SQ_LEVEL_WAVES.csv.gz.
std::string file_stem(const std::filesystem::path& file);

/// What the files that rocprofv3 writes for one process share: "1234" for 1234_agent_info.csv.
std::string process_prefix(const std::filesystem::path& file);

/// pmc_perf.csv, the joined table of a workload.
bool is_main_table(const std::filesystem::path& file);

/// A name that rocprof-compute gives to one pass of a workload.
bool is_workload_pass(const std::filesystem::path& file);

/// KIND_PASS_PID, as in counters_pmc_perf_0_1234.csv.gz. The pass is in capitals.
struct split_table_name {
  split_part part = split_part::counters;
  std::string pass{};
  std::string process{};
};
std::optional<split_table_name> split_table_name_of(const std::filesystem::path& file);

/// A name that only a profiler gives, so that the file's folder is a profile even if the file is broken.
bool is_named_by_profiler(const std::filesystem::path& file);

/// pmc_3 or pass_3.
bool is_pass_folder(const std::filesystem::path& name);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/discover/file_names.ipp>
#endif
