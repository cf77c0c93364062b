#pragma once

#include <wavemeter/catalog/report.hpp>
#include <wavemeter/catalog/reports/cell_store.hpp>
#include <wavemeter/read/io/input_text.hpp>

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace wavemeter::detail {

/// Keeps the values of a report that has too many for memory in a temporary file, in batches of groups. They
/// come group by group, and most formats want them table by table. Those that it gives back must not outlive
/// it.
class spooled_cells final : public cell_store {
 public:
  /// It takes on a report of more than `most_held` values, and makes batches of an eighth of that.
  explicit spooled_cells(std::size_t most_held = 4'000'000) : most_held_{most_held} {}

  bool take_on(std::size_t groups, std::map<std::string, table_cells> tables) override;
  void put(std::size_t group, std::span<const result> cells) override;
  /// Comes after the last group. False if it has not taken the report on.
  bool finish();

  [[nodiscard]] std::size_t batches() const { return offsets_.size(); }
  [[nodiscard]] std::size_t first_group(std::size_t batch) const {
    return std::min(groups_, batch * batch_groups_);
  }
  [[nodiscard]] std::size_t groups_in(std::size_t batch) const {
    return first_group(batch + 1) - first_group(batch);
  }
  /// Gives a table of the report the values of one batch.
  void fill(report_table& table, std::size_t batch) const;
  /// One row of a table as a table, with the values of all groups.
  [[nodiscard]] report_table row_alone(const report_table& table, std::size_t row) const;

 private:
  struct numbered_remark {
    std::uint32_t number;
    const remark* said;
  };
  /// Its values are by row, then group, then column.
  struct open_batch {
    std::string bytes{};
    std::size_t groups_put = 0;
  };

  std::uint32_t number_of(const remark* said, std::size_t cell);
  /// Reads some rows of a table, each group's columns to where `place_of` says.
  void read(const table_cells& table, std::size_t batch, std::size_t first_row, std::size_t rows,
            const std::function<result*(std::size_t row, std::size_t group)>& place_of) const;

  std::size_t most_held_;
  std::size_t groups_ = 0;
  std::size_t batch_groups_ = 1;
  std::map<std::string, table_cells> tables_;
  /// By cell: the remark that it had last, which it mostly has again.
  std::vector<std::atomic<const numbered_remark*>> latest_;

  std::mutex lock_;
  std::map<std::tuple<missing_cause, std::string, lack, std::size_t, std::string>, numbered_remark> numbers_;
  /// The first is null.
  std::vector<shared_remark> remarks_;
  std::map<std::size_t, open_batch> open_;
  std::vector<std::uint64_t> offsets_;
  std::optional<text_spool> spool_;
  std::optional<input_text> written_;
};

/// Shows `visit` a table with the values of one batch after another, the first group of each and how many it
/// has. If `spooled` is null, the report has them all, as one batch. It stops when `visit` returns false.
void for_each_batch(
    const report& found, const spooled_cells* spooled, const report_table& table,
    const std::function<bool(const report_table&, std::size_t first, std::size_t groups)>& visit);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/data/spooled_cells.ipp>
#endif
