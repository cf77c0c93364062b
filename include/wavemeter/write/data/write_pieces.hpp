#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/data/merge_queue.hpp>
#include <wavemeter/write/data/part_buffer.hpp>

#include <algorithm>
#include <functional>
#include <vector>

namespace wavemeter::detail {

/// Adds the text of the items from `first` up to `end`.
using piece_maker = std::function<void(std::size_t first, std::size_t end, unsigned worker, part_buffer&)>;

/// Has workers make the text of `count` items side by side, in pieces of `piece_size`, and hands those to
/// `write` in order, from one worker at a time.
inline void write_pieces(std::size_t count, std::size_t piece_size, unsigned threads, const text_sink& write,
                         const piece_maker& make) {
  const std::size_t pieces = (count + piece_size - 1) / piece_size;
  std::vector<part_buffer> buffers(pieces > 1 ? worker_count(threads) : 1);
  merge_queue<part_buffer> queue;
  parallel_for(pieces, static_cast<unsigned>(buffers.size()), [&](std::size_t index, unsigned worker) {
    // On the stack, since neighbours in the vector share a cache line.
    part_buffer piece = std::move(buffers[worker]);
    piece.clear();
    make(index * piece_size, std::min(count, (index + 1) * piece_size), worker, piece);
    queue.add(index, piece, [&](const part_buffer& next) { write(next.between(0, next.size())); });
    buffers[worker] = std::move(piece);
  });
}

}  // namespace wavemeter::detail
