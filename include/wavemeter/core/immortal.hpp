#pragma once

#include <utility>

namespace wavemeter::detail {

/// For statics, as in `static const auto& table = immortal(make_table());`. The value is never destroyed,
/// since a profiler's finaliser calls the library after ordinary statics have been. The reference keeps it
/// reachable, so it is no leak.
template <class Value>
const Value& immortal(Value value) {
  return *new Value(std::move(value));
}

}  // namespace wavemeter::detail
