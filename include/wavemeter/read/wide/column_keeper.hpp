#pragma once

#include <wavemeter/read/formats/pass.hpp>
#include <wavemeter/read/io/limits.hpp>
#include <wavemeter/read/load_options.hpp>

#include <atomic>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

namespace wavemeter::detail {

/// Decides which columns of one load's wide files are parsed at once, from `load_options::needs`.
class column_keeper {
 public:
  /// `options` must outlive it.
  explicit column_keeper(const load_options& options, std::size_t most_bytes = max_packed_bytes)
      : options_{&options}, room_{static_cast<std::int64_t>(most_bytes)} {}

  /// The first that describes a machine gives the arch. Not while other threads read files.
  void meet(const file_content& content);

  /// Nothing if the job is unknown. Threads may call it and the next.
  [[nodiscard]] std::optional<std::vector<column_id>> needed(std::span<const column_info> columns,
                                                             std::string_view file_stem);
  /// Takes bytes from the limit, or gives them back if negative. Taking more than is left takes none.
  bool claim(std::int64_t bytes);

 private:
  void ask();

  const load_options* options_;
  std::shared_ptr<const system_info> system_;
  std::once_flag asked_;
  std::optional<std::size_t> all_up_to_;
  std::unordered_set<std::string> stems_;
  std::unordered_set<std::string> with_instances_;
  std::atomic<std::int64_t> room_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/wide/column_keeper.ipp>
#endif
