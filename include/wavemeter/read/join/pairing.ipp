#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/read/discover/machine.hpp>
#include <wavemeter/read/join/pairing.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE gpu_set gpus_of(const pass_data& pass) {
  const std::vector<std::uint32_t> gpus = gpus_used_by(pass);
  return {gpus.begin(), gpus.end()};
}

WAVEMETER_INLINE bool share_a_gpu(const gpu_set& a, const gpu_set& b) {
  return a.empty() || b.empty() || std::ranges::any_of(a, [&](std::uint32_t gpu) { return b.contains(gpu); });
}

WAVEMETER_INLINE std::map<std::uint32_t, std::uint32_t> moved_gpus(const gpu_set& main, const gpu_set& pass) {
  std::map<std::uint32_t, std::uint32_t> in_main;
  if (main == pass || (main.size() != pass.size() && share_a_gpu(main, pass))) return in_main;
  for (auto a = main.begin(), b = pass.begin(); a != main.end() && b != pass.end(); ++a, ++b)
    in_main[*b] = *a;
  return in_main;
}

WAVEMETER_INLINE process_marks marks_of(const pass_data& pass, const std::string& host,
                                        const std::string& file_prefix) {
  const process_name name = pass.processes.size() == 1 ? pass.processes.front() : process_name{};
  const bool prefix_is_pid = name.pid.empty() ? std::ranges::all_of(file_prefix, is_digit)
                                              : file_prefix.find(name.pid) != std::string::npos;
  process_marks marks{.guid = name.guid,
                      .label = concat(host, '/', prefix_is_pid ? "" : file_prefix),
                      .host = host,
                      .pid = name.pid.empty() ? file_prefix : name.pid,
                      .gpus = gpus_of(pass),
                      .is_empty = pass.launches.empty()};
  std::vector<std::size_t> name_hashes;
  for (const std::string& kernel : *pass.kernel_names) name_hashes.push_back(string_hash{}(kernel));
  std::vector<bool> is_seen(name_hashes.size());
  for (const launch& each : pass.launches) {
    const std::size_t kernel = name_hashes[each.kernel];
    // Not linear in the grid, or two small launches would equal a large one.
    const std::size_t kind =
        kernel ^ static_cast<std::size_t>(std::bit_cast<std::uint64_t>(each.grid > 0 ? each.grid : 0) >> 20U);
    marks.work += kind * kind * (kind | 1U);
    if (!is_seen[each.kernel]) marks.kernels += kernel;
    is_seen[each.kernel] = true;
  }
  return marks;
}

/// Tries the marks from the surest to the weakest, each on the processes that are still single.
class process_pairer {
 public:
  process_pairer(std::span<const process_marks> ranks, std::vector<process_marks> pass)
      : ranks_{ranks}, pass_{std::move(pass)}, taken_(ranks.size()) {
    pairing_.rank_of.resize(pass_.size());
  }

  process_pairing pair() && {
    follow_moved_gpus();
    pair_by([](const process_marks& each) { return each.guid; });
    pair_by([](const process_marks& each) { return each.label; });
    pair_by([](const process_marks& each) { return concat(gpu_key(each), each.host); });
    pair_by([](const process_marks& each) { return concat(gpu_key(each), each.work); });
    if (pids_of(ranks_) == pids_of(pass_))
      pair_by([](const process_marks& each) { return concat(gpu_key(each), each.pid); });
    pair_by([](const process_marks& each) { return concat(gpu_key(each), each.kernels); });
    pair_in_order([](const gpu_set& a, const gpu_set& b) { return a == b; });
    pair_in_order(share_a_gpu);
    return std::move(pairing_);
  }

 private:
  static std::string gpu_key(const process_marks& marks) {
    std::string key;
    for (const std::uint32_t gpu : marks.gpus) key += concat(gpu, ',');
    return key + ' ';
  }

  static std::set<std::string> pids_of(std::span<const process_marks> processes) {
    std::set<std::string> pids;
    for (const process_marks& each : processes) pids.insert(each.pid);
    return pids;
  }

  static gpu_set all_gpus(std::span<const process_marks> processes) {
    gpu_set gpus;
    for (const process_marks& each : processes) gpus.insert(each.gpus.begin(), each.gpus.end());
    return gpus;
  }

  void follow_moved_gpus() {
    const auto in_main = moved_gpus(all_gpus(ranks_), all_gpus(pass_));
    pairing_.has_moved = !in_main.empty();
    for (process_marks& each : pass_) {
      for (const std::uint32_t gpu : std::exchange(each.gpus, {}))
        each.gpus.insert(in_main.contains(gpu) ? in_main.at(gpu) : gpu);
    }
  }

  [[nodiscard]] bool is_single(std::size_t process) const {
    return !pairing_.rank_of[process] && !pass_[process].is_empty;
  }

  void link(std::size_t process, std::size_t rank) {
    pairing_.rank_of[process] = rank;
    taken_[rank] = true;
  }

  /// Pairs those whose key nobody else has, on either side.
  void pair_by(std::string (*key)(const process_marks&)) {
    std::map<std::string, std::pair<std::vector<std::size_t>, std::vector<std::size_t>>> alike;
    for (std::size_t i = 0; i < pass_.size(); ++i) {
      if (is_single(i)) alike[key(pass_[i])].first.push_back(i);
    }
    for (std::size_t i = 0; i < ranks_.size(); ++i) {
      if (!taken_[i]) alike[key(ranks_[i])].second.push_back(i);
    }
    for (const auto& [text, sides] : alike) {
      if (!text.empty() && sides.first.size() == 1 && sides.second.size() == 1)
        link(sides.first.front(), sides.second.front());
    }
  }

  void pair_in_order(bool (*fits)(const gpu_set&, const gpu_set&)) {
    for (std::size_t process = 0; process < pass_.size(); ++process) {
      if (!is_single(process)) continue;
      std::vector<std::size_t> free;
      for (std::size_t rank = 0; rank < ranks_.size() && free.size() < 2; ++rank) {
        if (!taken_[rank] && fits(ranks_[rank].gpus, pass_[process].gpus)) free.push_back(rank);
      }
      if (free.empty()) continue;
      link(process, free.front());
      pairing_.is_guess = pairing_.is_guess || free.size() > 1;
      for (std::size_t rival = process + 1; rival < pass_.size() && !pairing_.is_guess; ++rival)
        pairing_.is_guess = is_single(rival) && fits(ranks_[free.front()].gpus, pass_[rival].gpus);
    }
  }

  std::span<const process_marks> ranks_;
  std::vector<process_marks> pass_;
  std::vector<bool> taken_;
  process_pairing pairing_;
};

WAVEMETER_INLINE process_pairing pair_processes(std::span<const process_marks> ranks,
                                                std::vector<process_marks> pass) {
  return process_pairer{ranks, std::move(pass)}.pair();
}

}  // namespace wavemeter::detail
