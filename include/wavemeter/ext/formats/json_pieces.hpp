#pragma once

// Nearly all of rocprofv3's JSON is a few lists of records. They are cut out and parsed a piece at a time,
// which keeps the text in a core's cache and out of memory.

#include <wavemeter/core/text.hpp>
#include <wavemeter/data/instruction_sets.hpp>
#include <wavemeter/ext/formats/json_brackets.hpp>
#include <wavemeter/read/io/input_text.hpp>

#include <algorithm>
#include <bit>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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
      if (!is_in_list_) add_to_frame(filled_);
      if (const std::size_t end = is_in_list_ ? last_record_end(kept) : 0; end > used_) hand_over(end);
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

  [[gnu::always_inline]] void follow_each(std::size_t from) {
    const std::string_view text = std::string_view{window_}.substr(from, filled_ - from);
    masks_.resize((text.size() + bracket_finder::step - 1) / bracket_finder::step);
    for (std::size_t step = 0; step < masks_.size(); ++step) {
      const bracket_masks found =
          brackets_.in_next(text.substr(step * bracket_finder::step, bracket_finder::step));
      masks_[step] = {found.opening, found.closing};
      if (is_in_list_ && !found.has_end_of_list) {
        depth_ += std::popcount(found.opening) - std::popcount(found.closing);
        continue;
      }
      for (std::uint64_t bits = found.opening | found.closing; bits != 0; bits &= bits - 1) {
        const int bit = std::countr_zero(bits);
        meet_bracket(from + step * bracket_finder::step + static_cast<std::size_t>(bit),
                     (found.opening >> bit & 1U) != 0);
      }
    }
  }

#ifdef WAVEMETER_X86
  [[gnu::target("avx2,popcnt")]] void follow_with_avx2(std::size_t from) { follow_each(from); }
  void follow_brackets(std::size_t from) {
    best_instruction_set() >= instruction_set::avx2 ? follow_with_avx2(from) : follow_each(from);
  }
#else
  void follow_brackets(std::size_t from) { follow_each(from); }
#endif

  /// Goes back through the brackets that `follow_brackets` has met. 0 if no record ends among them.
  [[nodiscard]] std::size_t last_record_end(std::size_t from) const {
    std::int64_t depth = depth_;
    for (std::size_t step = masks_.size(); step-- > 0;) {
      const auto [opening, closing] = masks_[step];
      for (std::uint64_t bits = opening | closing; bits != 0; bits ^= std::bit_floor(bits)) {
        const bool closes = (closing & std::bit_floor(bits)) != 0;
        const auto after = static_cast<std::size_t>(std::bit_width(bits));
        if (depth == list) return closes ? from + step * bracket_finder::step + after : 0;
        depth += closes ? 1 : -1;
      }
    }
    return 0;
  }

  void meet_bracket(std::size_t at, bool opens) {
    const std::int64_t depth = opens ? ++depth_ : depth_--;
    if (depth >= record || (is_in_list_ && opens)) return;
    if (is_past_processes_) return;
    if (opens) return open(at, depth);
    if (depth <= processes) is_past_processes_ = true;
    if (!std::exchange(is_in_list_, false)) return;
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
  /// The opening and the closing ones in each step of what was read last.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> masks_;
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
