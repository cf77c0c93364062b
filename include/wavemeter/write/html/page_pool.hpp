#pragma once

#include <wavemeter/data/name_pool.hpp>
#include <wavemeter/write/data/json_writer.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// A JSON array that holds each value once, so that what kernels and runs have in common is said by an index.
class page_pool {
 public:
  /// The index of the value that `write` gives its writer.
  std::size_t share(const auto& write) {
    json_writer json;
    write(json);
    const auto [entry, is_new] = indices_.try_emplace(json.take_part(), indices_.size());
    if (is_new) values_.raw(entry->first);
    return entry->second;
  }

  std::size_t text(std::string_view words) {
    const std::uint32_t number = texts_.number_of(words);
    if (number == text_indices_.size())
      text_indices_.push_back(share([&](json_writer& json) { json.value(words); }));
    return text_indices_[number];
  }

  std::size_t object(const auto& write_members) {
    return share([&](json_writer& json) { json.object([&] { write_members(json); }); });
  }

  [[nodiscard]] std::size_t bytes() const { return values_.size(); }

  void move_into(json_writer& json) && {
    json.array([&] { json.raw(values_.take_part()); });
  }

 private:
  std::unordered_map<std::string, std::size_t> indices_;
  /// Most texts come many times, and are escaped only the first.
  name_pool texts_;
  std::vector<std::size_t> text_indices_;
  json_writer values_;
};

}  // namespace wavemeter::detail
