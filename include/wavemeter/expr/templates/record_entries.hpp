#pragma once

#include <wavemeter/expr/templates/any_record.hpp>

#include <cstddef>
#include <type_traits>

namespace wavemeter::detail::typed {

template <std::size_t Slots>
struct range_table {
  entry_range by_slot[Slots]{};
};

/// A record's values, in an array that device code can use too.
template <class... Tags>
struct record_entries {
  record_entry entries[sizeof...(Tags) == 0 ? 1 : sizeof...(Tags)];

  template <class Tag>
  static constexpr record_entry entry_of(binding<Tag> given) {
    if constexpr (input_of<Tag>.kind == input_kind::counter) {
      return {given.value, given.tag.instance, given.tag.as_sum};
    } else {
      return {given.value, whole_counter, false};
    }
  }

  template <class Tag>
  static constexpr Tag tag_of(const record_entry& given) {
    if constexpr (input_of<Tag>.kind == input_kind::counter) {
      return {{}, given.as_sum, given.instance};
    } else {
      return {};
    }
  }

  /// By entry, for those of a schema.
  template <class Schema>
  static constexpr input_id inputs[sizeof...(Tags) + 1]{
      (schemas_agree<Schema, typename Tags::schema_type> ? input_of<Tags> : input_id{})..., {}};

  template <class Schema>
  static constexpr entry_range range_of(input_id input) {
    entry_range found;
    for (unsigned at = 0; at < sizeof...(Tags); ++at) {
      if (inputs<Schema>[at].index == input.index && inputs<Schema>[at].kind == input.kind)
        found = {found.end == 0 ? at : found.begin, at + 1};
    }
    return found;
  }

  template <class Schema>
  static constexpr auto ranges = [] {
    range_table<slot_of({input_kind::counter, Schema::info.counters.size()})> table;
    for (unsigned at = 0; at < sizeof...(Tags); ++at) {
      entry_range& found = table.by_slot[slot_of(inputs<Schema>[at])];
      found = {found.end == 0 ? at : found.begin, at + 1};
    }
    return table;
  }();

  template <class Schema>
  static constexpr record_layout layout_for() {
    return {inputs<Schema>, ranges<Schema>.by_slot};
  }

  template <class Schema, input_id Input>
  [[gnu::always_inline]] constexpr double sum(int instance, unsigned& instances) const {
    constexpr entry_range where = range_of<Schema>(Input);
    return sum_of_entries(entries, inputs<Schema>, where, instance, instances);
  }
};

/// Supplies a record's values. It may hold figures too, which then come first, and `$denom`, which is
/// otherwise 1.
template <class... Tags>
struct record_source {
  const record_entries<Tags...>& values;
  const system_figures* figures;

  template <class Tag>
  static constexpr bool in_record = (std::is_same_v<Tag, Tags> || ...);

  template <class Tag>
  [[gnu::always_inline]] constexpr double value([[maybe_unused]] const Tag& tag) const {
    if constexpr (in_record<Tag>) {
      unsigned instances = 0;
      return values.template sum<typename Tag::schema_type, input_of<Tag>>(instance_in(tag), instances);
    } else {
      return value_beside_record<input_of<Tag>>(*figures);
    }
  }
};

}  // namespace wavemeter::detail::typed
