#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/data/merge_queue.hpp>
#include <wavemeter/write/data/part_buffer.hpp>

#include <functional>
#include <vector>

namespace wavemeter::detail {

/// Has workers make so many pieces of text side by side, and hands them to `write` in order, from one worker
/// at a time.
inline void write_pieces(std::size_t count, unsigned threads, const text_sink& write,
                         const std::function<void(std::size_t index, unsigned worker, part_buffer&)>& make) {
  std::vector<part_buffer> buffers(count > 1 ? worker_count(threads) : 1);
  merge_queue<part_buffer> queue;
  parallel_for(count, static_cast<unsigned>(buffers.size()), [&](std::size_t index, unsigned worker) {
    // On the stack, since neighbours in the vector share a cache line.
    part_buffer piece = std::move(buffers[worker]);
    piece.clear();
    make(index, worker, piece);
    queue.add(index, piece, [&](const part_buffer& next) { write(next.between(0, next.size())); });
    buffers[worker] = std::move(piece);
  });
}

}  // namespace wavemeter::detail
