#pragma once

#include <wavemeter/core/text.hpp>

#include <algorithm>

namespace wavemeter::detail {

WAVEMETER_INLINE std::string to_upper(std::string_view text) {
  std::string out{text};
  for (char& c : out) c = to_upper(c);
  return out;
}

WAVEMETER_INLINE std::string concat_parts(std::initializer_list<std::string_view> parts) {
  std::size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  std::string whole(size, '\0');
  char* next = whole.data();
  for (const std::string_view part : parts) next = std::copy(part.begin(), part.end(), next);
  return whole;
}

WAVEMETER_INLINE std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

WAVEMETER_INLINE std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

WAVEMETER_INLINE std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string out;
  for (std::size_t i = 0; i < parts.size(); ++i) out.append(i == 0 ? "" : separator).append(parts[i]);
  return out;
}

/// Levenshtein distance, ignoring letter case.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = j;
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (to_upper(letter) == to_upper(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

WAVEMETER_INLINE nearest_name::nearest_name(std::string_view misspelt)
    : misspelt_{misspelt.substr(0, 200)},
      distance_to_beat_{std::max<std::size_t>(3, misspelt_.size() / 2 + 2)} {}

WAVEMETER_INLINE void nearest_name::consider(std::string_view candidate) {
  if (candidate.size() > misspelt_.size() + distance_to_beat_) return;
  const std::size_t distance = edit_distance(misspelt_, candidate);
  const bool shares_something = distance < std::max(candidate.size(), misspelt_.size());
  if (distance >= distance_to_beat_ || !shares_something) return;
  distance_to_beat_ = distance;
  best_ = candidate;
}

WAVEMETER_INLINE std::string nearest_name::suggestion() const {
  return best_.empty() ? std::string{} : concat("; did you mean ", best_, '?');
}

}  // namespace wavemeter::detail
