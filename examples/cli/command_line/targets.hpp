#pragma once

// Where a flag's values go. Numbers are read here, since CLI11 takes "010" for 8 and accepts "nan".

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/numbers.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cli {

template <class... Parts>
wavemeter::error usage_error(fmt::format_string<Parts...> pattern, Parts&&... parts) {
  return wavemeter::error{fmt::format(pattern, std::forward<Parts>(parts)...), wavemeter::error_kind::usage};
}

/// How many values follow one use of a flag. Only a flag that takes one cannot be repeated. A positional
/// argument may take the `rest`: every word after "--", as it is.
enum class arity { none, one, several, rest };

using values = std::span<const std::string>;

struct target {
  arity takes = arity::one;
  /// If there are any, every value must be one of them.
  std::vector<std::string> choices{};
  /// Called for each use of the flag. A `wavemeter::error` from it is a usage error about the flag.
  std::function<void(values)> store = [](values) {};
};

/// `text` as a count within bounds, or a usage error.
inline std::size_t count_from(std::string_view text, std::size_t least, std::size_t most) {
  const auto count = wavemeter::parse_count(text);
  if (count && *count >= least && *count <= most) return *count;
  const bool bounded = count || most < std::numeric_limits<unsigned>::max();
  throw usage_error("'{}' is not a whole number from {} {}", text, least,
                    bounded ? fmt::format("to {}", most) : "up");
}

inline target into(bool& on) {
  return {.takes = arity::none, .store = [&on](values) { on = true; }};
}

inline target into(std::string& text) {
  return {.store = [&text](values given) { text = given[0]; }};
}

/// A count within bounds; `Count` may be optional.
template <class Count, class Bound = std::size_t>
target count_into(Count& count, unsigned least = 0, Bound most = std::numeric_limits<Bound>::max()) {
  return {
      .store = [=, &count](values given) { count = static_cast<Bound>(count_from(given[0], least, most)); }};
}

/// A finite number that is not negative.
inline target into(std::optional<double>& number) {
  return {.store = [&number](values given) {
    number = wavemeter::parse_number(given[0]);
    if (number.value_or(-1) < 0) throw usage_error("'{}' is not a number from 0 up", given[0]);
  }};
}

/// All the values of all the uses: `-b 2 7 -b 17`.
inline target into(std::vector<std::string>& all) {
  return {.takes = arity::several,
          .store = [&all](values given) { all.insert(all.end(), given.begin(), given.end()); }};
}

/// Another program's command line: `-- ./app --size 8`.
inline target rest_into(std::vector<std::string>& words) {
  return {.takes = arity::rest, .store = into(words).store};
}

/// A list for each use: `-k 0 1 -k 2`.
inline target each_into(std::vector<std::vector<std::string>>& lists) {
  return {.takes = arity::several,
          .store = [&lists](values given) { lists.emplace_back(given.begin(), given.end()); }};
}

inline target one_of(std::string& word, std::vector<std::string> choices) {
  return {.choices = std::move(choices), .store = into(word).store};
}

/// The enumerator at the position of the chosen word in `names`, which must outlive the target.
template <class Enum>
  requires std::is_enum_v<Enum>
target one_of(Enum& value, std::span<const std::string_view> names) {
  return {.choices = {names.begin(), names.end()}, .store = [&value, names](values given) {
            value = static_cast<Enum>(std::ranges::find(names, given[0]) - names.begin());
          }};
}

}  // namespace cli
