#pragma once

#include <wavemeter/core/text.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// Numbers names in the order in which they are first seen.
class name_pool {
 public:
  void reserve(std::size_t names) {
    names_.reserve(names);
    if (2 * names >= slots_.size()) grow_for(names);
  }

  std::uint32_t number_of(std::string_view name) {
    if (2 * names_.size() >= slots_.size()) grow_for(4 * names_.size());
    const auto hash = static_cast<std::uint32_t>(string_hash{}(name));
    slot& found = slots_[place_of(name, hash)];
    if (found.number_plus_one == 0) {
      names_.emplace_back(name);
      found = {hash, static_cast<std::uint32_t>(names_.size())};
    }
    return found.number_plus_one - 1;
  }

  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const {
    if (slots_.empty()) return std::nullopt;
    const slot& found = slots_[place_of(name, static_cast<std::uint32_t>(string_hash{}(name)))];
    return found.number_plus_one != 0 ? std::optional{found.number_plus_one - 1} : std::nullopt;
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  struct slot {
    std::uint32_t hash = 0;
    /// 0 in a free slot.
    std::uint32_t number_plus_one = 0;
  };

  [[nodiscard]] std::size_t place_of(std::string_view name, std::uint32_t hash) const {
    for (std::size_t at = hash;; ++at) {
      const slot& each = slots_[at & (slots_.size() - 1)];
      if (each.number_plus_one == 0 || (each.hash == hash && names_[each.number_plus_one - 1] == name))
        return at & (slots_.size() - 1);
    }
  }

  [[gnu::noinline]] void grow_for(std::size_t names) {
    std::size_t size = 16;
    while (size <= 2 * names) size *= 2;
    for (const slot& each : std::exchange(slots_, std::vector<slot>(size))) {
      if (each.number_plus_one != 0) slots_[place_of(names_[each.number_plus_one - 1], each.hash)] = each;
    }
  }

  /// An open hash table, since every row of every file is looked up.
  std::vector<slot> slots_;
  std::vector<std::string> names_;
};

}  // namespace wavemeter::detail
