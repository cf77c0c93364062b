#pragma once

#include <wavemeter/core/ids.hpp>
#include <wavemeter/core/result.hpp>
#include <wavemeter/data/table.hpp>
#include <wavemeter/expr/typed_formula.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace wavemeter {
namespace detail {

/// A row of a table.
struct table_row {
  const table* data = nullptr;
  row_index row = 0;

  friend bool operator==(const table_row&, const table_row&) = default;
};

inline std::optional<double> value_in(table_row at, const instruction& name) {
  const auto parts =
      at.data->columns().resolve(name.name, name.subscript, any_pass, at.data->system().total_l2_chan);
  double sum = parts.empty() ? missing_value : 0;
  for (const column_id part : parts) sum += at.data->value(part, at.row);
  return is_missing(sum) ? std::nullopt : std::optional{sum};
}

}  // namespace detail

/// One launch of a kernel. Like a string_view, it is good while its profile, or a view of it, lives.
template <class Schema>
class dispatch {
 public:
  using schema_type = Schema;

  dispatch() = default;
  explicit dispatch(detail::table_row at) : at_{at} {}

  [[nodiscard]] dispatch_id id() const { return at_.data->id(at_.row); }
  [[nodiscard]] kernel_id kernel() const { return at_.data->kernel(at_.row); }
  [[nodiscard]] std::string_view kernel_name() const { return at_.data->kernel_names()[kernel().value]; }
  [[nodiscard]] gpu_id gpu() const { return at_.data->gpu(at_.row); }
  [[nodiscard]] std::string_view node_name() const { return at_.data->node_names()[at_.data->node(at_.row)]; }
  /// Which launch of its kernel this is, from 1.
  [[nodiscard]] std::uint32_t launch() const { return at_.data->launch(at_.row); }
  /// That of the innermost operator or ROCTx range that launched it; empty if none did.
  [[nodiscard]] std::string operator_path() const {
    return at_.data->annotated().operators.path(at_.data->annotated().operator_of(at_.row));
  }

  /// A counter's or a launch field's value, if it was collected. From a file, the first use reads the whole
  /// column.
  template <per_dispatch_expression Tag>
    requires requires(Tag tag) { tag = 0.0; }
  std::optional<double> operator[](Tag tag) const {
    static_assert(detail::schemas_agree<Schema, typename Tag::schema_type>,
                  "wavemeter: the counter is of another arch or schema than the dispatch");
    const any_formula name = to_formula(tag);
    return detail::value_in(at_, code_of(name).code.front());
  }

  friend bool operator==(const dispatch&, const dispatch&) = default;
  friend detail::table_row row_of(const dispatch& launch) { return launch.at_; }

 private:
  detail::table_row at_;
};

}  // namespace wavemeter
