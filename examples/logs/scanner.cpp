#include "scanner.hpp"

#include "fields.hpp"

#include <wavemeter/core/files.hpp>
#include <wavemeter/core/numbers.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

#include <unistd.h>
#include <zlib.h>

namespace logs {
namespace {

constexpr auto npos = std::string_view::npos;

constexpr unsigned chunk_bytes = 1U << 18U;
/// A progress bar can run for hours without a newline; past this, a line is taken in pieces.
constexpr std::size_t longest_line = 1U << 20U;

/// A log as chunks of UTF-8. zlib passes a file that is not gzipped through unchanged.
class chunk_reader {
 public:
  explicit chunk_reader(const std::string& path)
      : name_{display_name(path)},
        file_{path == "-" ? gzdopen(::dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose} {
    if (!file_) throw failure("cannot open: " + std::generic_category().message(errno));
  }

  /// False at the end.
  bool append_to(std::string& out) {
    std::string_view chunk = read();
    if (chunk.empty()) return false;
    if (std::exchange(at_start_, false)) {
      if (wavemeter::is_utf16(chunk))
        utf16_mark_ = chunk[0] == '\xFE' || chunk[0] == 0 ? "\xFE\xFF" : "\xFF\xFE";
      if (chunk.starts_with(utf16_mark_)) chunk.remove_prefix(utf16_mark_.size());
      if (chunk.starts_with("\xEF\xBB\xBF")) chunk.remove_prefix(3);
    }
    if (utf16_mark_.empty()) {
      out += chunk;
    } else {
      out += wavemeter::decode_text(fmt::format("{}{}", utf16_mark_, chunk), name_);
    }
    return true;
  }

 private:
  std::string_view read() {
    const int size = gzread(file_.get(), buffer_.data(), chunk_bytes);
    int code = Z_OK;
    gzerror(file_.get(), &code);
    if (code == Z_ERRNO) throw failure("cannot read: " + std::generic_category().message(errno));
    if (code != Z_OK) throw failure("the gzip data is damaged or cut short");
    return {buffer_.data(), static_cast<std::size_t>(size)};
  }

  [[nodiscard]] wavemeter::error failure(const std::string& cause) const { return {{.file = name_}, cause}; }

  std::string name_;
  std::vector<char> buffer_ = std::vector<char>(chunk_bytes);
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
  std::string_view utf16_mark_;
  bool at_start_ = true;
};

std::size_t leading_digits(std::string_view line) {
  return static_cast<std::size_t>(std::find_if_not(line.begin(), line.end(), is_digit) - line.begin());
}

/// Drops what launchers put before a line: `[1,0]<stderr>:`, `  3: ` and `[default3]:`.
std::string_view without_rank(std::string_view line) {
  for (;;) {
    line = without_blanks(line);
    const std::size_t digits = leading_digits(line);
    std::size_t last = npos;
    if (line.starts_with('[')) last = line.find(']');
    if (line.starts_with('<')) last = line.find('>');
    if (line.substr(digits).starts_with(':')) last = digits;
    if (last == npos) return line;
    line.remove_prefix(last + 1);
  }
}

/// Reads what stands between the start of a line and its first marker.
void read_prefix(std::string_view prefix, record& found) {
  while (prefix.starts_with(' ') || prefix.starts_with('\t')) prefix.remove_prefix(1);
  // Ten digits are a time, not a count.
  const std::size_t digits = leading_digits(prefix);
  const bool numbered = digits > 0 && digits < 10 && digits < prefix.size() && is_blank(prefix[digits]);
  const std::string_view rest = without_rank(prefix.substr(numbered ? digits : 0));
  found.commented = rest.starts_with('#');

  // In "12 steps done, ./rocblas-bench" the number belongs to other output.
  const bool is_path = rest.ends_with('/') && rest.find(' ') == npos;
  if (numbered && (is_path || rest.find_first_not_of("-{ \"") == npos)) {
    found.repeats = *wavemeter::parse_count(prefix.substr(0, digits));
  }
}

class line_scanner {
 public:
  line_scanner(std::span<const std::string_view> markers, const std::function<void(const record&)>& visit)
      : markers_{markers}, visit_{visit} {
    std::set<std::pair<char, char>> distinct;
    for (const std::string_view marker : markers)
      distinct.emplace(marker.at(marker.size() - tail_bytes), marker.back());
    for (const auto& [first, last] : distinct)
      tails_.push_back(
          {byte_vector{} + static_cast<signed char>(first), byte_vector{} + static_cast<signed char>(last)});
  }

  /// Visits what is certain to be whole, and returns how many bytes that was.
  std::size_t take(std::string_view bytes) {
    std::size_t used = 0;
    for (auto end = bytes.find('\n'); end != npos; end = bytes.find('\n', used)) {
      take_line(bytes.substr(used, end - used), false);
      ++line_;
      used = end + 1;
    }
    if (bytes.size() - used < longest_line) return used;
    const std::string_view piece = bytes.substr(used, safe_cut(bytes.substr(used)));
    take_line(piece, true);
    return used + piece.size();
  }

  /// A carriage return starts the line afresh, as it does on the screen.
  void take_line(std::string_view line, bool interrupted) {
    while (line.ends_with('\r')) line.remove_suffix(1);
    for (auto end = line.find('\r'); end != npos; end = line.find('\r')) {
      take_segment(line.substr(0, end), true);
      line.remove_prefix(end + 1);
    }
    take_segment(line, interrupted);
  }

 private:
  struct match {
    std::size_t at = npos;
    std::string_view marker{};
  };

  /// The first and last of a marker's last bytes. They rule out nearly every place, and markers share them.
  struct marker_tail {
    byte_vector first;
    byte_vector last;
  };
  static constexpr std::size_t tail_bytes = 6;

  [[nodiscard]] match first_marker(std::string_view within) const {
    const auto likely_tails = [&](const char* text) {
      std::uint64_t any = 0;
      for (const marker_tail& tail : tails_) {
        any |= mask_at(text, [&](const char* at) {
          return (bytes_at(at) == tail.first) & (bytes_at(at + tail_bytes - 1) == tail.last);
        });
      }
      return any;
    };
    match first;
    for_each_match(within, likely_tails, [&](std::size_t at) {
      const std::string_view so_far = within.substr(0, at + tail_bytes);
      const auto found =
          std::ranges::find_if(markers_, [&](auto marker) { return so_far.ends_with(marker); });
      if (found != markers_.end()) first = {so_far.size() - found->size(), *found};
      return first.at == npos;
    });
    return first;
  }

  /// Where an overlong line can be cut without cutting a record or a marker.
  [[nodiscard]] std::size_t safe_cut(std::string_view line) const {
    const std::size_t half = line.size() / 2;
    return half + std::min(first_marker(line.substr(half)).at, half - half / 8);
  }

  [[gnu::flatten]] void take_segment(std::string_view segment, bool interrupted) {
    match next = first_marker(segment);
    if (next.at == npos) return;
    record found{.line = line_};
    read_prefix(segment.substr(0, next.at), found);
    while (next.at != npos) {
      found.marker = next.marker;
      segment.remove_prefix(next.at + next.marker.size());
      next = first_marker(segment);
      found.text = segment.substr(0, next.at);
      found.interrupted = interrupted || next.at != npos;
      visit_(found);
      if (next.at != npos && found.text.find(" # ") != npos && found.text.find("# source=") == npos) {
        found.commented = true;
      }
    }
  }

  std::span<const std::string_view> markers_;
  std::vector<marker_tail> tails_;
  const std::function<void(const record&)>& visit_;
  std::size_t line_ = 1;
};

}  // namespace

void scan(const std::string& path, std::span<const std::string_view> markers,
          const std::function<void(const record&)>& visit) {
  chunk_reader log{path};
  line_scanner lines{markers, visit};
  std::string pending;
  const auto padded = [&pending] {
    const std::size_t size = pending.size();
    pending.resize(size + readable_past_end);
    return std::string_view{pending}.substr(0, size);
  };
  while (log.append_to(pending)) {
    const std::string_view bytes = padded();
    const std::size_t used = lines.take(bytes);
    pending.resize(bytes.size());
    pending.erase(0, used);
  }
  lines.take_line(padded(), true);
}

std::string display_name(const std::string& path) { return path == "-" ? "standard input" : path; }

void faulty_records::add(const std::string& path, const record& found) {
  if (count_ == 0) first_ = {.file = display_name(path), .line = found.line};
  count_ += found.repeats;
}

std::string faulty_records::message(std::string_view one, std::string_view many,
                                    std::string_view fate) const {
  if (count_ == 0) return {};
  return fmt::format("{}:{}: {} {}{}", first_.file, first_.line, wavemeter::counted(count_, one, many), fate,
                     count_ > 1 ? "; this is the first" : "");
}

}  // namespace logs
