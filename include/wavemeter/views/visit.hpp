#pragma once

#include <wavemeter/arch/generated/all_archs.hpp>
#include <wavemeter/views/profile.hpp>

#include <utility>

namespace wavemeter {
namespace detail {

template <class Visitor, class Arch, class... Others>
decltype(auto) visit_among(arch_list<Arch, Others...> /*archs*/, const any_profile& untyped,
                           Visitor&& visitor) {
  if (untyped.schema() != nullptr && untyped.schema()->name == Arch::info.name) {
    return std::forward<Visitor>(visitor)(profile<Arch>{untyped});
  }
  if constexpr (sizeof...(Others) > 0) {
    return visit_among(arch_list<Others...>{}, untyped, std::forward<Visitor>(visitor));
  } else {
    const std::string& arch = untyped.system().gpu_arch;
    throw error{source_position{.file = untyped.name()}, arch.empty()
                                                             ? "the profile does not name its arch"
                                                             : concat("there is no schema for ", arch)};
  }
}

}  // namespace detail

/// Calls `visitor` with the `profile<Arch>` that `untyped` is, and returns what it returns, which must be
/// one type for all archs. A profile of an unknown arch is an error.
template <class Visitor>
decltype(auto) visit(const any_profile& untyped, Visitor&& visitor) {
  return detail::visit_among(detail::all_archs{}, untyped, std::forward<Visitor>(visitor));
}

}  // namespace wavemeter
