#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/result.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/ext/database/sqlite.hpp>

#include <sqlite3.h>

namespace wavemeter::detail {

inline error sqlite_failure(const std::string& name, sqlite3* connection) {
  if (sqlite3_errcode(connection) == SQLITE_INTERRUPT)
    return {{.file = name}, "the database's views take more work than the limit for a file of its size"};
  return {{.file = name}, fmt::format("SQLite: {}", sqlite3_errmsg(connection))};
}

WAVEMETER_INLINE void sqlite_statement::finalizer::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

WAVEMETER_INLINE sqlite_statement& sqlite_statement::check(int status) {
  if (status != SQLITE_OK) throw sqlite_failure(name_, sqlite3_db_handle(statement_.get()));
  return *this;
}

WAVEMETER_INLINE sqlite_statement& sqlite_statement::bind_integer(int parameter, std::int64_t value) {
  return check(sqlite3_bind_int64(statement_.get(), parameter, value));
}

WAVEMETER_INLINE sqlite_statement& sqlite_statement::bind_real(int parameter, double value) {
  return check(sqlite3_bind_double(statement_.get(), parameter, value));
}

// A null pointer would bind NULL, and an empty view may have one.
// NOLINTBEGIN(performance-no-int-to-ptr, bugprone-suspicious-stringview-data-usage)
WAVEMETER_INLINE sqlite_statement& sqlite_statement::bind_text(int parameter, std::string_view value) {
  return check(sqlite3_bind_text64(statement_.get(), parameter, value.empty() ? "" : value.data(),
                                   value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

WAVEMETER_INLINE sqlite_statement& sqlite_statement::bind_blob(int parameter, std::string_view bytes) {
  return check(sqlite3_bind_blob64(statement_.get(), parameter, bytes.empty() ? "" : bytes.data(),
                                   bytes.size(), SQLITE_TRANSIENT));
}
// NOLINTEND(performance-no-int-to-ptr, bugprone-suspicious-stringview-data-usage)

WAVEMETER_INLINE sqlite_statement& sqlite_statement::bind_null(int parameter) {
  return check(sqlite3_bind_null(statement_.get(), parameter));
}

WAVEMETER_INLINE bool sqlite_statement::step() {
  if (sqlite3_step(statement_.get()) == SQLITE_ROW) return true;
  // Resetting reports how the last step ended.
  check(sqlite3_reset(statement_.get()));
  return false;
}

WAVEMETER_INLINE void sqlite_statement::run() {
  while (step()) {
  }
}

WAVEMETER_INLINE void sqlite_statement::reset() { check(sqlite3_reset(statement_.get())); }

WAVEMETER_INLINE int sqlite_statement::columns() const { return sqlite3_column_count(statement_.get()); }

WAVEMETER_INLINE std::string_view sqlite_statement::column_name(int column) const {
  const char* const name = sqlite3_column_name(statement_.get(), column);
  return name != nullptr ? name : "";
}

WAVEMETER_INLINE bool sqlite_statement::is_null(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

WAVEMETER_INLINE bool sqlite_statement::is_number(int column) const {
  const int type = sqlite3_column_type(statement_.get(), column);
  return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

WAVEMETER_INLINE std::int64_t sqlite_statement::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

WAVEMETER_INLINE double sqlite_statement::real(int column) const {
  return is_null(column) ? missing_value : sqlite3_column_double(statement_.get(), column);
}

WAVEMETER_INLINE std::string_view sqlite_statement::text(int column) const {
  const auto* const first = reinterpret_cast<const char*>(sqlite3_column_text(statement_.get(), column));
  return {first, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

WAVEMETER_INLINE std::string_view sqlite_statement::blob(int column) const {
  const auto* const first = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {first, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

WAVEMETER_INLINE void sqlite_database::closer::operator()(sqlite3* connection) const {
  sqlite3_close_v2(connection);
}

/// A URI, so that no name (":memory:", "a?b") is taken for anything but a file.
inline std::string sqlite_uri(const std::filesystem::path& path, sqlite_mode mode) {
  std::error_code ignored;
  std::string escaped = replace_all(std::filesystem::absolute(path, ignored).string(), "%", "%25");
  escaped = replace_all(replace_all(escaped, "?", "%3F"), "#", "%23");
  return fmt::format("file://{}{}", escaped, mode == sqlite_mode::immutable ? "?immutable=1" : "");
}

WAVEMETER_INLINE sqlite_database::sqlite_database(const std::filesystem::path& path, sqlite_mode mode)
    : name_{path.string()} {
  constexpr int lock_wait_ms = 30'000;
  if (path.empty()) throw error{"the database needs a file name", error_kind::usage};
  const int access =
      mode == sqlite_mode::read_write ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(sqlite_uri(path, mode).c_str(), &connection,
                                     access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  if (status != SQLITE_OK) throw sqlite_failure(name_, connection);
  sqlite3_busy_timeout(connection, lock_wait_ms);
  sqlite3_db_config(connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
}

WAVEMETER_INLINE void sqlite_database::execute(const std::string& sql) {
  if (sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
    throw sqlite_failure(name_, connection_.get());
}

WAVEMETER_INLINE sqlite_statement sqlite_database::prepare(std::string_view sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr) !=
      SQLITE_OK) {
    throw sqlite_failure(name_, connection_.get());
  }
  return {statement, name_};
}

WAVEMETER_INLINE std::int64_t sqlite_database::last_row_id() const {
  return sqlite3_last_insert_rowid(connection_.get());
}

WAVEMETER_INLINE bool sqlite_database::has_table(std::string_view name) {
  return prepare("SELECT 1 FROM sqlite_master WHERE type IN ('table', 'view') AND name = ?")
      .bind_text(1, name)
      .step();
}

WAVEMETER_INLINE void sqlite_database::limit_work(std::uint64_t instructions) {
  constexpr int between_checks = 10'000;
  work_left_ = std::make_unique<std::uint64_t>(instructions / between_checks);
  const auto is_spent = [](void* counter) {
    auto& left = *static_cast<std::uint64_t*>(counter);
    if (left != 0) --left;
    return left == 0 ? 1 : 0;
  };
  sqlite3_progress_handler(connection_.get(), between_checks, is_spent, work_left_.get());
}

}  // namespace wavemeter::detail
