#pragma once

#include <wavemeter/core/files.hpp>

#include <string>

namespace wavemeter::detail {

/// Hands a long text on to the sink, if there is one. The last character stays, for what follows to look at.
inline void pass_on(std::string& pending, const text_sink* sink) {
  constexpr std::size_t piece_bytes = std::size_t{1} << 16U;
  if (sink == nullptr || pending.size() < piece_bytes) return;
  (*sink)(std::string_view{pending}.substr(0, pending.size() - 1));
  pending.erase(0, pending.size() - 1);
}

}  // namespace wavemeter::detail
