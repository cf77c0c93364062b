#pragma once

// The results database in SQL. The views are for users; the tables may change with the version.

#include <array>
#include <cstdint>
#include <string_view>

namespace wavemeter::detail {

/// "WMTR", in SQLite's `application_id`.
inline constexpr std::int64_t database_application_id = 0x574D5452;
/// In SQLite's `user_version`.
inline constexpr std::int64_t database_version = 1;

/// The tables whose column `workload` refers to `stored_workload`.
inline constexpr std::array<std::string_view, 10> database_part_tables{
    "stored_system",   "stored_warning", "stored_ceiling", "stored_node",   "stored_kernel",
    "stored_dispatch", "stored_counter", "stored_values",  "stored_metric", "stored_result"};

inline constexpr std::string_view database_tables = R"sql(
CREATE TABLE stored_workload (
  id INTEGER PRIMARY KEY AUTOINCREMENT, -- never used again, so a reader cannot mix two imports
  name TEXT NOT NULL UNIQUE, team TEXT NOT NULL, source TEXT NOT NULL, gpu_arch TEXT NOT NULL,
  gpu_model TEXT NOT NULL, schema TEXT NOT NULL, normalization TEXT NOT NULL, averaging TEXT NOT NULL,
  imported_by TEXT NOT NULL, dispatches INTEGER NOT NULL,
  imported_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')));
CREATE TABLE stored_system (
  workload INTEGER, position INTEGER, field TEXT NOT NULL, value NOT NULL,
  PRIMARY KEY (workload, position)) WITHOUT ROWID;
CREATE TABLE stored_warning (
  workload INTEGER, position INTEGER, text TEXT NOT NULL, PRIMARY KEY (workload, position)) WITHOUT ROWID;
CREATE TABLE stored_ceiling (
  workload INTEGER, position INTEGER, device INTEGER NOT NULL, name TEXT, value REAL,
  PRIMARY KEY (workload, position, name)) WITHOUT ROWID;
CREATE TABLE stored_node (
  workload INTEGER, position INTEGER, text TEXT NOT NULL, PRIMARY KEY (workload, position)) WITHOUT ROWID;
CREATE TABLE stored_kernel (
  workload INTEGER, position INTEGER, text TEXT NOT NULL, PRIMARY KEY (workload, position)) WITHOUT ROWID;
CREATE TABLE stored_dispatch (
  workload INTEGER, position INTEGER, id INTEGER NOT NULL, kernel INTEGER NOT NULL, gpu INTEGER NOT NULL,
  node INTEGER NOT NULL, duration_ns REAL, grid_size INTEGER, workgroup_size INTEGER,
  PRIMARY KEY (workload, position)) WITHOUT ROWID;
CREATE TABLE stored_counter (
  workload INTEGER, position INTEGER, name TEXT NOT NULL, pass INTEGER NOT NULL,
  is_repeat INTEGER NOT NULL, -- an earlier pass has it too
  PRIMARY KEY (workload, position)) WITHOUT ROWID;
CREATE TABLE stored_values (
  workload INTEGER, counter INTEGER, first_dispatch INTEGER,
  numbers TEXT NOT NULL, -- a JSON array: far smaller than one row per value, and SQL can still read it
  PRIMARY KEY (workload, counter, first_dispatch));
CREATE TABLE stored_metric (
  workload INTEGER, position INTEGER, key TEXT NOT NULL, statistic TEXT NOT NULL, id TEXT NOT NULL,
  name TEXT NOT NULL, unit TEXT NOT NULL, PRIMARY KEY (workload, position)) WITHOUT ROWID;
CREATE TABLE stored_result (
  workload INTEGER, metric INTEGER, kernel INTEGER, value REAL NOT NULL,
  PRIMARY KEY (workload, metric, kernel)) WITHOUT ROWID;
)sql";

inline constexpr std::string_view database_views = R"sql(
CREATE VIEW workloads AS
  SELECT name, team, source, imported_at, gpu_arch, gpu_model,
         (SELECT count(*) FROM stored_kernel WHERE workload = w.id) AS kernels, dispatches,
         normalization, averaging, imported_by
  FROM stored_workload w;
CREATE VIEW system_info AS
  SELECT name AS workload, 'gpu_arch' AS field, gpu_arch AS value FROM stored_workload
  UNION ALL SELECT name, 'gpu_model', gpu_model FROM stored_workload
  UNION ALL SELECT w.name, s.field, s.value FROM stored_workload w JOIN stored_system s ON s.workload = w.id;
CREATE VIEW dispatches AS
  SELECT w.name AS workload, n.text AS node, d.id AS dispatch_id, k.text AS kernel, d.gpu AS gpu_id,
         d.duration_ns, d.grid_size, d.workgroup_size
  FROM stored_workload w
  JOIN stored_dispatch d ON d.workload = w.id
  JOIN stored_kernel k ON k.workload = w.id AND k.position = d.kernel
  JOIN stored_node n ON n.workload = w.id AND n.position = d.node;
CREATE VIEW kernels AS
  SELECT w.name AS workload, k.position AS rank, k.text AS kernel, count(*) AS dispatches,
         sum(d.duration_ns) AS total_ns, avg(d.duration_ns) AS mean_ns
  FROM stored_workload w
  JOIN stored_dispatch d ON d.workload = w.id
  JOIN stored_kernel k ON k.workload = w.id AND k.position = d.kernel
  GROUP BY w.name, k.position;
CREATE VIEW counters AS
  SELECT w.name AS workload, n.text AS node, d.id AS dispatch_id, k.text AS kernel, c.name AS counter, j.value
  FROM stored_workload w
  CROSS JOIN stored_counter c ON c.workload = w.id AND NOT c.is_repeat
  CROSS JOIN stored_values v ON v.workload = w.id AND v.counter = c.position
  CROSS JOIN json_each(v.numbers) j
  CROSS JOIN stored_dispatch d ON d.workload = w.id AND d.position = v.first_dispatch + j.key
  CROSS JOIN stored_kernel k ON k.workload = w.id AND k.position = d.kernel
  CROSS JOIN stored_node n ON n.workload = w.id AND n.position = d.node;
CREATE VIEW kernel_metrics AS
  SELECT w.name AS workload, w.team, w.imported_at, k.text AS kernel, m.key, m.statistic, r.value, m.unit,
         m.id AS metric_id, m.name AS metric
  FROM stored_workload w
  JOIN stored_metric m ON m.workload = w.id
  JOIN stored_result r ON r.workload = w.id AND r.metric = m.position
  JOIN stored_kernel k ON k.workload = w.id AND k.position = r.kernel;
)sql";

}  // namespace wavemeter::detail
