#pragma once

// The little of SQLite that the project uses, with ownership and errors. CMake target: wavemeter::sqlite.

#include <wavemeter/core/error.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace wavemeter::detail {

enum class sqlite_mode {
  /// Takes no lock and makes no file beside it: for a file that nobody is writing.
  immutable,
  read_only,
  /// Creates the file if need be.
  read_write,
};

/// A prepared statement. Parameters count from 1 and columns from 0. It must not outlive its database.
class sqlite_statement {
 public:
  sqlite_statement& bind_integer(int parameter, std::int64_t value);
  /// NaN binds NULL.
  sqlite_statement& bind_real(int parameter, double value);
  sqlite_statement& bind_text(int parameter, std::string_view value);
  sqlite_statement& bind_blob(int parameter, std::string_view bytes);
  sqlite_statement& bind_null(int parameter);

  /// Moves to the next row. At the end it returns false, and is ready to be bound and run again.
  bool step();
  /// Steps to the end.
  void run();
  /// Abandons the remaining rows.
  void reset();

  [[nodiscard]] int columns() const;
  [[nodiscard]] std::string_view column_name(int column) const;
  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] bool is_number(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;
  /// NaN for NULL.
  [[nodiscard]] double real(int column) const;
  /// Both are valid until the next step, and empty for NULL.
  [[nodiscard]] std::string_view text(int column) const;
  [[nodiscard]] std::string_view blob(int column) const;

 private:
  friend class sqlite_database;
  struct finalizer {
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite_statement(sqlite3_stmt* statement, std::string name)
      : statement_{statement}, name_{std::move(name)} {}
  sqlite_statement& check(int status);

  std::unique_ptr<sqlite3_stmt, finalizer> statement_;
  std::string name_;
};

/// A connection, for one thread at a time. Every failure is an `error` that names the file. It waits for
/// another writer's lock, and closing it rolls back an open transaction.
class sqlite_database {
 public:
  sqlite_database(const std::filesystem::path& path, sqlite_mode mode);

  /// Runs statements that take no parameters.
  void execute(const std::string& sql);
  [[nodiscard]] sqlite_statement prepare(std::string_view sql);
  [[nodiscard]] std::int64_t last_row_id() const;
  /// Whether there is a table or a view of this name.
  [[nodiscard]] bool has_table(std::string_view name);
  /// Fails queries once they have run this many instructions in all: a file's views may never end.
  void limit_work(std::uint64_t instructions);

 private:
  struct closer {
    void operator()(sqlite3* connection) const;
  };

  std::string name_;
  std::unique_ptr<std::uint64_t> work_left_;
  std::unique_ptr<sqlite3, closer> connection_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/ext/database/sqlite.ipp>
#endif
