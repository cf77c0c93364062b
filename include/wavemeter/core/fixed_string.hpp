#pragma once

#include <cstddef>
#include <string_view>

namespace wavemeter::detail {

/// Text as a template argument. `Size` counts the closing zero.
template <std::size_t Size>
struct fixed_string {
  char text[Size]{};

  consteval fixed_string(const char (&literal)[Size]) {  // NOLINT(google-explicit-constructor)
    for (std::size_t i = 0; i < Size; ++i) text[i] = literal[i];
  }
  constexpr explicit fixed_string(std::string_view part) {
    // Clang prints the text as numbers unless the zero is written too.
    for (std::size_t i = 0; i < Size; ++i) text[i] = i + 1 < Size ? part[i] : '\0';
  }
  [[nodiscard]] constexpr std::string_view view() const { return {text, Size - 1}; }
};

}  // namespace wavemeter::detail
