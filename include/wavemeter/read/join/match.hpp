#pragma once

// Which row of one pass is which launch of another.

#include <wavemeter/read/formats/pass.hpp>
#include <wavemeter/read/join/joined_source.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// For each of some launches, a row of a pass or `absent_row`. The rows of passes in step take no memory.
class row_map {
 public:
  /// Each launch has the row of its own number.
  explicit row_map(std::size_t size = 0) : size_{size} {}
  explicit row_map(std::vector<row_index> rows);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] row_index operator[](std::size_t i) const {
    return rows_.empty() ? static_cast<row_index>(i) : rows_[i];
  }
  /// Empty if each launch has the row of its own number.
  [[nodiscard]] const std::vector<row_index>& listed() const { return rows_; }
  [[nodiscard]] std::size_t absent() const { return absent_; }

 private:
  std::size_t size_;
  std::vector<row_index> rows_;
  std::size_t absent_ = 0;
};

row_map rows_by_id(const pass_data& pass);

/// The launches in those rows, none of which is absent.
launch_table launches_in(const pass_data& pass, const row_map& rows);

/// `launches`, each with the times of its row of `pass` if it has one.
launch_table with_times_of(const launch_table& launches, const pass_data& pass, const row_map& rows);

/// What tells apart the launches of one kernel, with one grid size, on one GPU.
enum class launch_identity {
  order,  ///< For different runs: how many such launches came before.
  id,     ///< For one run: Dispatch_Id, else Correlation_Id. The order, if the files share neither.
};

/// For each of `launches`, which are those of `main` in the order of their ids, the row of `pass` that is the
/// same launch, or `absent_row`.
row_map matching_rows(const launch_table& launches, const pass_data& main, const pass_data& pass,
                      launch_identity identity, unsigned threads = 1);

/// The warning for a pass in which `rows` are a profile's dispatches; empty if it has them all. `what` is
/// "counters are", say.
std::string lack_in(const row_map& rows, std::string_view what);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/join/match.ipp>
#endif
