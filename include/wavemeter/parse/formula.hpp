#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/expr/any_formula.hpp>
#include <wavemeter/expr/postfix.hpp>

#include <memory>
#include <string_view>

namespace wavemeter {

/// Parses a formula that is not known at compile time. A syntax error carries its column.
any_formula runtime(std::string_view text);

namespace detail {

/// The whole of `source` as a formula.
postfix parse_formula(const std::shared_ptr<const source_text>& source);

/// The longest formula that starts at byte `offset`; `postfix::end` tells where it stopped.
postfix parse_leading_formula(const std::shared_ptr<const source_text>& source, std::size_t offset);

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/parse/formula.ipp>
#endif
