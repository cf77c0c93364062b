#pragma once

#include <wavemeter/read/csv/csv_row.hpp>

#include <array>
#include <bit>
#include <utility>

#ifdef WAVEMETER_X86
#include <immintrin.h>
#endif

namespace wavemeter::detail {

#ifdef WAVEMETER_X86

inline constexpr std::size_t mask_bytes = 64;

inline constexpr unsigned table_bits = 11;

/// For each number of so many bits, the indices of up to eight that are set, a byte each.
inline constexpr auto bit_positions = [] {
  std::array<std::uint64_t, 1U << table_bits> table{};
  for (unsigned bits = 1; bits < table.size(); ++bits)
    table.at(bits) = table.at(bits & (bits - 1)) << 8U | static_cast<unsigned>(std::countr_zero(bits));
  return table;
}();

struct bytes_with_avx2 {
  /// A bit for each of 64 bytes, set where the byte is `wanted`.
  [[gnu::target("avx2")]] static std::uint64_t byte_mask(const char* bytes, char wanted) {
    const auto* const halves = reinterpret_cast<const __m256i*>(bytes);
    const __m256i all = _mm256_set1_epi8(wanted);
    const int low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), all));
    const int high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), all));
    return static_cast<std::uint32_t>(low) | (std::uint64_t{static_cast<std::uint32_t>(high)} << 32U);
  }

  /// Whether the bytes of so many masks surely hold no quote and no newline.
  [[gnu::target("avx2")]] static bool is_plain(const char* bytes, std::size_t masks) {
    const auto* const halves = reinterpret_cast<const __m256i*>(bytes);
    // Digits and most delimiters lie above both, so the least byte of each lane rules out nearly all.
    __m256i least = _mm256_loadu_si256(halves);
    for (std::size_t i = 1; i < 2 * masks; ++i)
      least = _mm256_min_epu8(least, _mm256_loadu_si256(halves + i));
    return _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_min_epu8(least, _mm256_set1_epi8('"')), least)) == 0;
  }

  /// Writes `base` plus the index of each set bit.
  [[gnu::target("avx2,popcnt")]] static void write_positions(std::uint64_t bits, std::size_t base,
                                                             std::uint32_t* out) {
    // No two delimiters touch unless a field is empty.
    if ((bits & bits >> 1U) == 0) return write_in_steps<table_bits>(bits, base, out);
    write_in_steps<8>(bits, base, out);
  }

 private:
  /// A step has at most eight bits set.
  template <unsigned Step>
  [[gnu::target("avx2,popcnt")]] static void write_in_steps(std::uint64_t bits, std::size_t base,
                                                            std::uint32_t* out) {
    __m256i first = _mm256_set1_epi32(static_cast<int>(base));
#pragma GCC unroll 8
    for (unsigned shift = 0; shift < mask_bytes; shift += Step) {
      const std::uint64_t some = bits >> shift & ((1U << Step) - 1);
      const __m128i positions = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(&bit_positions[some]));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(out),
                          _mm256_add_epi32(first, _mm256_cvtepu8_epi32(positions)));
      first = _mm256_add_epi32(first, _mm256_set1_epi32(Step));
      out += std::popcount(some);
    }
  }
};

struct bytes_with_avx512 {
  [[WAVEMETER_AVX512]] static std::uint64_t byte_mask(const char* bytes, char wanted) {
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(bytes), _mm512_set1_epi8(wanted));
  }

  [[WAVEMETER_AVX512]] static bool is_plain(const char* bytes, std::size_t masks) {
    __m512i least = _mm512_loadu_si512(bytes);
    for (std::size_t i = 1; i < masks; ++i)
      least = _mm512_min_epu8(least, _mm512_loadu_si512(bytes + i * mask_bytes));
    return _mm512_cmple_epu8_mask(least, _mm512_set1_epi8('"')) == 0;
  }

  [[WAVEMETER_AVX512]] static void write_positions(std::uint64_t bits, std::size_t base, std::uint32_t* out) {
    static constexpr auto counting = [] {
      std::array<std::uint8_t, mask_bytes> bytes{};
      for (std::size_t i = 0; i < bytes.size(); ++i) bytes.at(i) = static_cast<std::uint8_t>(i);
      return bytes;
    }();
    constexpr std::uint64_t low_bytes = 0x1111111111111111;
    const __m512i positions = _mm512_maskz_compress_epi8(bits, _mm512_loadu_si512(counting.data()));
    const __m512i first = _mm512_set1_epi32(static_cast<int>(base));
    const __m512i sixteen = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    // No two delimiters touch unless a field is empty, so half of the bits is the usual most.
    const int written = std::popcount(bits) <= 32 ? 32 : 64;
    for (int done = 0; done < written; done += 16) {
      const __m512i chosen = _mm512_add_epi32(sixteen, _mm512_set1_epi32(done));
      _mm512_storeu_si512(
          out + done, _mm512_add_epi32(first, _mm512_maskz_permutexvar_epi8(low_bytes, chosen, positions)));
    }
  }
};

/// Where a row ends and how many fields it has; none if it was declined.
struct row_shape {
  std::size_t end = 0;
  std::size_t fields = 0;
};

/// The delimiters of 64 bytes, which start the fields from `first_field` on.
struct delimiter_mask {
  std::uint64_t bits;
  std::uint32_t past_first_byte;
  std::uint32_t first_field;
};

/// Writes the starts of all fields.
template <class Bytes>
struct dense_starts {
  static constexpr std::size_t stride = 1;

  [[gnu::always_inline]] void take(const delimiter_mask& mask, field_filter::view /*wanted*/,
                                   std::uint32_t* starts) {
    Bytes::write_positions(mask.bits, mask.past_first_byte, starts + mask.first_field);
  }
  [[gnu::always_inline]] void make_room(std::uint32_t* /*starts*/) {}
  [[gnu::always_inline]] void finish(std::uint32_t* /*starts*/) {}
};

/// Lists the masks that are wanted and writes their starts afterwards, since the CPU cannot guess which those
/// are.
template <class Bytes>
struct sparse_starts {
  static constexpr std::size_t stride = 4;
  using list = std::array<delimiter_mask, mask_bytes>;

  list* listed;
  std::size_t count = 0;

  [[gnu::always_inline]] void take(const delimiter_mask& mask, field_filter::view wanted,
                                   std::uint32_t* /*starts*/) {
    (*listed)[count] = mask;
    count += wanted.needs_any(mask.first_field, static_cast<std::size_t>(std::popcount(mask.bits))) ? 1U : 0U;
  }
  [[gnu::always_inline]] void make_room(std::uint32_t* starts) {
    if (count + stride > listed->size()) finish(starts);
  }
  [[gnu::always_inline]] void finish(std::uint32_t* starts) {
    for (const delimiter_mask& each : std::span{*listed}.first(std::exchange(count, 0)))
      Bytes::write_positions(each.bits, each.past_first_byte, starts + each.first_field);
  }
};

template <class Bytes, class Starts>
[[gnu::always_inline]] inline row_shape split_by_masks(std::string_view text, char delimiter,
                                                       const field_filter::view wanted,
                                                       std::span<std::uint32_t> starts, Starts found) {
  std::size_t fields = 1;
  std::size_t at = 0;
  const auto next_mask = [&](std::uint64_t delimiters) {
    const delimiter_mask mask{delimiters, static_cast<std::uint32_t>(at + 1),
                              static_cast<std::uint32_t>(fields)};
    fields += static_cast<std::size_t>(std::popcount(delimiters));
    at += mask_bytes;
    return mask;
  };
  constexpr std::size_t stride_bytes = Starts::stride * mask_bytes;
  for (std::uint64_t still_quoted = 0; at < text.size() && fields + spare_starts <= starts.size();) {
    const char* const bytes = text.data() + at;
    found.make_room(starts.data());
    if (Starts::stride > 1 && still_quoted == 0 && at + stride_bytes <= text.size() &&
        fields + stride_bytes + spare_starts <= starts.size() && Bytes::is_plain(bytes, Starts::stride)) {
#pragma GCC unroll 4
      for (std::size_t done = 0; done < stride_bytes; done += mask_bytes)
        found.take(next_mask(Bytes::byte_mask(bytes + done, delimiter)), wanted, starts.data());
      continue;
    }
    std::uint64_t delimiters = Bytes::byte_mask(bytes, delimiter);
    std::uint64_t newlines = 0;
    if (still_quoted != 0 || !Bytes::is_plain(bytes, 1)) {
      const std::uint64_t quoted = between_quotes(Bytes::byte_mask(bytes, '"')) ^ still_quoted;
      still_quoted = 0 - (quoted >> (mask_bytes - 1));
      newlines = Bytes::byte_mask(bytes, '\n');
      const std::uint64_t before_newline = (newlines - 1) & ~newlines;
      if ((quoted & (before_newline + 1)) != 0) return {};
      delimiters &= ~quoted & before_newline;
    }
    found.take(next_mask(delimiters), wanted, starts.data());
    if (newlines == 0) continue;
    found.finish(starts.data());
    return {at - mask_bytes + static_cast<std::size_t>(std::countr_zero(newlines)), fields};
  }
  return {};
}

template <class Bytes>
[[gnu::always_inline]] inline row_shape split_with(std::string_view text, char delimiter,
                                                   const field_filter& wanted,
                                                   std::span<std::uint32_t> starts) {
  if (!wanted.is_sparse())
    return split_by_masks<Bytes>(text, delimiter, wanted.as_view(), starts, dense_starts<Bytes>{});
  typename sparse_starts<Bytes>::list listed;
  return split_by_masks<Bytes>(text, delimiter, wanted.as_view(), starts, sparse_starts<Bytes>{&listed});
}

// These call nothing: after a call, g++ 12 leaves the vector registers in a state that stalls the caller.

[[gnu::target("avx2,popcnt"), gnu::flatten]] inline row_shape split_with_avx2(
    std::string_view text, char delimiter, const field_filter& wanted, std::span<std::uint32_t> starts) {
  return split_with<bytes_with_avx2>(text, delimiter, wanted, starts);
}

[[WAVEMETER_AVX512, gnu::flatten]] inline row_shape split_with_avx512(std::string_view text, char delimiter,
                                                                      const field_filter& wanted,
                                                                      std::span<std::uint32_t> starts) {
  return split_with<bytes_with_avx512>(text, delimiter, wanted, starts);
}

WAVEMETER_INLINE bool split_quickly(std::string_view text, char delimiter, const field_filter& wanted,
                                    csv_row& row, instruction_set with) {
  if (with == instruction_set::portable) return false;
  const row_shape shape = with == instruction_set::avx512
                              ? split_with_avx512(text, delimiter, wanted, row.starts)
                              : split_with_avx2(text, delimiter, wanted, row.starts);
  if (shape.fields == 0 || shape.end >= text.size()) return false;
  row.spans_lines = false;
  close_row(text, shape.end, shape.fields, row);
  return true;
}

#else

WAVEMETER_INLINE bool split_quickly(std::string_view, char, const field_filter&, csv_row&, instruction_set) {
  return false;
}

#endif

}  // namespace wavemeter::detail
