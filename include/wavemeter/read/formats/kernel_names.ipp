#pragma once

#include <wavemeter/read/formats/kernel_names.hpp>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <map>
#include <memory>
#include <utility>

#include <cxxabi.h>

namespace wavemeter::detail {

/// A back-reference (`S_`, `S1A_`, `T0_`) repeats an earlier part, so a short name can demangle to
/// terabytes. This bounds the growth: part n is complete when the first reference to it or to a later
/// part is met, so it is no larger than everything before that point.
inline double demangled_size_bound(std::string_view mangled) {
  std::map<char, std::map<unsigned long, double>> size_at_first_use;
  double size = 0;
  for (std::size_t at = 0; at < mangled.size(); ++at) {
    size += 1;
    if (mangled[at] != 'S' && mangled[at] != 'T') continue;
    const std::size_t end = mangled.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", at + 1);
    if (end == std::string_view::npos || mangled[end] != '_') continue;
    unsigned long part = 0;
    if (std::from_chars(&mangled[at + 1], &mangled[end], part, 36).ec == std::errc{}) ++part;
    if (part > mangled.size() * 4) continue;
    auto& known = size_at_first_use[mangled[at]];
    auto bound = known.lower_bound(part);
    if (bound == known.end()) bound = known.emplace(part, size).first;
    size += bound->second;
  }
  return size;
}

inline std::string demangled(std::string name) {
  constexpr std::size_t longest_mangled = 8192;
  constexpr std::size_t longest_demangled = 65536;
  constexpr double largest_bound = 2e8;
  if (!name.starts_with("_Z") || name.size() > longest_mangled || demangled_size_bound(name) > largest_bound)
    return name;
  const std::unique_ptr<char, decltype(&std::free)> text{
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free};
  if (text && std::string_view{text.get()}.size() <= longest_demangled) name = text.get();
  return name;
}

WAVEMETER_INLINE std::string clean_kernel_name(std::string_view written) {
  std::string_view name = trim(written);
  for (const std::string_view decoration : {"[clone .kd]", "(.kd)", ".kd"}) {
    if (name.ends_with(decoration)) name = trim(name.substr(0, name.size() - decoration.size()));
  }
  return demangled(std::string{name});
}

WAVEMETER_INLINE std::uint32_t kernel_pool::number_of(std::string_view written) {
  const std::uint32_t spelling = written_.number_of(written);
  if (spelling == clean_numbers_.size())
    clean_numbers_.push_back(clean_.number_of(clean_kernel_name(written)));
  return clean_numbers_[spelling];
}

}  // namespace wavemeter::detail
