#include "command.hpp"

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>

#include <limits>
#include <utility>

namespace cli {
namespace {

namespace wm = wavemeter;
using values = std::span<const std::string>;

double number_from(std::string_view text) {
  const auto number = wm::detail::parse_number(text);
  if (number && *number >= 0) return *number;
  throw wm::error{wm::detail::concat('\'', text, "' is not a number from 0 up"), wm::error_kind::usage};
}

template <class Count>
target count_into(Count& count) {
  return {.store = [&count](values given) {
    count = static_cast<Count>(count_from(given[0], 0, std::numeric_limits<Count>::max()));
  }};
}

}  // namespace

unsigned long long count_from(std::string_view text, unsigned long long least, unsigned long long most) {
  const auto count = wm::detail::parse_count(text);
  if (count && *count >= least && *count <= most) return *count;
  const bool bounded = count || most < std::numeric_limits<unsigned>::max();
  throw wm::error{wm::detail::concat('\'', text, "' is not a whole number from ", least,
                                     bounded ? wm::detail::concat(" to ", most) : " up"),
                  wm::error_kind::usage};
}

target into(bool& on) {
  return {.takes = arity::none, .repeats = true, .store = [&on](values) { on = true; }};
}

target into(std::string& text) {
  return {.store = [&text](values given) { text = given[0]; }};
}

target into(unsigned& count) { return count_into(count); }

target into(std::size_t& count) { return count_into(count); }

target into(std::optional<unsigned>& count, unsigned least, unsigned most) {
  return {.store = [&count, least, most](values given) {
    count = static_cast<unsigned>(count_from(given[0], least, most));
  }};
}

target into(double& number) {
  return {.store = [&number](values given) { number = number_from(given[0]); }};
}

target into(std::optional<double>& number) {
  return {.store = [&number](values given) { number = number_from(given[0]); }};
}

target into(std::vector<std::string>& all) {
  return {.takes = arity::several, .repeats = true, .store = [&all](values given) {
            all.insert(all.end(), given.begin(), given.end());
          }};
}

target each_into(std::vector<std::vector<std::string>>& lists) {
  return {.takes = arity::several, .repeats = true, .store = [&lists](values given) {
            lists.emplace_back(given.begin(), given.end());
          }};
}

target one_of(std::string& word, std::vector<std::string> choices) {
  target out = into(word);
  out.choices = std::move(choices);
  return out;
}

}  // namespace cli
