#pragma once

#include <wavemeter/core/immortal.hpp>
#include <wavemeter/core/result.hpp>

namespace wavemeter::detail {

/// What stands for a value that only some of a summary's dispatches were gathered for.
inline const result& withheld_value() {
  static const auto& withheld = immortal(result{
      missing_value,
      make_remark(missing_cause::no_value,
                  "a merged summary is from another release, which did not gather what this formula needs")});
  return withheld;
}

/// Unlike other missing values, such a one must not be taken for a zero or a no.
inline bool is_withheld(const result& value) {
  // By its text, since each shared library may have its own copy of the static.
  return value.why() == withheld_value().why();
}

}  // namespace wavemeter::detail
