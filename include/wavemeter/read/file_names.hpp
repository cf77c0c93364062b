#pragma once

// What the names of a profile's files and folders say. What a file holds is told from its content.

#include <wavemeter/core/config.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace wavemeter::detail {

/// Ignores letter case, and puts pmc_2 before pmc_10.
bool natural_less(std::string_view a, std::string_view b);

/// Whether it ends in .csv, .tsv, either with .gz, or a database's extension.
bool has_table_extension(const std::filesystem::path& file);
bool has_database_extension(const std::filesystem::path& file);

/// "SQ_LEVEL_WAVES" for SQ_LEVEL_WAVES.csv.gz.
std::string file_stem(const std::filesystem::path& file);

/// What the files that rocprofv3 writes for one process share: "1234" for 1234_agent_info.csv.
std::string process_prefix(const std::filesystem::path& file);

/// pmc_perf.csv, the joined table of a workload.
bool is_main_table(const std::filesystem::path& file);

/// A name that rocprof-compute gives to one pass of a workload.
bool is_workload_pass(const std::filesystem::path& file);

/// pmc_3 or pass_3.
bool is_pass_folder(const std::filesystem::path& name);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/file_names.ipp>
#endif
