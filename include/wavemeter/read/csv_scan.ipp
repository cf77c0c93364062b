#pragma once

#include <wavemeter/read/csv_scan.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace wavemeter::detail {

/// The rows that start from `begin` on and before some limit; the next one starts at `end`.
struct parsed_chunk {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  /// Null after a fault.
  std::unique_ptr<chunk_parser> parser{};
};

inline parsed_chunk parse_chunk(const csv_file& file, text_cursor& cursor, std::uint64_t limit,
                                std::unique_ptr<chunk_parser> parser) {
  const std::uint64_t begin = cursor.offset();
  for (record row; cursor.next_row(file, limit, row);) parser->take(row);
  return {begin, cursor.offset(), std::move(parser)};
}

/// Guesses that the first newline from `begin` on ends a row, which is wrong only inside quotes.
inline parsed_chunk parse_guessed_chunk(const csv_file& file, std::uint64_t begin, std::uint64_t limit,
                                        std::unique_ptr<chunk_parser> parser) {
  try {
    text_cursor cursor{file.text, begin - 1};
    cursor.next_line();
    return parse_chunk(file, cursor, limit, std::move(parser));
  } catch (const row_fault&) {
    return {};
  }
}

WAVEMETER_INLINE void scan_in_chunks(const csv_file& file, const execution& run,
                                     const std::function<std::unique_ptr<chunk_parser>()>& make_parser,
                                     std::uint64_t chunk_bytes) {
  // A round of chunks at a time bounds the memory that waits to be handed over.
  const std::size_t round = std::size_t{16} * worker_count(run.threads);
  const std::uint64_t size = file.text.size();
  try {
    for (std::uint64_t next = file.first_row_offset; next < size;) {
      const auto boundary = [&, first = next](std::size_t index) { return first + index * chunk_bytes; };
      std::vector<parsed_chunk> chunks(std::min<std::uint64_t>(round, (size - next - 1) / chunk_bytes + 1));
      parallel_for(chunks.size(), run.threads, [&](std::size_t i, unsigned) {
        chunks[i] = parse_guessed_chunk(file, boundary(i), boundary(i + 1), make_parser());
      });
      for (std::size_t i = 0; i < chunks.size(); ++i) {
        if (!chunks[i].parser || chunks[i].begin != next) {
          text_cursor cursor{file.text, next};
          chunks[i] = parse_chunk(file, cursor, boundary(i + 1), make_parser());
        }
        chunks[i].parser->hand_over();
        next = chunks[i].end;
      }
      if (run.progress) run.progress(static_cast<double>(next) / static_cast<double>(size));
    }
  } catch (const row_fault& fault) {
    throw fault.located_in(file.text);
  }
}

WAVEMETER_INLINE void scan_rows(const csv_file& file, const std::function<void(const record&)>& take) {
  try {
    text_cursor cursor{file.text, file.first_row_offset};
    for (record row; cursor.next_row(file, file.text.size(), row);) take(row);
  } catch (const row_fault& fault) {
    throw fault.located_in(file.text);
  }
}

}  // namespace wavemeter::detail
