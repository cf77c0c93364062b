#pragma once

#include <wavemeter/read/csv/cell.hpp>
#include <wavemeter/read/csv/count_tile.hpp>
#include <wavemeter/read/csv/eight_counts.hpp>
#include <wavemeter/read/csv/four_counts.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>

namespace wavemeter::detail {

#ifdef WAVEMETER_X86

[[gnu::target("avx2")]] inline bool counts_of_four_rows(const csv_row* rows, column_id field, double* out) {
  const auto in_row = [&](std::size_t index) { return row_fields{rows[index]}[field]; };
  return four_counts(in_row(0), in_row(1), in_row(2), in_row(3), out);
}

/// Parses the four fields from place `at` on, and returns the end of the places that are declined.
[[gnu::target("avx2")]] inline column_id* counts_of_four_fields(row_fields row, const column_id* fields,
                                                                column_id at, double* out,
                                                                column_id* declined) {
  const column_id* const four = fields + at;
  if (four_short_counts(row, four, out + at) || four_counts(row, four, out + at)) return declined;
  std::iota(declined, declined + 4, at);
  return declined + 4;
}

/// For a multiple of four fields.
[[gnu::target("avx2"), gnu::flatten]] inline column_id* counts_with_avx2(row_fields row,
                                                                         std::span<const column_id> fields,
                                                                         double* out, column_id* declined) {
  for (column_id at = 0; at < fields.size(); at += 4)
    declined = counts_of_four_fields(row, fields.data(), at, out, declined);
  return declined;
}

[[WAVEMETER_AVX512, gnu::flatten]] inline column_id* counts_with_avx512(row_fields row,
                                                                        std::span<const column_id> fields,
                                                                        double* out, column_id* declined) {
  column_id at = 0;
  while (at + 8 <= fields.size()) {
    const std::size_t count = std::min((fields.size() - at) / 8, count_groups::most);
    count_groups groups{row.text, row.starts, fields.subspan(at, 8 * count)};
    groups.parse(out + at);
    for (std::size_t group = 0; group < count; ++group, at += 8) {
      if (!groups.is_close(group)) {
        declined = counts_of_four_fields(row, fields.data(), at, out, declined);
        declined = counts_of_four_fields(row, fields.data(), at + 4, out, declined);
        continue;
      }
      for (unsigned others = groups.others(group); others != 0; others &= others - 1)
        *declined++ = at + static_cast<column_id>(std::countr_zero(others));
    }
  }
  return at < fields.size() ? counts_of_four_fields(row, fields.data(), at, out, declined) : declined;
}

[[gnu::target("avx2"), gnu::flatten]] inline bool all_counts_with_avx2(row_fields row,
                                                                       const eight_fields& fields,
                                                                       double* out) {
  return four_counts(row, fields.data(), out) && four_counts(row, &fields[4], out + 4);
}

/// Returns how many columns it declined.
[[gnu::target("avx2"), gnu::flatten]] inline std::size_t counts_with_avx2(const row_tile& rows,
                                                                          std::span<const column_id> fields,
                                                                          block_buffer& out,
                                                                          std::size_t first,
                                                                          column_id* declined) {
  std::size_t count = 0;
  for (column_id column = 0; column < fields.size(); ++column) {
    double* const values = out.column(column) + first;
    const bool upper = counts_of_four_rows(rows.data(), fields[column], values);
    if (!counts_of_four_rows(rows.data() + 4, fields[column], values + 4) || !upper)
      declined[count++] = column;
  }
  return count;
}

#endif

WAVEMETER_INLINE void quick_counts([[maybe_unused]] const row_tile& rows, std::span<const column_id> fields,
                                   [[maybe_unused]] block_buffer& out, [[maybe_unused]] std::size_t first,
                                   std::vector<column_id>& declined) {
  declined.resize(fields.size());
#ifdef WAVEMETER_X86
  if (best_instruction_set() >= instruction_set::avx2)
    return declined.resize(counts_with_avx2(rows, fields, out, first, declined.data()));
#endif
  std::iota(declined.begin(), declined.end(), column_id{0});
}

WAVEMETER_INLINE std::size_t quick_counts([[maybe_unused]] const csv_row& row,
                                          std::span<const column_id> fields, [[maybe_unused]] double* out,
                                          column_id* declined, [[maybe_unused]] instruction_set with) {
  column_id* end = declined;
  std::size_t done = 0;
#ifdef WAVEMETER_X86
  if (with != instruction_set::portable) done = fields.size() - fields.size() % 4;
  if (done != 0) {
    const bool are_close = fields[done - 1] - fields.front() < 4 * done;
    end = with == instruction_set::avx512 && are_close
              ? counts_with_avx512(row_fields{row}, fields.first(done), out, end)
              : counts_with_avx2(row_fields{row}, fields.first(done), out, end);
  }
#endif
  for (; done < fields.size(); ++done) *end++ = static_cast<column_id>(done);
  return static_cast<std::size_t>(end - declined);
}

WAVEMETER_INLINE bool all_counts(const csv_row& row, const eight_fields& fields, std::span<double, 8> out,
                                 [[maybe_unused]] instruction_set with) {
#ifdef WAVEMETER_X86
  if (with != instruction_set::portable) return all_counts_with_avx2(row_fields{row}, fields, out.data());
#endif
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::int64_t count = quick_count(row.field(fields[i]));
    if (count == not_a_count) return false;
    out[i] = static_cast<double>(count);
  }
  return true;
}

}  // namespace wavemeter::detail
