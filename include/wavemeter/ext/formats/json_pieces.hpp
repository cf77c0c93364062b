#pragma once

// Nearly all of rocprofv3's JSON is a few lists of records. They are cut out and parsed a piece at a time,
// which keeps the text in a core's cache and out of memory.

#include <wavemeter/core/text.hpp>
#include <wavemeter/read/csv/csv_row.hpp>
#include <wavemeter/read/io/input_text.hpp>

#include <algorithm>
#include <bit>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace wavemeter::detail {

/// An error at a byte of the file, since all of it may be one line.
class json_fault : public error {
 public:
  json_fault(std::uint64_t offset, const std::string& cause) : error{cause}, offset_{offset} {}

  [[nodiscard]] error located_in(const input_text& text) const {
    return text.error_at(offset_, 0, concat("at byte ", offset_, ": ", cause()));
  }

 private:
  std::uint64_t offset_;
};

inline json_fault json_cut_short(const input_text& text) {
  return {text.size() - 1, "the JSON is cut short, or lacks a quote or a bracket"};
}

/// Finds the brackets that are outside strings, in one stretch of a text after another.
class bracket_finder {
 public:
  static constexpr std::size_t step = 64;

  /// A bit for each among the next bytes, which are `step` or fewer.
  [[gnu::always_inline]] std::uint64_t brackets_in(std::string_view bytes) {
#ifdef __SSE2__
    if (bytes.size() == step && !is_escaped_) {
      std::uint64_t quotes = 0;
      std::uint64_t brackets = 0;
      __m128i backslashes = _mm_setzero_si128();
#pragma GCC unroll 4
      for (unsigned at = 0; at < step; at += sizeof(__m128i)) {
        const __m128i some = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes.data() + at));
        const __m128i braces = _mm_or_si128(some, _mm_set1_epi8(to_brace));
        const auto bits = [at](__m128i matches) {
          return static_cast<std::uint64_t>(_mm_movemask_epi8(matches)) << at;
        };
        quotes |= bits(_mm_cmpeq_epi8(some, _mm_set1_epi8('"')));
        brackets |= bits(_mm_or_si128(_mm_cmpeq_epi8(braces, _mm_set1_epi8('{')),
                                      _mm_cmpeq_epi8(braces, _mm_set1_epi8('}'))));
        backslashes = _mm_or_si128(backslashes, _mm_cmpeq_epi8(some, _mm_set1_epi8('\\')));
      }
      if (_mm_movemask_epi8(backslashes) == 0) {
        const std::uint64_t quoted = between_quotes(quotes) ^ (is_quoted_ ? ~std::uint64_t{0} : 0);
        is_quoted_ = quoted >> (step - 1) != 0;
        return brackets & ~quoted;
      }
    }
#endif
    std::uint64_t brackets = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      if (std::exchange(is_escaped_, false)) continue;
      is_escaped_ = bytes[at] == '\\';
      if (bytes[at] == '"') is_quoted_ = !is_quoted_;
      const int brace = bytes[at] | to_brace;
      if (!is_quoted_ && (brace == '{' || brace == '}')) brackets |= std::uint64_t{1} << at;
    }
    return brackets;
  }

 private:
  static constexpr char to_brace = '[' ^ '{';

  bool is_quoted_ = false;
  bool is_escaped_ = false;
};

/// Some whole records of a list.
struct json_piece {
  std::size_t process = 0;
  std::string_view list{};
  /// As in the file, without the list's brackets. All but the first piece start before a comma.
  std::string_view text{};
  std::uint64_t offset = 0;
  bool is_first = false;
};

/// A text with its lists of records emptied.
struct json_frame {
  std::string text{};
  /// For each of those lists, the place of its closing bracket here and in the file.
  std::vector<std::pair<std::size_t, std::uint64_t>> list_ends{{0, 0}};

  [[nodiscard]] std::uint64_t offset_in_file(std::size_t at) const {
    const auto& [here, there] =
        *std::prev(std::ranges::upper_bound(list_ends, at, {}, [](auto& end) { return end.first; }));
    return there + (at - here);
  }
};

class json_list_cutter {
 public:
  explicit json_list_cutter(std::function<void(const json_piece&)> take) : take_{std::move(take)} {}

  json_frame cut(const input_text& text, std::size_t window_size = std::size_t{1} << 17U) && {
    const input_text::reader reader{text};
    for (std::uint64_t read = 0; read < text.size();) {
      const std::size_t kept = filled_;
      const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(window_size, text.size() - read));
      filled_ += count;
      if (window_.size() < filled_) window_.resize(filled_);
      reader.read(read, {&window_[kept], count});
      read += count;
      follow_brackets(kept);
      std::memmove(window_.data(), window_.data() + used_, filled_ - used_);
      filled_ -= used_;
      window_offset_ += std::exchange(used_, 0);
    }
    if (is_in_list_) throw json_cut_short(text);
    text.require_unchanged();
    return std::move(frame_);
  }

 private:
  // {"rocprofiler-sdk-tool": [{"buffer_records": {"kernel_dispatch": [{
  enum level : int { root = 1, processes, process, records, list, record };

  void follow_brackets(std::size_t from) {
    const std::string_view text{window_.data(), filled_};
    bracket_finder finder = brackets_;
    std::int64_t depth = depth_;
    std::size_t record_end = 0;
    for (std::size_t first = from; first < text.size(); first += bracket_finder::step) {
      for (auto bits = finder.brackets_in(text.substr(first, bracket_finder::step)); bits != 0;
           bits &= bits - 1) {
        const std::size_t at = first + static_cast<std::size_t>(std::countr_zero(bits));
        // This bit tells opening brackets of both kinds from closing ones, so that within a list nothing
        // branches.
        const std::int64_t opens = (text[at] >> 1) & 1;
        const std::int64_t inner = depth + opens;
        depth = inner + opens - 1;
        record_end = depth == list ? at + 1 : record_end;
        if (inner < record) meet_outer_bracket(at, inner, opens != 0);
      }
    }
    brackets_ = finder;
    depth_ = depth;
    if (!is_in_list_) add_to_frame(filled_);
    if (is_in_list_ && record_end > used_) hand_over(record_end);
  }

  [[gnu::noinline]] void meet_outer_bracket(std::size_t at, std::int64_t depth, bool opens) {
    if (is_past_processes_) return;
    if (opens) return open(at, depth);
    if (depth <= processes) is_past_processes_ = true;
    if (depth != list || !std::exchange(is_in_list_, false)) return;
    hand_over(at);
    frame_.list_ends.emplace_back(frame_.text.size(), window_offset_ + at);
  }

  void open(std::size_t at, std::int64_t depth) {
    if (depth == process) ++process_count_;
    if (depth != records && (depth != list || !has_lists_)) return;
    add_to_frame(at);
    const std::string_view key = last_key();
    if (depth == records) {
      has_lists_ = window_[at] == '{' && (key == "callback_records" || key == "buffer_records");
    } else if (window_[at] == '[') {
      list_ = key;
      add_to_frame(at + 1);
      is_in_list_ = is_first_piece_ = true;
    }
  }

  /// The name of the member whose value comes next, or nothing.
  [[nodiscard]] std::string_view last_key() const {
    std::string_view before = trim(frame_.text);
    if (!before.ends_with(':')) return {};
    before = trim(before.substr(0, before.size() - 1));
    if (!before.ends_with('"')) return {};
    before.remove_suffix(1);
    return before.substr(before.rfind('"') + 1);
  }

  void add_to_frame(std::size_t end) {
    frame_.text.append(window_, used_, end - used_);
    used_ = end;
  }

  void hand_over(std::size_t end) {
    take_({process_count_ - 1, list_, std::string_view{window_}.substr(used_, end - used_),
           window_offset_ + used_, std::exchange(is_first_piece_, false)});
    used_ = end;
  }

  std::function<void(const json_piece&)> take_;
  bracket_finder brackets_;
  json_frame frame_;

  std::string window_;
  std::uint64_t window_offset_ = 0;
  std::size_t filled_ = 0;
  /// What lies before this has gone to the frame or into a piece.
  std::size_t used_ = 0;

  std::int64_t depth_ = 0;
  std::size_t process_count_ = 0;
  bool is_past_processes_ = false;
  bool has_lists_ = false;
  bool is_in_list_ = false;
  bool is_first_piece_ = false;
  std::string list_;
};

}  // namespace wavemeter::detail
