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
  std::uint32_t number_of(std::string_view name) {
    if (4 * names_.size() >= slots_.size()) grow();
    const auto hash = static_cast<std::uint32_t>(string_hash{}(name));
    slot& found = slots_[place_of(name, hash)];
    if (found.number_plus_one == 0) found = {hash, add(name)};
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

  [[gnu::noinline]] std::uint32_t add(std::string_view name) {
    names_.emplace_back(name);
    return static_cast<std::uint32_t>(names_.size());
  }

  [[gnu::noinline]] void grow() {
    const std::size_t size = slots_.empty() ? 32 : 4 * slots_.size();
    for (const slot& each : std::exchange(slots_, std::vector<slot>(size))) {
      if (each.number_plus_one != 0) slots_[place_of(names_[each.number_plus_one - 1], each.hash)] = each;
    }
  }

  /// An open hash table, since every row of every file is looked up.
  std::vector<slot> slots_;
  std::vector<std::string> names_;
};

}  // namespace wavemeter::detail
