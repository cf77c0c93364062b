#pragma once

#include <wavemeter/read/csv/csv_row.hpp>

#include <cstdint>
#include <string_view>
#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace wavemeter::detail {

/// A bit for each bracket in a step of the text, other than those in strings.
struct bracket_masks {
  std::uint64_t opening = 0;
  std::uint64_t closing = 0;
  /// False only if there is surely none.
  bool has_end_of_list = true;
};

/// Finds the brackets in one step of a text after another.
class bracket_finder {
 public:
  static constexpr std::size_t step = 64;

  /// `bytes` are `step` or fewer.
  [[gnu::always_inline]] bracket_masks in_next(std::string_view bytes) {
#ifdef __SSE2__
    if (bytes.size() == step && !is_escaped_) {
      std::uint64_t quotes = 0;
      bracket_masks found;
      __m128i backslashes = _mm_setzero_si128();
      __m128i list_ends = _mm_setzero_si128();
#pragma GCC unroll 4
      for (unsigned at = 0; at < step; at += sizeof(__m128i)) {
        const __m128i some = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes.data() + at));
        const __m128i braces = _mm_or_si128(some, _mm_set1_epi8(to_brace));
        quotes |= mask_of(some, '"') << at;
        found.opening |= mask_of(braces, '{') << at;
        found.closing |= mask_of(braces, '}') << at;
        backslashes = _mm_or_si128(backslashes, _mm_cmpeq_epi8(some, _mm_set1_epi8('\\')));
        list_ends = _mm_or_si128(list_ends, _mm_cmpeq_epi8(some, _mm_set1_epi8(']')));
      }
      if (_mm_movemask_epi8(backslashes) == 0) {
        const std::uint64_t quoted = between_quotes(quotes) ^ (is_quoted_ ? ~std::uint64_t{0} : 0);
        is_quoted_ = quoted >> (step - 1) != 0;
        return {found.opening & ~quoted, found.closing & ~quoted, _mm_movemask_epi8(list_ends) != 0};
      }
    }
#endif
    return byte_by_byte(bytes);
  }

 private:
  static constexpr char to_brace = '[' ^ '{';

#ifdef __SSE2__
  [[gnu::always_inline]] static std::uint64_t mask_of(__m128i bytes, char wanted) {
    return static_cast<std::uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted))));
  }
#endif

  bracket_masks byte_by_byte(std::string_view bytes) {
    bracket_masks found;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      if (std::exchange(is_escaped_, false)) continue;
      is_escaped_ = bytes[at] == '\\';
      if (bytes[at] == '"') is_quoted_ = !is_quoted_;
      if (!is_quoted_ && (bytes[at] | to_brace) == '{') found.opening |= std::uint64_t{1} << at;
      if (!is_quoted_ && (bytes[at] | to_brace) == '}') found.closing |= std::uint64_t{1} << at;
    }
    return found;
  }

  bool is_quoted_ = false;
  bool is_escaped_ = false;
};

}  // namespace wavemeter::detail
