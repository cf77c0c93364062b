#pragma once

#include <wavemeter/core/config.hpp>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace wavemeter {

/// A place in a file or a formula. Lines and columns count from 1; 0 and an empty name mean unknown.
struct source_position {
  std::string file{};
  std::size_t line = 0;
  std::size_t column = 0;
};

/// Whether the fault lies in the data or in what was asked for.
enum class error_kind { input, usage };

/// The one exception that the library throws. `what()` reads "file:line:column: cause".
class error : public std::runtime_error {
 public:
  explicit error(const std::string& cause, error_kind kind = error_kind::input);
  /// `excerpt`, if any, follows the cause on lines of its own.
  error(source_position where, const std::string& cause, std::string_view excerpt = {});

  [[nodiscard]] error_kind kind() const noexcept { return kind_; }
  [[nodiscard]] const source_position& where() const noexcept { return where_; }
  /// The message without the position and the excerpt.
  [[nodiscard]] const std::string& cause() const noexcept { return cause_; }

 private:
  error_kind kind_ = error_kind::input;
  source_position where_;
  std::string cause_;
};

/// The end of a message about an unknown name: "; did you mean X?", or nothing when no candidate is close.
std::string did_you_mean(std::string_view misspelt, std::span<const std::string> candidates);

namespace detail {

/// For the headers that also serve programs without exceptions, where it ends the program.
[[noreturn]] inline void fail_with(const error& fault) {
#ifdef __cpp_exceptions
  throw fault;  // NOLINT(misc-throw-by-value-catch-by-reference)
#else
  std::fprintf(stderr, "wavemeter: %s\n", fault.what());
  std::abort();
#endif
}

/// A formula or a metric file, kept so that later errors can point into it.
struct source_text {
  std::string name{};
  std::string text{};

  /// An error that quotes the line around byte `offset` and marks the column.
  [[nodiscard]] error error_at(std::size_t offset, const std::string& cause) const;
};

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/core/error.ipp>
#endif
