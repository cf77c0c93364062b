#pragma once

#include <wavemeter/data/column_index.hpp>
#include <wavemeter/expr/postfix.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE std::string header_key(std::string_view name) {
  std::string key{name};
  for (char& c : key) c = c == ' ' || c == '-' ? '_' : to_upper(c);
  return key;
}

/// Reuses the memory of `folded`.
inline void fold_name(std::string_view name, std::string& folded) {
  folded = name;
  for (char& c : folded) c = to_upper(c);
  const listed_spelling spelt{folded};
  if (!spelt.prefix.empty()) folded.replace(0, folded.size() - spelt.rest.size(), spelt.prefix);
}

WAVEMETER_INLINE std::string folded_name(std::string_view name) {
  std::string folded;
  fold_name(name, folded);
  return folded;
}

WAVEMETER_INLINE std::string counter_stem(std::string_view name) {
  std::string stem = folded_name(name.substr(0, name.find('[')));
  if (stem.ends_with(to_upper(sum_suffix))) stem.resize(stem.size() - sum_suffix.size());
  return stem;
}

WAVEMETER_INLINE column_index::column_index(std::vector<column_info> columns)
    : columns_{std::move(columns)}, next_(columns_.size()) {
  folded_names_.reserve(columns_.size());
  std::string folded;
  for (auto id = static_cast<column_id>(columns_.size()); id-- > 0;) {
    fold_name(columns_[id].name, folded);
    const std::uint32_t name = folded_names_.number_of(folded);
    if (name == first_.size()) first_.push_back(id);
    next_[id] = std::exchange(first_[name], id);
  }
}

WAVEMETER_INLINE std::optional<column_id> column_index::find(std::string_view name, pass_id preferred) const {
  // Most names are folded already.
  std::optional<std::uint32_t> found = folded_names_.find(name);
  if (!found) found = folded_names_.find(folded_name(name));
  if (!found) return std::nullopt;
  column_id best = first_[*found];
  if (next_[best] == best) return best;
  for (column_id id = best;; id = next_[id]) {
    const column_info& column = columns_[id];
    const bool better_pass = column.pass == preferred && columns_[best].pass != preferred;
    // One pass may hold both `x` and `X`.
    const bool better_spelling =
        column.pass == columns_[best].pass && column.name == name && columns_[best].name != name;
    if (better_pass || better_spelling) best = id;
    if (next_[id] == id) return best;
  }
}

WAVEMETER_INLINE std::vector<column_id> column_index::instances(std::string_view name, pass_id preferred,
                                                                std::optional<double> channels) const {
  std::vector<column_id> run;
  bool has_gap = false;
  for (unsigned i = 0; i < max_channels && i < channels.value_or(max_channels); ++i) {
    const auto column = find(subscripted(name, static_cast<int>(i)), preferred);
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
  if (subscript >= 0) return single(subscripted(name, subscript));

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
    if (find(subscripted(plain, static_cast<int>(i)))) return true;
  }
  return false;
}

}  // namespace wavemeter::detail
