#pragma once

// One line of oneDNN's verbose output, in any version's layout.

#include "../logs/scanner.hpp"

#include <array>
#include <optional>
#include <string_view>
#include <vector>

namespace onednn {

inline constexpr std::array<std::string_view, 4> markers{"onednn_verbose,", "dnnl_verbose,",
                                                         "mkldnn_verbose,", "onednn_graph_verbose,"};

/// How a timed line has more fields than its template, and what was made of that.
enum class surplus {
  none,
  decimal_comma,  ///< `12,75` was read as 12.75.
  before_time,    ///< The time is the last field, but the others may be out of place.
  unclear_time,   ///< It ends in several numbers, so it has no time and nothing else.
};

/// The views point into the record. Only an execution has more than its operation and its time.
struct event {
  bool is_graph = false;
  /// Such as "exec", "create:cache_miss" or "info".
  std::string_view operation{};
  /// Of the primitive, or of the graph partition.
  std::string_view kind{};
  std::string_view implementation{};
  std::string_view propagation{};
  std::string_view problem{};
  /// Empty for an operation that is not timed.
  std::optional<double> ms{};
  surplus extra = surplus::none;
};

/// Reads the lines of one log in order, since a header describes those after it.
class verbose_parser {
 public:
  /// Empty when the record is incomplete.
  std::optional<event> parse(const logs::record& found);

 private:
  /// Where the fields are, counted from the one after the operation.
  struct layout {
    std::size_t fields = 0;
    std::size_t kind = 0;
    std::size_t implementation = 0;
    std::size_t propagation = 0;
    std::size_t problem = 0;
  };

  void read_header(std::span<const std::string_view> names);
  [[nodiscard]] std::size_t fields_expected(std::span<const std::string_view> fields, bool is_mkldnn) const;
  [[nodiscard]] std::optional<layout> layout_of(std::span<const std::string_view> fields,
                                                bool is_mkldnn) const;

  std::vector<std::string_view> fields_;
  layout header_;
};

}  // namespace onednn
