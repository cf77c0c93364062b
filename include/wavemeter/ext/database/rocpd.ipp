#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/ext/database/rocpd_tables.hpp>
#include <wavemeter/ext/database/sqlite.hpp>
#include <wavemeter/ext/rocpd.hpp>
#include <wavemeter/read/formats/any_file.hpp>
#include <wavemeter/read/formats/long_form.hpp>
#include <wavemeter/read/formats/system_files.hpp>

#include <array>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>

namespace wavemeter {
namespace detail {

/// The columns of the queries. In that of dispatches, the event and the agent follow the resources.
struct rocpd_column {
  enum : int {
    process,
    guid,
    id,
    gpu,
    start,
    end,
    kernel,
    grid,
    workgroup,
    resources,
    counter = resources + 5,
    value,
    event = counter,
    agent
  };
};

inline constexpr std::string_view rocpd_counters_query =
    "SELECT pid, guid, dispatch_id, agent_log_index, start, end, kernel_name, grid_size, workgroup_size,"
    " lds_block_size, scratch_size, vgpr_count, accum_vgpr_count, sgpr_count, counter_name, value"
    " FROM counters_collection";

inline constexpr std::string_view rocpd_kernels_query =
    "SELECT pid, guid, dispatch_id, agent_log_index, start, end, name, grid_x * grid_y * grid_z,"
    " workgroup_x * workgroup_y * workgroup_z, lds_size, scratch_size, vgpr_count, accum_vgpr_count, "
    "sgpr_count"
    " FROM kernels";

/// Older versions of the views lack some columns, which are then read as NULL.
inline sqlite_statement prepare_rocpd_query(sqlite_database& database, std::string_view query) {
  const sqlite_statement all = database.prepare(fmt::format("SELECT *{}", query.substr(query.find(" FROM"))));
  const auto has = [&](std::string_view name) {
    for (int i = 0; i < all.columns(); ++i) {
      if (all.column_name(i) == name) return true;
    }
    return false;
  };
  std::string sql{query};
  if (!has("agent_log_index") && has("agent_id")) sql = replace_all(sql, "agent_log_index", "agent_id");
  for (const std::string_view name : {"pid", "guid", "workgroup_size", "lds_block_size", "lds_size",
                                      "scratch_size", "vgpr_count", "accum_vgpr_count", "sgpr_count"}) {
    if (!has(name)) sql = replace_all(sql, fmt::format(" {}", name), " NULL");
  }
  return database.prepare(sql);
}

inline double rocpd_number(const sqlite_statement& row, int column) {
  if (!row.is_number(column) && !row.is_null(column)) {
    throw error{fmt::format("column {} of dispatch {} holds {}, which is not a number",
                            row.column_name(column), row.integer(rocpd_column::id),
                            shown_field(row.text(column)))};
  }
  const double value = row.real(column);
  return std::isfinite(value) ? value : missing_value;
}

inline void begin_rocpd_dispatch(const sqlite_statement& row, std::uint32_t process,
                                 long_form_builder& builder) {
  const auto whole = [&](int column) { return static_cast<std::uint64_t>(row.integer(column)); };
  launch dispatch{.id = whole(rocpd_column::id),
                  .kernel = builder.kernels().number_of(row.text(rocpd_column::kernel)),
                  .gpu = static_cast<std::uint32_t>(whole(rocpd_column::gpu)),
                  .grid = rocpd_number(row, rocpd_column::grid),
                  .workgroup = rocpd_number(row, rocpd_column::workgroup),
                  .start = rocpd_number(row, rocpd_column::start),
                  .end = rocpd_number(row, rocpd_column::end)};
  if (dispatch.start >= 0 && dispatch.end >= 0)
    dispatch.duration = time_between(whole(rocpd_column::start), whole(rocpd_column::end));
  launch_resources resources{};
  int column = rocpd_column::resources;
  for (double& value : resources) value = rocpd_number(row, column++);
  builder.begin(process, dispatch, resources);
}

/// Returns whether there were any rows.
inline bool read_rocpd_rows(sqlite_statement row, long_form_builder& builder) {
  const bool has_counters = row.columns() > rocpd_column::counter;
  std::optional<std::array<std::int64_t, 4>> previous;
  while (row.step()) {
    const std::uint32_t process =
        builder.processes().number_of(row.text(rocpd_column::process), row.text(rocpd_column::guid));
    const std::array key{std::int64_t{process}, row.integer(rocpd_column::id), row.integer(rocpd_column::gpu),
                         row.integer(rocpd_column::start)};
    if (std::exchange(previous, key) != key) begin_rocpd_dispatch(row, process, builder);
    if (has_counters)
      builder.add(builder.counter_number(row.text(rocpd_column::counter)),
                  rocpd_number(row, rocpd_column::value));
  }
  return previous.has_value();
}

/// What the view of counters would give. Nothing if that takes the view itself, or has no rows.
inline std::optional<std::vector<pass_data>> read_rocpd_tables(sqlite_database& database) {
  rocpd_sums sums;
  if (!has_known_counters_view(database) || !sums.read(database)) return std::nullopt;
  long_form_builder builder;
  std::optional<std::tuple<std::string, std::int64_t, std::int64_t>> previous;
  bool has_rows = false;
  for (sqlite_statement row = database.prepare(rocpd_dispatches_query); row.step();) {
    const std::string_view guid = row.text(rocpd_column::guid);
    const std::tuple key{guid, row.integer(rocpd_column::id), row.integer(rocpd_column::agent)};
    // The view adds up such dispatches.
    if (previous == key) return std::nullopt;
    previous = key;
    bool has_begun = false;
    sums.for_each_of(guid, row.integer(rocpd_column::event),
                     [&](const std::string& name, std::optional<std::uint32_t>& number, double sum) {
                       if (!std::exchange(has_begun, true))
                         begin_rocpd_dispatch(
                             row, builder.processes().number_of(row.text(rocpd_column::process), guid),
                             builder);
                       if (!number) number = builder.counter_number(name);
                       builder.add(*number, std::isfinite(sum) ? sum : missing_value);
                     });
    has_rows = has_rows || has_begun;
  }
  return has_rows ? std::optional{builder.finish()} : std::nullopt;
}

inline std::vector<gpu_agent> read_rocpd_agents(sqlite_database& database) {
  std::vector<gpu_agent> agents;
  if (!database.has_table("rocpd_info_agent")) return agents;
  sqlite_statement agent = prepare_rocpd_query(
      database,
      "SELECT logical_index, name, product_name, extdata, guid FROM rocpd_info_agent WHERE type = 'GPU'");
  sqlite_statement field =
      database.prepare("SELECT key, atom FROM json_each(CASE WHEN json_valid(?1) THEN ?1 ELSE '{}' END)");
  while (agent.step()) {
    const auto system = std::make_shared<system_info>();
    for (const int column : {1, 2})
      take_agent_field(*system, agent.column_name(column), agent.text(column), {});
    for (field.bind_text(1, agent.text(3)); field.step();)
      take_agent_field(*system, field.text(0), field.text(1), {});
    agents.push_back({.id = static_cast<std::uint32_t>(agent.integer(0)),
                      .system = system,
                      .guid = std::string{agent.text(4)}});
  }
  return agents;
}

inline file_promise promise_of_rocpd(sqlite_database& database) {
  if (database.has_table("counters_collection")) return file_promise::counters;
  return database.has_table("kernels") ? file_promise::dispatches : file_promise::nothing;
}

inline void warn_of_uncounted_kernels(sqlite_database& database, const std::filesystem::path& path,
                                      file_content& content) {
  if (!database.has_table("kernels")) return;
  sqlite_statement count = database.prepare("SELECT count(*) FROM kernels");
  const std::size_t traced = count.step() ? static_cast<std::size_t>(count.integer(0)) : 0;
  std::size_t with_counters = 0;
  for (const pass_data& pass : content.passes) with_counters += pass.launches.size();
  if (traced <= with_counters) return;
  content.warnings.push_back(uncounted_warning(path.string(), traced - with_counters, traced));
}

inline file_content read_rocpd_views(sqlite_database& database, const std::filesystem::path& path) {
  if (promise_of_rocpd(database) == file_promise::nothing)
    return {.refusal = "the database is not rocpd: it has no view counters_collection or kernels"};
  long_form_builder builder;
  const auto read = [&](std::string_view view, std::string_view query) {
    return database.has_table(view) && read_rocpd_rows(prepare_rocpd_query(database, query), builder);
  };
  std::optional<std::vector<pass_data>> from_tables = read_rocpd_tables(database);
  const bool has_counters = from_tables || read("counters_collection", rocpd_counters_query);
  if (!has_counters) read("kernels", rocpd_kernels_query);
  file_content content{.passes = from_tables ? std::move(*from_tables) : builder.finish(),
                       .agents = read_rocpd_agents(database)};
  for (pass_data& pass : content.passes) {
    if (!pass.columns.empty() && pass.columns.front().name == resource_names.front())
      pass.total_lds_column = 0;
  }
  if (has_counters) warn_of_uncounted_kernels(database, path, content);
  return content;
}

inline sqlite_database open_rocpd(const std::filesystem::path& path) {
  constexpr std::uint64_t instructions_per_byte = 200;
  std::error_code failure;
  // Reading a log means writing an index beside it, and without the log rows would be missing.
  if (std::filesystem::file_size(path.string() + "-wal", failure) != 0 && !failure) {
    throw error{{.file = path.string()},
                "the database has an open write-ahead log; let the profiler end, or run "
                "'PRAGMA wal_checkpoint(TRUNCATE)' on it"};
  }
  sqlite_database database{path, sqlite_mode::immutable};
  database.limit_work(instructions_per_byte * std::filesystem::file_size(path, failure));
  return database;
}

inline file_promise peek_at_rocpd(const std::filesystem::path& path) {
  sqlite_database database = open_rocpd(path);
  return promise_of_rocpd(database);
}

inline file_content read_rocpd(const std::filesystem::path& path) {
  sqlite_database database = open_rocpd(path);
  try {
    return read_rocpd_views(database, path);
  } catch (const error& fault) {
    throw error{{.file = path.string()}, fault.cause()};
  }
}

}  // namespace detail

WAVEMETER_INLINE input_format rocpd_format() {
  static constexpr detail::format_adapter adapter{
      .magic = detail::sqlite_magic, .read = &detail::read_rocpd, .peek = &detail::peek_at_rocpd};
  return {&adapter};
}

}  // namespace wavemeter
