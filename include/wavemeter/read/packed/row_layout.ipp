#pragma once

#include <wavemeter/read/packed/row_layout.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace wavemeter::detail {

/// By column, the bits that some value has set.
struct column_survey {
  /// Of its distance from the base, if that is a whole number.
  std::vector<std::uint64_t> used;
  /// Where it differs from the base plus that distance, and from the column's first value.
  std::vector<std::uint64_t> inexact;
  std::vector<std::uint64_t> varying;
};

/// Takes several rows at once, which spares most of the loads and stores of what is found.
template <std::size_t Rows>
[[gnu::always_inline]] inline void survey_some(const double* rows, const double* first_row,
                                               std::span<const double> bases, column_survey& found) {
  constexpr double bias = 0x1p52;
  std::uint64_t* __restrict const used = found.used.data();
  std::uint64_t* __restrict const inexact = found.inexact.data();
  std::uint64_t* __restrict const varying = found.varying.data();
  const std::size_t columns = bases.size();
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC ivdep
#endif
  for (std::size_t i = 0; i < columns; ++i) {
    std::array<std::uint64_t, 3> seen{used[i], inexact[i], varying[i]};
#pragma GCC unroll 4
    for (std::size_t row = 0; row < Rows; ++row) {
      const double value = rows[row * columns + i];
      const double biased = value - bases[i] + bias;
      seen[0] |= differing_bits(biased, bias);
      seen[1] |= differing_bits(bases[i] + (biased - bias), value);
      seen[2] |= differing_bits(first_row[i], value);
    }
    used[i] = seen[0];
    inexact[i] = seen[1];
    varying[i] = seen[2];
  }
}

struct column_surveyor {
  std::span<const double> values;
  std::span<const double> bases;

  template <class Lanes>
  [[nodiscard, gnu::always_inline]] column_survey run() const {
    const std::vector<std::uint64_t> none(bases.size());
    column_survey found{none, none, none};
    std::size_t done = 0;
    for (; done + 4 * bases.size() <= values.size(); done += 4 * bases.size())
      survey_some<4>(&values[done], values.data(), bases, found);
    for (; done < values.size(); done += bases.size())
      survey_some<1>(&values[done], values.data(), bases, found);
    return found;
  }
};

/// For distances from `base` that have these bits among them.
inline packed_field field_for(double base, std::uint64_t used, bool is_exact) {
  if (!is_exact || used >> packed_field::fraction_bits != 0 || std::endian::native != std::endian::little)
    return {.width = packed_field::whole_word};
  const auto power = static_cast<std::uint8_t>(used == 0 ? 0 : std::countr_zero(used));
  return {.base = base, .width = static_cast<std::uint8_t>(std::bit_width(used >> power)), .power = power};
}

/// The field that holds the same values in whole bytes.
inline packed_field in_whole_bytes(const packed_field& field) {
  if (field.width == 0) return field;
  const unsigned width = (field.width + field.power + 7U) / 8 * 8;
  if (width > packed_field::fraction_bits || field.base != 0) return {.width = packed_field::whole_word};
  return {.width = static_cast<std::uint8_t>(width)};
}

inline std::shared_ptr<const row_layout> placed_fields(std::vector<packed_field> fields) {
  constexpr std::size_t most_fields_in_bits = 128;
  const bool in_bytes = fields.size() > most_fields_in_bits;
  std::size_t bit = 0;
  for (packed_field& field : fields) {
    if (in_bytes) field = in_whole_bytes(field);
    if (field.width == packed_field::whole_word) bit = (bit + 7) / 8 * 8;
    field.byte = static_cast<std::uint32_t>(bit / 8);
    field.bit = static_cast<std::uint8_t>(bit % 8);
    bit += field.width;
  }
  row_layout layout{std::move(fields), (bit + 7) / 8};
  if (in_bytes) layout.in_bytes.emplace(layout.fields);
  return std::make_shared<const row_layout>(std::move(layout));
}

inline std::shared_ptr<const row_layout> layout_from(std::span<const double> bases,
                                                     std::span<const double> values) {
  const column_survey found = with_lanes(column_surveyor{values, bases});
  std::vector<packed_field> fields(bases.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fields[i] = found.varying[i] == 0 ? packed_field{.base = values[i]}
                                      : field_for(bases[i], found.used[i], found.inexact[i] == 0);
  }
  return placed_fields(std::move(fields));
}

WAVEMETER_INLINE std::shared_ptr<const row_layout> tightest_layout(std::span<const double> values,
                                                                   std::size_t columns) {
  std::vector<double> least(values.data(), values.data() + columns);
  // Four rows at a time, since each comparison waits for the one before.
  const std::size_t last_row = values.size() - columns;
  for (std::size_t first = 0; first <= last_row; first += 4 * columns) {
    const auto row = [&](std::size_t index) { return &values[std::min(first + index * columns, last_row)]; };
    const std::array rows{row(0), row(1), row(2), row(3)};
    for (std::size_t i = 0; i < columns; ++i)
      least[i] =
          std::min(least[i], std::min(std::min(rows[0][i], rows[1][i]), std::min(rows[2][i], rows[3][i])));
  }
  return layout_from(least, values);
}

/// A field for the values of both. Those of some width have the base 0.
inline packed_field field_for_both(const packed_field& a, const packed_field& b) {
  if (a.width == 0 && b.width == 0 && differing_bits(a.base, b.base) == 0) return a;
  std::uint64_t used = 0;
  for (const packed_field& each : {a, b}) {
    const bool is_count = each.base >= 0 && each.base < 0x1p52;
    const auto whole = static_cast<std::uint64_t>(is_count ? each.base : 0);
    if (each.width == packed_field::whole_word || differing_bits(static_cast<double>(whole), each.base) != 0)
      return {.width = packed_field::whole_word};
    used |= whole | each.mask() << each.power;
  }
  return field_for(0, used, true);
}

WAVEMETER_INLINE std::shared_ptr<const row_layout> common_layout::fitting(std::span<const double> values,
                                                                          std::size_t columns) {
  std::unique_lock guard{lock_};
  std::shared_ptr<const row_layout> before = latest_;
  // Only now and then is it worth finding out whether less room would do.
  constexpr std::size_t blocks_between_surveys = 32;
  const bool is_survey_due = ++blocks_ % blocks_between_surveys == 0;
  guard.unlock();
  if (before && before->in_bytes && !is_survey_due && before->in_bytes->takes(values)) return before;

  const std::shared_ptr<const row_layout> own = layout_from(std::vector<double>(columns), values);
  if (!before) before = own;
  std::vector<packed_field> fields(columns);
  bool has_grown = false;
  for (std::size_t i = 0; i < columns; ++i) {
    fields[i] = field_for_both(before->fields[i], own->fields[i]);
    has_grown = has_grown || fields[i].width != before->fields[i].width;
  }
  std::shared_ptr<const row_layout> chosen = has_grown ? placed_fields(std::move(fields)) : before;
  // Room that only the rows of long ago needed is given up. A short block tells too little.
  constexpr std::size_t telling_rows = 16;
  if (values.size() >= telling_rows * columns && chosen->row_bytes > 2 * own->row_bytes + sizeof(double))
    chosen = own;
  guard.lock();
  if (!latest_ || chosen != before) latest_ = chosen;
  return chosen;
}

}  // namespace wavemeter::detail
