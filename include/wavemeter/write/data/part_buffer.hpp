#pragma once

#include <wavemeter/core/numbers.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace wavemeter::detail {

/// Text that is put together from millions of short parts, for which `std::string::append` is too slow.
class part_buffer {
 public:
  /// Each is a `std::string_view`, a `char` or a `double`.
  void add(auto... parts) {
    const std::size_t most = (room_for(parts) + ...);
    if (bytes_.size() - size_ < most) bytes_.resize(2 * bytes_.size() + most);
    char* out = bytes_.data() + size_;
    ((out = put(out, parts)), ...);
    size_ = static_cast<std::size_t>(out - bytes_.data());
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view between(std::size_t begin, std::size_t end) const {
    return {bytes_.data() + begin, end - begin};
  }
  void clear() { size_ = 0; }

 private:
  static std::size_t room_for(std::string_view text) { return text.size(); }
  static std::size_t room_for(char) { return 1; }
  static std::size_t room_for(double) { return longest_exact_number; }
  static char* put(char* out, std::string_view text) { return std::copy(text.begin(), text.end(), out); }
  static char* put(char* out, char letter) { return &(*out = letter) + 1; }
  static char* put(char* out, double number) { return write_exact_number(out, number); }

  std::string bytes_;
  std::size_t size_ = 0;
};

}  // namespace wavemeter::detail
