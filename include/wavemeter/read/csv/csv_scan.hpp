#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/data/column_source.hpp>
#include <wavemeter/read/csv/csv_file.hpp>

#include <functional>
#include <memory>

namespace wavemeter::detail {

/// Parses a stretch of a file's rows on some thread, and keeps what it finds to itself until `hand_over`.
class chunk_parser : public interface {
 public:
  virtual void take(const csv_row& row) = 0;
  /// Called after each `take`. It may take the next rows too, if it can read them without having them split.
  virtual void take_alike(text_cursor& /*rows*/) {}
  /// Called after the last row, on the same thread.
  virtual void finish() {}
  /// Called for one chunk at a time, in the order of the file.
  virtual void hand_over() = 0;
};

/// Shows every row of `file` to a parser, in parallel chunks. The first fault in the file is thrown.
/// By default the size of a chunk follows from the number of workers.
void scan_in_chunks(const csv_file& file, const field_filter& wanted, const execution& run,
                    const std::function<std::unique_ptr<chunk_parser>(unsigned worker)>& make_parser,
                    std::uint64_t chunk_bytes = 0);

/// Shows every row of a small file to `take`, in order.
void scan_rows(const csv_file& file, const std::function<void(const csv_row&)>& take);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/csv/csv_scan.ipp>
#endif
