#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/csv/csv_row.hpp>

#include <algorithm>
#include <array>
#include <bit>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace wavemeter::detail {

inline constexpr std::size_t mask_bytes = 64;
/// The fast path writes a whole mask's worth of starts before it counts them.
inline constexpr std::size_t spare_starts = mask_bytes + 2;

WAVEMETER_INLINE field_filter::field_filter(std::span<const std::uint32_t> fields, std::size_t rest)
    : unneeded_from_(rest + 1, 1) {
  for (const std::uint32_t field : fields) unneeded_from_.at(field) = unneeded_from_.at(field + 1) = 0;
  unneeded_from_[rest] = 0;
  for (std::size_t i = rest; i-- > 0;) unneeded_from_[i] *= unneeded_from_[i + 1] + 1;
}

inline void close_row(std::string_view text, std::size_t end, std::size_t fields, csv_row& row) {
  const bool carriage_return = end > 0 && text[end - 1] == '\r';
  row.text = text.substr(0, end);
  row.fields = fields;
  row.starts[0] = 0;
  row.starts[fields] = static_cast<std::uint32_t>(carriage_return ? end : end + 1);
}

WAVEMETER_INLINE split_end split_plainly(std::string_view text, char delimiter, csv_row& row) {
  std::size_t fields = 0;
  const auto mark_start = [&](std::size_t at) {
    if (row.starts.size() <= fields + spare_starts) row.starts.resize(fields + 2 * spare_starts);
    row.starts[fields++] = static_cast<std::uint32_t>(at);
  };
  mark_start(0);
  row.spans_lines = false;
  bool quoted = false;
  std::size_t at = 0;
  for (; at < text.size() && (quoted || text[at] != '\n'); ++at) {
    if (text[at] == '"') quoted = !quoted;
    if (text[at] == '\n') row.spans_lines = true;
    if (text[at] == delimiter && !quoted) mark_start(at + 1);
  }
  close_row(text, at, fields, row);
  if (at < text.size()) return split_end::at_newline;
  return quoted ? split_end::in_quotes : split_end::without_newline;
}

#ifdef __x86_64__

/// A bit for each of 64 bytes, set where the byte is `wanted`.
[[gnu::target("avx2")]] inline std::uint64_t byte_mask(const char* bytes, char wanted) {
  const auto* const halves = reinterpret_cast<const __m256i*>(bytes);
  const __m256i all = _mm256_set1_epi8(wanted);
  const int low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), all));
  const int high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), all));
  return static_cast<std::uint32_t>(low) | (std::uint64_t{static_cast<std::uint32_t>(high)} << 32U);
}

[[gnu::target("avx2")]] inline bool may_have_quote_or_newline(const char* bytes) {
  const auto* const halves = reinterpret_cast<const __m256i*>(bytes);
  // Digits and most delimiters lie above both, so the least byte of each pair rules out nearly all.
  const __m256i least = _mm256_min_epu8(_mm256_loadu_si256(halves), _mm256_loadu_si256(halves + 1));
  return _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_min_epu8(least, _mm256_set1_epi8('"')), least)) != 0;
}

/// Sets the bits from each opening quote up to its closing one.
constexpr std::uint64_t between_quotes(std::uint64_t quotes) {
  for (unsigned shift = 1; shift < mask_bytes; shift *= 2) quotes ^= quotes << shift;
  return quotes;
}

/// For each byte, the indices of its set bits, a byte each.
inline constexpr auto bit_positions = [] {
  std::array<std::uint64_t, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned bit = 8; bit-- > 0;) {
      if ((byte >> bit & 1U) != 0) table.at(byte) = table.at(byte) << 8U | bit;
    }
  }
  return table;
}();

/// Writes `base` plus the index of each set bit, without a branch to mispredict.
[[gnu::target("avx2,popcnt")]] inline void write_positions(std::uint64_t bits, std::size_t base,
                                                           std::uint32_t* out) {
  __m256i first = _mm256_set1_epi32(static_cast<int>(base));
#pragma GCC unroll 8
  for (unsigned shift = 0; shift < mask_bytes; shift += 8) {
    const auto byte = static_cast<std::uint8_t>(bits >> shift);
    const __m128i positions = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(&bit_positions[byte]));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out),
                        _mm256_add_epi32(first, _mm256_cvtepu8_epi32(positions)));
    first = _mm256_add_epi32(first, _mm256_set1_epi32(8));
    out += std::popcount(std::uint32_t{byte});
  }
}

/// Where a row ends and how many fields it has; none if it was declined.
struct row_shape {
  std::size_t end = 0;
  std::size_t fields = 0;
};

/// It calls nothing: after a call, g++ 12 leaves the vector registers in a state that stalls the caller.
[[gnu::target("avx2,popcnt"), gnu::flatten]] inline row_shape split_with_avx2(
    std::string_view text, char delimiter, const field_filter& wanted, std::span<std::uint32_t> starts) {
  std::size_t fields = 1;
  std::uint64_t still_quoted = 0;
  for (std::size_t at = 0; at < text.size() && fields + spare_starts <= starts.size(); at += mask_bytes) {
    const char* const bytes = text.data() + at;
    std::uint64_t delimiters = byte_mask(bytes, delimiter);
    std::uint64_t newlines = 0;
    if (still_quoted != 0 || may_have_quote_or_newline(bytes)) {
      const std::uint64_t quoted = between_quotes(byte_mask(bytes, '"')) ^ still_quoted;
      still_quoted = 0 - (quoted >> (mask_bytes - 1));
      newlines = byte_mask(bytes, '\n');
      const std::uint64_t before_newline = (newlines - 1) & ~newlines;
      if ((quoted & (before_newline + 1)) != 0) return {};
      delimiters &= ~quoted & before_newline;
    }
    const auto count = static_cast<std::size_t>(std::popcount(delimiters));
    if (count != 0 && wanted.needs_any(fields, count))
      write_positions(delimiters, at + 1, starts.data() + fields);
    fields += count;
    if (newlines != 0) return {at + static_cast<std::size_t>(std::countr_zero(newlines)), fields};
  }
  return {};
}

WAVEMETER_INLINE bool split_quickly(std::string_view text, char delimiter, const field_filter& wanted,
                                    csv_row& row) {
  if (!__builtin_cpu_supports("avx2")) return false;
  const row_shape shape = split_with_avx2(text, delimiter, wanted, row.starts);
  if (shape.fields == 0 || shape.end >= text.size()) return false;
  row.spans_lines = false;
  close_row(text, shape.end, shape.fields, row);
  return true;
}

#else

WAVEMETER_INLINE bool split_quickly(std::string_view, char, const field_filter&, csv_row&) { return false; }

#endif

inline std::string_view without_padding(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  text = trim(text);
  while (text.starts_with(no_break_space)) text = trim(text.substr(no_break_space.size()));
  while (text.ends_with(no_break_space)) text = trim(text.substr(0, text.size() - no_break_space.size()));
  return text;
}

WAVEMETER_INLINE std::string_view bare_field(std::string_view field) {
  field = without_padding(field);
  const bool quoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
  return quoted ? without_padding(field.substr(1, field.size() - 2)) : field;
}

WAVEMETER_INLINE std::string field_text(std::string_view field) {
  const std::string_view bare = bare_field(field);
  return without_padding(field).starts_with('"') ? replace_all(bare, "\"\"", "\"") : std::string{bare};
}

WAVEMETER_INLINE std::string shown_field(std::string_view field) {
  constexpr std::size_t longest = 40;
  const std::string_view bare = bare_field(field);
  std::string shown{bare.substr(0, longest)};
  std::replace_if(shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return fmt::format("'{}{}'", shown, bare.size() > longest ? "..." : "");
}

}  // namespace wavemeter::detail
