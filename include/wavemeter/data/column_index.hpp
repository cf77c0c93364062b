#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/data/column_source.hpp>
#include <wavemeter/data/name_pool.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

using pass_id = std::uint32_t;
inline constexpr pass_id any_pass = ~pass_id{0};

/// A column as a reader names it: `SQ_WAVES`, `TCC_HIT[3]`, `SQ_LEVEL_WAVES_ACCUM`, `Grid_Size`, `Duration`.
struct column_info {
  std::string name{};
  /// Columns that were collected in the same run of the program share a pass.
  pass_id pass = 0;
  /// It holds text, so it is not a counter, and reading it is an error.
  bool is_label = false;
};

/// Finds the columns that a name in a formula stands for. A name may repeat, once per pass: the first wins,
/// unless a pass is preferred. Letter case, and the aliases of configs/names.txt, make no difference.
class column_index {
 public:
  column_index() = default;
  explicit column_index(std::vector<column_info> columns);

  [[nodiscard]] std::span<const column_info> columns() const { return columns_; }
  [[nodiscard]] std::optional<column_id> find(std::string_view name, pass_id preferred = any_pass) const;

  /// The columns whose sum is `name[subscript]`; none when it was not collected. `channels` is the number
  /// of instances that a complete counter has, if known.
  [[nodiscard]] std::vector<column_id> resolve(std::string_view name, int subscript, pass_id preferred,
                                               std::optional<double> channels) const;

  /// Whether some column is this counter, its sum or one of its instances.
  [[nodiscard]] bool mentions(std::string_view name) const;

 private:
  [[nodiscard]] std::vector<column_id> instances(std::string_view name, pass_id preferred,
                                                 std::optional<double> channels) const;

  /// `subscript` is negative for a name without one.
  [[nodiscard]] std::optional<column_id> find(std::string_view stem, int subscript, pass_id preferred) const;

  static constexpr column_id no_column = ~column_id{0};

  std::vector<column_info> columns_;
  /// The folded names, without the subscripts of channels. Most columns differ only in those.
  name_pool stems_;
  /// By stem, the first column without a subscript, and then that of each channel.
  std::vector<std::vector<column_id>> first_;
  /// The next column with the same name, or the column itself.
  std::vector<column_id> next_;
};

constexpr char key_letter(char c) { return c == ' ' || c == '-' ? '_' : to_upper(c); }

/// The spelling under which a header's names are compared: upper case, with '_' for ' ' and '-'.
std::string header_key(std::string_view name);

/// The spelling under which two names of one column are equal.
std::string folded_name(std::string_view name);

/// What a counter, its sum and its instances have in common, folded.
std::string counter_stem(std::string_view name);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/data/column_index.ipp>
#endif
