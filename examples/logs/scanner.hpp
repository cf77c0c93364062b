#pragma once

// Finds a library's records amid whatever else a job printed, in constant memory.

#include <wavemeter/core/error.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace logs {

/// A marker and the text after it. The views last until the visitor returns.
struct record {
  std::string_view marker{};
  /// Runs to the next marker or the end of the line.
  std::string_view text{};
  std::size_t line = 0;
  /// The count that `uniq -c` put before the line.
  std::uint64_t repeats = 1;
  /// It is inside a `#` comment.
  bool commented = false;
  /// Something other than a newline ended it, so its end may be lost.
  bool interrupted = false;
};

/// Visits the records of a log, which may be gzipped or UTF-16. "-" is the standard input. A marker
/// has at least 6 bytes, and none lies within another.
void scan(const std::string& path, std::span<const std::string_view> markers,
          const std::function<void(const record&)>& visit);

/// What messages call a log.
std::string display_name(const std::string& path);

/// Records that share a fault.
class faulty_records {
 public:
  void add(const std::string& path, const record& found);
  /// Such as "a.log:7: 2 incomplete records left out; this is the first". Empty when there is none.
  [[nodiscard]] std::string message(std::string_view one, std::string_view many,
                                    std::string_view fate = "left out") const;
  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  std::uint64_t count_ = 0;
  wavemeter::source_position first_;
};

}  // namespace logs
