#pragma once

#include <wavemeter/read/csv/csv_scan.hpp>
#include <wavemeter/read/io/limits.hpp>

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// Workers parse chunks from a guess at their first row. Whoever finishes the earliest chunk checks the
/// guess against the end of the one before, and parses it again if need be.
class chunked_scan {
 public:
  using parser_maker = std::function<std::unique_ptr<chunk_parser>(unsigned worker)>;

  chunked_scan(const csv_file& file, const parser_maker& make_parser, std::uint64_t chunk_bytes)
      : file_{&file},
        make_parser_{&make_parser},
        chunk_bytes_{chunk_bytes},
        waiting_((file.text.size() - file.first_row_offset + chunk_bytes - 1) / chunk_bytes),
        next_row_{file.first_row_offset} {}

  void run(const field_filter& wanted, const execution& how) {
    std::vector<std::optional<text_cursor>> cursors(worker_count(how.threads));
    parallel_for(waiting_.size(), how.threads, [&](std::size_t index, unsigned worker) {
      text_cursor& cursor =
          cursors[worker] ? *cursors[worker] : cursors[worker].emplace(file_->text, 0, wanted);
      parsed_chunk chunk = guess(index, cursor, worker);
      const std::lock_guard guard{lock_};
      waiting_[index] = std::move(chunk);
      while (next_chunk_ < waiting_.size() && waiting_[next_chunk_]) hand_over_next(cursor, worker);
      if (how.progress) how.progress(static_cast<double>(next_chunk_) / static_cast<double>(waiting_.size()));
    });
  }

 private:
  /// The rows that start from `begin` on and in the chunk; the next one starts at `end`.
  struct parsed_chunk {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    /// Null after a fault.
    std::unique_ptr<chunk_parser> parser;
  };

  [[nodiscard]] std::uint64_t boundary(std::size_t index) const {
    return file_->first_row_offset + index * chunk_bytes_;
  }

  parsed_chunk parse(std::size_t index, text_cursor& cursor, unsigned worker) const {
    parsed_chunk chunk{.begin = cursor.offset(), .parser = (*make_parser_)(worker)};
    for (csv_row row; cursor.next_row(*file_, boundary(index + 1), row);) chunk.parser->take(row);
    chunk.parser->finish();
    chunk.end = cursor.offset();
    return chunk;
  }

  /// Takes the first newline to end a row, which is wrong only inside quotes.
  parsed_chunk guess(std::size_t index, text_cursor& cursor, unsigned worker) const {
    try {
      cursor.move_to(boundary(index) - 1);
      cursor.next_line();
      return parse(index, cursor, worker);
    } catch (const row_fault&) {
      return {.parser = nullptr};
    }
  }

  /// If this throws, the chunk is gone, and so no later one is handed over.
  void hand_over_next(text_cursor& cursor, unsigned worker) {
    parsed_chunk chunk = *std::exchange(waiting_[next_chunk_], std::nullopt);
    if (!chunk.parser || chunk.begin != next_row_) {
      cursor.move_to(next_row_);
      chunk = parse(next_chunk_, cursor, worker);
    }
    chunk.parser->hand_over();
    next_row_ = chunk.end;
    ++next_chunk_;
  }

  const csv_file* file_;
  const parser_maker* make_parser_;
  std::uint64_t chunk_bytes_;
  std::mutex lock_;
  std::vector<std::optional<parsed_chunk>> waiting_;
  std::size_t next_chunk_ = 0;
  std::uint64_t next_row_;
};

WAVEMETER_INLINE void scan_in_chunks(
    const csv_file& file, const field_filter& wanted, const execution& run,
    const std::function<std::unique_ptr<chunk_parser>(unsigned worker)>& make_parser,
    std::uint64_t chunk_bytes) {
  constexpr std::uint64_t chunks_per_worker = 16;
  if (chunk_bytes == 0) {
    chunk_bytes = std::clamp<std::uint64_t>(
        file.text.size() / (chunks_per_worker * worker_count(run.threads)), mebibyte / 4, 2 * mebibyte);
  }
  try {
    chunked_scan{file, make_parser, chunk_bytes}.run(wanted, run);
  } catch (const row_fault& fault) {
    throw fault.located_in(file.text);
  }
  file.text.require_unchanged();
}

WAVEMETER_INLINE void scan_rows(const csv_file& file, const std::function<void(const csv_row&)>& take) {
  try {
    text_cursor cursor{file.text, file.first_row_offset};
    for (csv_row row; cursor.next_row(file, file.text.size(), row);) take(row);
  } catch (const row_fault& fault) {
    throw fault.located_in(file.text);
  }
  file.text.require_unchanged();
}

}  // namespace wavemeter::detail
