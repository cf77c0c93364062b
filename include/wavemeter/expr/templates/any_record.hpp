#pragma once

// A record without its type, which is what the function in a `metric_tag` reads.

#include <wavemeter/expr/templates/inputs.hpp>
#include <wavemeter/schema/system_figures.hpp>

#include <cstddef>

namespace wavemeter::detail::typed {

struct record_entry {
  double value;
  int instance;
  bool as_sum;
};

/// From the first entry of an input to past its last.
struct entry_range {
  unsigned begin = 0;
  unsigned end = 0;
};

/// The sum of an input's values, or of one instance's. `inputs` says what each entry is of. `instances` gains
/// one for each value that has an instance.
[[gnu::always_inline]] constexpr double sum_of_entries(const record_entry* entries, const input_id* inputs,
                                                       entry_range where, int instance, unsigned& instances) {
  double total = missing_value;
  bool has_part = false;
  for (unsigned at = where.begin; at < where.end; ++at) {
    if (where.end - where.begin > 2 && inputs[at] != inputs[where.begin]) continue;
    if (instance != whole_counter && instance != entries[at].instance) continue;
    total = has_part ? detail::apply<op::add>(total, entries[at].value, 0) : entries[at].value;
    has_part = true;
    instances += entries[at].instance != whole_counter ? 1 : 0;
  }
  return total;
}

/// What an input is worth when the record has no entry for it.
template <input_id Input>
[[gnu::always_inline]] constexpr double value_beside_record([[maybe_unused]] const system_figures& figures) {
  if constexpr (Input.kind == input_kind::figure) {
    constexpr auto member = figure_members[Input.index];
    return figures.*member;
  } else {
    return Input.kind == input_kind::denom ? 1 : missing_value;
  }
}

/// Numbers the inputs of a schema. Slot 0 is for what is none of them.
constexpr std::size_t slot_of(input_id input) {
  constexpr std::size_t first_field = 2;
  constexpr std::size_t first_figure = first_field + launch_fields.size();
  constexpr std::size_t first_counter = first_figure + spec_fields.size();
  switch (input.kind) {
    case input_kind::counter: return first_counter + input.index;
    case input_kind::figure: return first_figure + input.index;
    case input_kind::launch_field: return first_field + input.index;
    default: return input.kind == input_kind::denom ? 1 : 0;
  }
}

/// What a type of record holds, for the formulas of one schema.
struct record_layout {
  /// By entry.
  const input_id* inputs;
  /// By slot.
  const entry_range* ranges;
};

struct any_record {
  record_layout layout;
  const record_entry* entries;
  const system_figures* figures;

  template <class Tag>
  [[nodiscard, gnu::always_inline]] constexpr double value(const Tag& tag) const {
    constexpr std::size_t slot = slot_of(input_of<Tag>);
    if (layout.ranges[slot].end == 0) return value_beside_record<input_of<Tag>>(*figures);
    return sum_at(slot, instance_in(tag));
  }

  [[nodiscard]] constexpr double sum_at(std::size_t slot, int instance) const {
    unsigned instances = 0;
    return sum_of_entries(entries, layout.inputs, layout.ranges[slot], instance, instances);
  }
};

}  // namespace wavemeter::detail::typed
