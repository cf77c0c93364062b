#pragma once

#include <wavemeter/data/merge_queue.hpp>
#include <wavemeter/read/csv/csv_scan.hpp>
#include <wavemeter/read/io/limits.hpp>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// Workers parse chunks from a guess at their first row. Whoever finishes the earliest chunk checks the
/// guess against the end of the one before, and parses it again if need be.
class chunked_scan {
 public:
  using parser_maker = std::function<std::unique_ptr<chunk_parser>(unsigned worker)>;

  /// Chunk i has the rows that start from `boundaries[i]` up to the next boundary.
  chunked_scan(const csv_file& file, const parser_maker& make_parser, std::vector<std::uint64_t> boundaries)
      : file_{&file},
        make_parser_{&make_parser},
        boundaries_{std::move(boundaries)},
        next_row_{file.first_row_offset} {}

  void run(const field_filter& wanted, const execution& how) {
    std::vector<std::optional<text_cursor>> cursors(worker_count(how.threads));
    merge_queue<parsed_chunk> queue;
    parallel_for(boundaries_.size() - 1, how.threads, [&](std::size_t index, unsigned worker) {
      text_cursor& cursor =
          cursors[worker] ? *cursors[worker] : cursors[worker].emplace(file_->text, 0, wanted);
      parsed_chunk chunk = guess(index, cursor, worker);
      queue.add(index, chunk, [&](parsed_chunk& next) {
        hand_over(std::move(next), cursor, worker);
        if (how.progress)
          how.progress(static_cast<double>(boundaries_[next_chunk_]) /
                       static_cast<double>(boundaries_.back()));
      });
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

  parsed_chunk parse(std::size_t index, text_cursor& cursor, unsigned worker) const {
    parsed_chunk chunk{.begin = cursor.offset(), .parser = (*make_parser_)(worker)};
    for (csv_row row; cursor.next_row(*file_, boundaries_[index + 1], row);) {
      chunk.parser->take(row);
      chunk.parser->take_alike(cursor);
    }
    chunk.parser->finish();
    chunk.end = cursor.offset();
    return chunk;
  }

  /// Takes the first newline to end a row, which is wrong only inside quotes.
  parsed_chunk guess(std::size_t index, text_cursor& cursor, unsigned worker) const {
    try {
      cursor.move_to(boundaries_[index] - 1);
      cursor.next_line();
      return parse(index, cursor, worker);
    } catch (const row_fault&) {
      return {.parser = nullptr};
    }
  }

  /// If this throws, no later chunk is handed over.
  void hand_over(parsed_chunk chunk, text_cursor& cursor, unsigned worker) {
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
  std::vector<std::uint64_t> boundaries_;
  std::size_t next_chunk_ = 0;
  std::uint64_t next_row_;
};

/// Unless their size is given, the chunks get smaller towards the end, so that the workers finish together.
inline std::vector<std::uint64_t> chunk_boundaries(const csv_file& file, unsigned workers,
                                                   std::uint64_t chunk_bytes) {
  const std::uint64_t end = file.text.size();
  std::vector<std::uint64_t> boundaries{file.first_row_offset};
  while (boundaries.back() < end) {
    const std::uint64_t share = (end - boundaries.back()) / (std::uint64_t{2} * workers);
    const std::uint64_t size =
        chunk_bytes != 0 ? chunk_bytes : std::clamp<std::uint64_t>(share, mebibyte / 8, 2 * mebibyte);
    boundaries.push_back(std::min(boundaries.back() + size, end));
  }
  return boundaries;
}

WAVEMETER_INLINE void scan_in_chunks(
    const csv_file& file, const field_filter& wanted, const execution& run,
    const std::function<std::unique_ptr<chunk_parser>(unsigned worker)>& make_parser,
    std::uint64_t chunk_bytes) {
  try {
    chunked_scan{file, make_parser, chunk_boundaries(file, worker_count(run.threads), chunk_bytes)}.run(
        wanted, run);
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
