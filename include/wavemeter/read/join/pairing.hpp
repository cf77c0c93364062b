#pragma once

// Which GPU, and which process, of one pass is which of another.

#include <wavemeter/read/formats/pass.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

using gpu_set = std::set<std::uint32_t>;
gpu_set gpus_of(const pass_data& pass);
bool share_a_gpu(const gpu_set& a, const gpu_set& b);

/// For a pass that ran on other GPUs than `main`, what `main` calls each, paired in rising order. Empty when
/// a GPU is simply itself: when one side only lacks some of the other's.
std::map<std::uint32_t, std::uint32_t> moved_gpus(const gpu_set& main, const gpu_set& pass);

/// What may identify a process in another run of the program.
struct process_marks {
  std::string guid{};
  /// A name that the user gave to its file or folder.
  std::string label{};
  std::string host{};
  /// Containers give the same ones in each run.
  std::string pid{};
  gpu_set gpus{};
  /// Hashes of its kernels' names, and of all its launches in any order.
  std::size_t kernels = 0;
  std::size_t work = 0;
  bool is_empty = false;
};

/// `file_prefix` is what the names of the process's files share.
process_marks marks_of(const pass_data& pass, const std::string& host, const std::string& file_prefix);

struct process_pairing {
  /// For each process of the pass, its place among the ranks, if it has one.
  std::vector<std::optional<std::size_t>> rank_of{};
  /// Nothing but their order paired some.
  bool is_guess = false;
  bool has_moved = false;
};

process_pairing pair_processes(std::span<const process_marks> ranks, std::vector<process_marks> pass);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/join/pairing.ipp>
#endif
