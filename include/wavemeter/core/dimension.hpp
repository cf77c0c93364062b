#pragma once

#include <wavemeter/core/text.hpp>

#include <string_view>

namespace wavemeter {

/// What a quantity measures, as powers: GB/s is `{.bytes = 1, .time = -1}`. A share has none.
struct dimension {
  int bytes = 0;
  int cycles = 0;
  int time = 0;
  /// Of anything else that is counted: waves, instructions, requests.
  int count = 0;
  /// Of `$denom`, whose meaning is chosen at run time.
  int denom = 0;

  friend constexpr bool operator==(const dimension&, const dimension&) = default;
};

namespace detail {

/// `a` times `b` to the `power`.
constexpr dimension times(const dimension& a, const dimension& b, int power) {
  return {a.bytes + power * b.bytes, a.cycles + power * b.cycles, a.time + power * b.time,
          a.count + power * b.count, a.denom + power * b.denom};
}

/// Whether `word` is in `list`, which has a space around each of its words.
constexpr bool is_word_in(std::string_view list, std::string_view word) {
  for (std::size_t at = 1; at + word.size() < list.size(); ++at) {
    if (list[at - 1] == ' ' && list[at + word.size()] == ' ' && list.substr(at, word.size()) == word)
      return true;
  }
  return false;
}

constexpr dimension dimension_of_word(std::string_view word) {
  // How many there are of a piece of hardware is a plain factor: cycles summed over the CUs are cycles.
  if (word.empty() || is_word_in(" % 1 CU CUs ", word)) return {};
  if (is_word_in(" B byte bytes KB MB GB TB KiB MiB GiB TiB ", word)) return {.bytes = 1};
  if (is_word_in(" cycle cycles ", word)) return {.cycles = 1};
  if (is_word_in(" ns us ms s second seconds ", word)) return {.time = 1};
  if (is_word_in(" Hz kHz MHz GHz ", word)) return {.cycles = 1, .time = -1};
  return word == "$denom" ? dimension{.denom = 1} : dimension{.count = 1};
}

/// Of words that `*`, `/` and `per` join, such as "cycles per $denom".
constexpr dimension dimension_of_unit(std::string_view unit) {
  constexpr std::string_view per = " per ";
  dimension found;
  int power = 1;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= unit.size(); ++at) {
    const bool is_per = at < unit.size() && unit[at] == ' ' && unit.substr(at).starts_with(per);
    if (at < unit.size() && unit[at] != '*' && unit[at] != '/' && !is_per) continue;
    found = times(found, dimension_of_word(trim(unit.substr(start, at - start))), power);
    power = at < unit.size() && unit[at] == '*' ? 1 : -1;
    if (is_per) at += per.size() - 1;
    start = at + 1;
  }
  return found;
}

}  // namespace detail
}  // namespace wavemeter
