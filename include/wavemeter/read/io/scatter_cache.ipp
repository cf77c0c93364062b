#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/read/io/scatter_cache.hpp>

#include <map>
#include <mutex>
#include <numeric>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// What the readers of the same columns share.
class cached_columns {
 public:
  cached_columns(const column_source& file, std::span<const column_id> columns, std::size_t rows)
      : file_{&file}, columns_(columns.begin(), columns.end()), rows_{rows} {}

  /// Counts scattered rows, and returns a reader from memory once that pays.
  std::unique_ptr<block_reader> after_scattered(std::size_t count) {
    constexpr std::size_t rows_per_system_call = 32;
    const std::lock_guard guard{lock_};
    scattered_ += count;
    if (scattered_ * rows_per_system_call >= rows_ && !std::exchange(tried_, true)) keep();
    if (!kept_) return nullptr;
    std::vector<column_id> all(columns_.size());
    std::iota(all.begin(), all.end(), column_id{0});
    return kept_->open(all);
  }

 private:
  void keep() {
    try {
      auto kept = std::make_unique<memory_source>();
      for (std::vector<double>& values : whole_columns(*file_, columns_, rows_)) kept->own(std::move(values));
      kept_ = std::move(kept);
    } catch (const error&) {
      return;  // A faulty cell concerns only those who ask for its row.
    }
  }

  const column_source* file_;
  std::vector<column_id> columns_;
  std::size_t rows_;
  std::mutex lock_;
  std::size_t scattered_ = 0;
  bool tried_ = false;
  std::unique_ptr<memory_source> kept_;
};

class scatter_cache_reader final : public block_reader {
 public:
  scatter_cache_reader(std::unique_ptr<block_reader> from_file, std::shared_ptr<cached_columns> cache)
      : cache_{std::move(cache)}, from_file_{std::move(from_file)} {}

  void read(row_block block, std::span<const double*> out) override {
    if (!from_memory_ && !block.consecutive) from_memory_ = cache_->after_scattered(block.rows.size());
    (from_memory_ ? from_memory_ : from_file_)->read(block, out);
  }

 private:
  std::shared_ptr<cached_columns> cache_;
  std::unique_ptr<block_reader> from_file_;
  std::unique_ptr<block_reader> from_memory_;
};

class scatter_cache final : public column_source {
 public:
  scatter_cache(std::shared_ptr<const column_source> file, std::size_t rows)
      : file_{std::move(file)}, rows_{rows} {}

  [[nodiscard]] std::unique_ptr<block_reader> open(std::span<const column_id> columns) const override {
    return std::make_unique<scatter_cache_reader>(file_->open(columns), cache_of(columns));
  }

 private:
  std::shared_ptr<cached_columns> cache_of(std::span<const column_id> columns) const {
    const std::lock_guard guard{lock_};
    std::erase_if(caches_, [](const auto& entry) { return entry.second.expired(); });
    std::weak_ptr<cached_columns>& known = caches_[{columns.begin(), columns.end()}];
    std::shared_ptr<cached_columns> cache = known.lock();
    if (!cache) known = cache = std::make_shared<cached_columns>(*file_, columns, rows_);
    return cache;
  }

  std::shared_ptr<const column_source> file_;
  std::size_t rows_;
  mutable std::mutex lock_;
  mutable std::map<std::vector<column_id>, std::weak_ptr<cached_columns>> caches_;
};

WAVEMETER_INLINE std::shared_ptr<const column_source> with_scatter_cache(
    std::shared_ptr<const column_source> file, std::size_t rows) {
  return std::make_shared<scatter_cache>(std::move(file), rows);
}

}  // namespace wavemeter::detail
