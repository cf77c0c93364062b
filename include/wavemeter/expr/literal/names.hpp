#pragma once

// Checks a literal's names against a schema. Compilers limit the steps of a constant expression, so the
// searches are binary where they can be.

#include <wavemeter/expr/literal/faults.hpp>
#include <wavemeter/expr/op.hpp>
#include <wavemeter/schema/schema.hpp>

#include <cstddef>
#include <span>
#include <string_view>

namespace wavemeter::detail {

constexpr bool is_word_part(char c) { return is_name_part(c) || c == '.'; }

constexpr bool is_key_name(std::string_view name) {
  take_while(name, is_name_part);
  return !name.empty();
}

/// `keys` are in order, with a space after each.
constexpr bool is_listed_key(std::string_view keys, std::string_view key) {
  while (!keys.empty()) {
    std::size_t start = keys.size() / 2;
    while (start > 0 && keys[start - 1] != ' ') --start;
    std::string_view later = keys.substr(start);
    const std::string_view middle = take_while(later, is_word_part);
    if (middle == key) return true;
    keys = key < middle ? keys.substr(0, start) : later.substr(1);
  }
  return false;
}

/// The place of the counter that `name` refers to, or their number. An arch's counters are in order.
constexpr std::size_t counter_position(std::span<const counter_info> counters, std::string_view name) {
  const std::string_view plain = without_sum_suffix(name);
  for (std::size_t first = 0, end = counters.size(); first < end;) {
    const std::size_t middle = (first + end) / 2;
    const int order = plain.compare(counters[middle].name);
    if (order == 0) return middle;
    (order < 0 ? end : first) = order < 0 ? middle : middle + 1;
  }
  const char plain_end = plain.empty() ? name.back() : plain.back();
  const char name_end = name.back();
  const counter_info* const first = counters.data();
  const counter_info* const end = first + counters.size();
  const counter_info* counter = first;
  for (; counter != end; ++counter) {
    const char counter_end = counter->name.data()[counter->name.size() - 1];
    if (counter_end == plain_end && names_counter(plain, counter->name)) break;
    if (counter_end == name_end && name == counter->name) break;
  }
  return static_cast<std::size_t>(counter - first);
}

/// What the names in a literal may be.
struct literal_names {
  std::span<const counter_info> counters{};
  /// As for `is_listed_key`; when it is empty, any key passes.
  std::string_view keys{};

  [[nodiscard]] constexpr literal_fault fault_of(std::string_view name, int subscript) const {
    if (is_key_name(name)) {
      if (!keys.empty() && !is_listed_key(keys, name)) return literal_fault::metric;
      return subscript == no_subscript ? literal_fault::none : subscript_fault(subscript, most_channels());
    }
    if (!launch_field_name(name).empty()) return subscript_fault(subscript, 0);
    const std::size_t at = counter_position(counters, name);
    return at < counters.size() ? subscript_fault(subscript, counters[at].instances) : literal_fault::counter;
  }

 private:
  static constexpr literal_fault subscript_fault(int subscript, int channels) {
    if (subscript == no_subscript) return literal_fault::none;
    if (channels == 0) return literal_fault::no_channels;
    if (subscript == each_channel) return literal_fault::subscript;
    return subscript < channels ? literal_fault::none : literal_fault::past_last_channel;
  }

  [[nodiscard]] constexpr int most_channels() const {
    int most = 0;
    for (const counter_info& counter : counters) most = counter.instances > most ? counter.instances : most;
    return most;
  }
};

template <class Schema>
constexpr literal_names names_of_schema() {
  if constexpr (has_builtin_metrics<Schema>) {
    return {Schema::info.counters, Schema::metric_keys};
  } else {
    return {Schema::info.counters};
  }
}

}  // namespace wavemeter::detail
