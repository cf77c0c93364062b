#pragma once

#include <wavemeter/data/column_index.hpp>
#include <wavemeter/expr/postfix.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE std::string header_key(std::string_view name) {
  std::string key{name};
  for (char& c : key) c = key_letter(c);
  return key;
}

WAVEMETER_INLINE std::string folded_name(std::string_view name) {
  std::string folded = to_upper(name);
  const listed_spelling spelt{folded};
  if (!spelt.prefix.empty()) folded = spelt.whole();
  return folded;
}

WAVEMETER_INLINE std::string counter_stem(std::string_view name) {
  std::string stem = folded_name(name.substr(0, name.find('[')));
  if (stem.ends_with(to_upper(sum_suffix))) stem.resize(stem.size() - sum_suffix.size());
  return stem;
}

/// "X[3]" as "X" and 3. Any name that `subscripted` does not give for a channel stays whole.
inline std::pair<std::string_view, int> split_channel(std::string_view name) {
  if (!name.ends_with(']')) return {name, no_subscript};
  unsigned channel = 0;
  std::size_t first = name.size() - 1;
  for (unsigned scale = 1; first > 0 && is_digit(name[first - 1]) && scale <= max_channels; scale *= 10)
    channel += scale * static_cast<unsigned>(name[--first] - '0');
  const std::size_t digits = name.size() - 1 - first;
  if (digits == 0 || first == 0 || name[first - 1] != '[' || (digits > 1 && name[first] == '0') ||
      channel >= max_channels)
    return {name, no_subscript};
  return {name.substr(0, first - 1), static_cast<int>(channel)};
}

inline std::size_t place_of_channel(int subscript) {
  return subscript < 0 ? 0 : static_cast<std::size_t>(subscript) + 1;
}

WAVEMETER_INLINE column_index::column_index(std::vector<column_info> columns)
    : columns_{std::move(columns)}, next_(columns_.size()) {
  name_pool spellings;
  std::vector<std::uint32_t> stem_of_spelling;
  for (auto id = static_cast<column_id>(columns_.size()); id-- > 0;) {
    const auto [stem, subscript] = split_channel(columns_[id].name);
    const std::uint32_t spelling = spellings.number_of(stem);
    if (spelling == stem_of_spelling.size()) stem_of_spelling.push_back(stems_.number_of(folded_name(stem)));
    first_.resize(stems_.names().size());
    std::vector<column_id>& firsts = first_[stem_of_spelling[spelling]];
    const std::size_t place = place_of_channel(subscript);
    if (place >= firsts.size()) firsts.resize(place + 1, no_column);
    next_[id] = firsts[place] == no_column ? id : firsts[place];
    firsts[place] = id;
  }
}

WAVEMETER_INLINE std::optional<column_id> column_index::find(std::string_view name, pass_id preferred) const {
  const auto [stem, subscript] = split_channel(name);
  return find(stem, subscript, preferred);
}

WAVEMETER_INLINE std::optional<column_id> column_index::find(std::string_view stem, int subscript,
                                                             pass_id preferred) const {
  if (subscript >= static_cast<int>(max_channels))
    return find(subscripted(stem, subscript), no_subscript, preferred);
  // Most names are folded already.
  std::optional<std::uint32_t> found = stems_.find(stem);
  if (!found) found = stems_.find(folded_name(stem));
  const std::size_t place = place_of_channel(subscript);
  if (!found || place >= first_[*found].size() || first_[*found][place] == no_column) return std::nullopt;
  const auto is_spelt_so = [&](column_id id) { return split_channel(columns_[id].name).first == stem; };
  column_id best = first_[*found][place];
  for (column_id id = best; next_[id] != id;) {
    id = next_[id];
    const pass_id pass = columns_[id].pass;
    const bool better_pass = pass == preferred && columns_[best].pass != preferred;
    // One pass may hold both `x` and `X`.
    if (better_pass || (pass == columns_[best].pass && is_spelt_so(id) && !is_spelt_so(best))) best = id;
  }
  return best;
}

WAVEMETER_INLINE std::vector<column_id> column_index::instances(std::string_view name, pass_id preferred,
                                                                std::optional<double> channels) const {
  std::vector<column_id> run;
  bool has_gap = false;
  for (unsigned i = 0; i < max_channels && i < channels.value_or(max_channels); ++i) {
    const auto column = find(name, static_cast<int>(i), preferred);
    if (column && has_gap) return {};
    if (!column && (channels || i == 0)) return {};
    if (column) run.push_back(*column);
    has_gap = !column;
  }
  return run;
}

WAVEMETER_INLINE std::vector<column_id> column_index::resolve(std::string_view name, int subscript,
                                                              pass_id preferred,
                                                              std::optional<double> channels) const {
  const auto single = [&](std::string_view spelling) {
    const auto column = find(spelling, preferred);
    return column ? std::vector{*column} : std::vector<column_id>{};
  };
  if (subscript >= 0) {
    const auto column = find(name, subscript, preferred);
    return column ? std::vector{*column} : std::vector<column_id>{};
  }

  const std::string_view plain = without_sum_suffix(name);
  // The channel count describes the L2 alone.
  if (!plain.starts_with(channel_counter_prefix)) channels.reset();
  std::vector<column_id> found;
  if (subscript == all_channels) found = instances(plain, preferred, channels);
  if (found.empty()) found = single(name);
  if (found.empty()) found = single(plain == name ? concat(name, sum_suffix) : std::string{plain});
  if (found.empty()) found = instances(plain, preferred, channels);
  return found;
}

WAVEMETER_INLINE bool column_index::mentions(std::string_view name) const {
  const std::string_view plain = without_sum_suffix(name);
  if (find(plain) || find(concat(plain, sum_suffix))) return true;
  for (unsigned i = 0; i < max_channels; ++i) {
    if (find(plain, static_cast<int>(i), any_pass)) return true;
  }
  return false;
}

}  // namespace wavemeter::detail
