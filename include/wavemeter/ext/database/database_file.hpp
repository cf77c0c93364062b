#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/ext/database/database_schema.hpp>
#include <wavemeter/ext/database/sqlite.hpp>

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace wavemeter::detail {

inline void bind_value(sqlite_statement& to, int place, std::string_view text) { to.bind_text(place, text); }
inline void bind_value(sqlite_statement& to, int place, double number) { to.bind_real(place, number); }
void bind_value(sqlite_statement& to, int place, std::integral auto number) {
  to.bind_integer(place, static_cast<std::int64_t>(number));
}

/// Binds the statement's parameters in order.
sqlite_statement& bind_all(sqlite_statement& statement, const auto&... values) {
  [[maybe_unused]] int place = 0;
  (bind_value(statement, ++place, values), ...);
  return statement;
}

enum class database_access { read, change, create };

/// A results database, opened and checked within a transaction. Unless that is committed, it is undone:
/// on destruction, or after a kill by whoever opens the file next.
class database_file {
 public:
  database_file(const std::filesystem::path& path, database_access access)
      // Readers open for writing too: only then can they undo what a killed import left.
      : name_{path.string()}, connection_{openable(path, access), sqlite_mode::read_write} {
    // An import holds the lock while it copies counters, which can take minutes.
    connection_.execute("PRAGMA busy_timeout = 3600000");
    connection_.execute("BEGIN");
    is_blank_ = check_version();
    if (access == database_access::read) return;

    // A reader cannot wait to become a writer, so start again, and look again.
    connection_.execute("COMMIT; BEGIN IMMEDIATE");
    is_blank_ = check_version();
    if (!is_blank_ || access != database_access::create) return;
    connection_.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {};{}{}",
                                    database_application_id, database_version, database_tables,
                                    database_views));
    is_blank_ = false;
  }

  /// It has no tables yet: its first import was interrupted.
  [[nodiscard]] bool is_blank() const { return is_blank_; }
  [[nodiscard]] error fault(const std::string& cause) const { return {{.file = name_}, cause}; }
  [[nodiscard]] std::int64_t last_row_id() const { return connection_.last_row_id(); }
  void execute(const std::string& sql) { connection_.execute(sql); }

  sqlite_statement prepare(std::string_view sql, const auto&... values) {
    sqlite_statement statement = connection_.prepare(sql);
    bind_all(statement, values...);
    return statement;
  }

  std::optional<std::int64_t> find(std::string_view workload) {
    if (is_blank_) return std::nullopt;
    sqlite_statement row = prepare("SELECT id FROM stored_workload WHERE name = ?", workload);
    return row.step() ? std::optional{row.integer(0)} : std::nullopt;
  }

  /// The same, but an unknown name is an error.
  std::int64_t id_of(std::string_view workload) {
    if (const auto id = find(workload)) return *id;
    nearest_name nearest{workload};
    if (!is_blank_) {
      for (auto row = prepare("SELECT name FROM stored_workload"); row.step();) nearest.consider(row.text(0));
    }
    throw fault(fmt::format("no workload is named {}{}", workload, nearest.suggestion()));
  }

  void erase(std::int64_t id) {
    for (const std::string_view part : database_part_tables) {
      prepare(fmt::format("DELETE FROM {} WHERE workload = ?", part), id).run();
    }
    prepare("DELETE FROM stored_workload WHERE id = ?", id).run();
  }

 private:
  static error foreign(const std::filesystem::path& path) {
    return {{.file = path.string()}, "this is not a wavemeter database, and was left as it is"};
  }

  static std::int64_t number_from(sqlite_database& connection, std::string_view sql) {
    sqlite_statement row = connection.prepare(sql);
    return row.step() ? row.integer(0) : 0;
  }

  /// Refuses what SQLite would create or change just by opening it.
  static std::filesystem::path openable(const std::filesystem::path& path, database_access access) {
    std::error_code failure;
    if (!std::filesystem::exists(path, failure)) {
      if (access != database_access::create) throw error{{.file = path.string()}, "no such database"};
      return path;
    }
    // SQLite takes a file of one byte for an empty one.
    if (!std::filesystem::is_regular_file(path) || std::filesystem::file_size(path) == 1) throw foreign(path);
    if (std::filesystem::exists(path.string() + "-wal", failure)) {
      sqlite_database untouched{path, sqlite_mode::immutable};
      if (number_from(untouched, "PRAGMA application_id") != database_application_id) throw foreign(path);
      check_known(path.string(), number_from(untouched, "PRAGMA user_version"));
    }
    return path;
  }

  static void check_known(const std::string& name, std::int64_t version) {
    if (version == database_version) return;
    throw error{
        {.file = name},
        fmt::format(
            "the database is of version {}, and this wavemeter knows version {}; it was left as it is",
            version, database_version)};
  }

  /// Tells whether the database is blank.
  bool check_version() {
    const std::int64_t application = number_from(connection_, "PRAGMA application_id");
    const std::int64_t version = number_from(connection_, "PRAGMA user_version");
    if (application == 0 && version == 0 &&
        number_from(connection_, "SELECT count(*) FROM sqlite_master") == 0) {
      return true;
    }
    if (application != database_application_id) throw foreign(name_);
    check_known(name_, version);
    return false;
  }

  std::string name_;
  sqlite_database connection_;
  bool is_blank_ = false;
};

}  // namespace wavemeter::detail
