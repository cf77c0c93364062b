#pragma once

#include <wavemeter/core/fixed_string.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/schema/schema_info.hpp>
#include <wavemeter/schema/tags.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace wavemeter {

/// A set of counters as a type: an arch such as `gfx90a`, or a `schema` of your own.
template <class Schema>
concept counter_schema = requires {
  typename Schema::schema_type;
  { Schema::info } -> std::convertible_to<const schema_info&>;
};

namespace detail {
namespace mistake {
inline void a_counter_is_declared_as_NAME_or_NAME_with_1_to_128_instances_in_brackets() {}
}  // namespace mistake

/// Takes the leading characters that satisfy `wanted` off `text`.
constexpr std::string_view take_while(std::string_view& text, bool (*wanted)(char)) {
  std::size_t size = 0;
  while (size < text.size() && wanted(text[size])) ++size;
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(size);
  return taken;
}

/// The number that `digits` spell, or `max_channels + 1` if it is any larger.
constexpr unsigned channel_number(std::string_view digits) {
  unsigned value = 0;
  for (const char digit : digits) {
    value = value * 10 + static_cast<unsigned>(digit - '0');
    if (value > max_channels) return max_channels + 1;
  }
  return value;
}

/// From "NAME" or "NAME[instances]".
constexpr counter_info declared_counter(std::string_view text) {
  const std::string_view name = take_while(text, is_name_part);
  bool well_formed = !name.empty() && is_name_start(name.front());
  unsigned instances = 0;
  if (text.starts_with('[')) {
    text.remove_prefix(1);
    instances = channel_number(take_while(text, is_digit));
    well_formed = well_formed && text == "]" && instances >= 1 && instances <= max_channels;
  } else if (!text.empty()) {
    well_formed = false;
  }
  if (!well_formed) mistake::a_counter_is_declared_as_NAME_or_NAME_with_1_to_128_instances_in_brackets();
  return {.name = name, .instances = static_cast<std::uint16_t>(instances)};
}

/// Columns are found whatever their case, so names must differ by more than that.
template <std::size_t Size>
constexpr bool have_distinct_names(const std::array<counter_info, Size>& counters) {
  for (const counter_info& counter : counters) {
    int uses = 0;
    for (const counter_info& other : counters) uses += equal_ignoring_case(counter.name, other.name) ? 1 : 0;
    for (const launch_field& field : launch_fields)
      uses += equal_ignoring_case(counter.name, field.name) ? 1 : 0;
    if (uses > 1 || !launch_field_name(counter.name).empty()) return false;
  }
  return true;
}

template <class Schema, fixed_string Name>
consteval auto tag_named() {
  constexpr std::size_t index = typed::position_in(Schema::info.counters, Name.view());
  static_assert(index < Schema::info.counters.size(), "wavemeter: the schema has no such counter");
  // A stand-in after a mistake spares the user the errors that would follow.
  if constexpr (index < Schema::info.counters.size()) {
    return typed::counter_tag<Schema, index, Schema::info.counters[index].instances>{};
  } else {
    return typed::launch_tag<0>{};
  }
}

template <class Schema>
concept has_builtin_metrics = requires { Schema::metric_keys; };

/// Whether things of schemas `A` and `B` may meet. Void stands for any schema.
template <class A, class B>
inline constexpr bool schemas_agree =
    std::disjunction_v<std::is_void<A>, std::is_void<B>, std::is_same<A, B>>;

}  // namespace detail

/// Counters of your own, with the same checks as a GPU's. "NAME[8]" declares one with eight instances.
///
///     using disk = schema<"disk", "READS", "BYTES">;
///     constexpr auto read_size = disk::counter<"BYTES"> / disk::counter<"READS">;
template <detail::fixed_string Name, detail::fixed_string... Counters>
struct schema : detail::typed::launch_tags {
 private:
  static constexpr std::array<counter_info, sizeof...(Counters)> declared{
      detail::declared_counter(Counters.view())...};
  static_assert(detail::have_distinct_names(declared),
                "wavemeter: a counter is declared twice, or is a launch field");

 public:
  using schema_type = schema;
  static constexpr schema_info info{Name.view(), declared};

  template <detail::fixed_string Counter>
  static constexpr auto counter = detail::tag_named<schema, Counter>();
};

}  // namespace wavemeter
