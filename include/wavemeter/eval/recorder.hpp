#pragma once

#include <wavemeter/eval/any_recorder.hpp>
#include <wavemeter/expr/functions.hpp>
#include <wavemeter/expr/record.hpp>
#include <wavemeter/expr/typed_formula.hpp>
#include <wavemeter/schema/schema.hpp>

#include <cstdint>
#include <utility>
#include <vector>

namespace wavemeter {

/// A recorder whose formulas and counters are checked against a schema while compiling.
template <counter_schema Schema>
class recorder : public any_recorder {
 public:
  using schema_type = typename Schema::schema_type;

  /// `results().values()` has a value for each of `formulas`, in their order.
  explicit recorder(const std::vector<typed_formula<Schema>>& formulas, const recorder_options& options = {})
      : any_recorder{compile(formulas, options)} {}

  /// A recorder of the same formulas, without dispatches.
  [[nodiscard]] recorder fork() const { return recorder{any_recorder::fork(), forked{}}; }

  using any_recorder::add;
  using any_recorder::commit;

  /// Adds to a counter, or to one instance of it, in the current dispatch.
  template <class TagSchema, std::size_t Index, unsigned Channels>
  void add(detail::typed::counter_tag<TagSchema, Index, Channels> counter, detail::typed::number auto value) {
    static_assert(detail::schemas_agree<schema_type, TagSchema>,
                  "wavemeter: the counter is of another arch or schema than the recorder");
    const counter_handle handle{detail::launch_fields.size() + Index};
    if (counter.instance < 0) {
      add(handle, value);
    } else {
      add(handle, static_cast<std::size_t>(counter.instance), value);
    }
  }

  /// Sets a launch field, such as `Duration`, in the current dispatch.
  template <std::size_t Index>
  void add(detail::typed::launch_tag<Index> /*field*/, detail::typed::number auto value) {
    add(counter_handle{Index}, value);
  }

  /// Adds a record's values and ends the dispatch. `kernel` is a name or a handle.
  template <class Kernel, class... Tags>
  void commit(const Kernel& kernel, const record<Tags...>& values) {
    values.for_each([this](auto tag, double value) { this->add(tag, value); });
    commit(kernel);
  }

 private:
  struct forked {};

  recorder(any_recorder untyped, forked /*tag*/) : any_recorder{std::move(untyped)} {}

  static any_recorder compile(const std::vector<typed_formula<Schema>>& formulas,
                              const recorder_options& options) {
    std::vector<any_formula> untyped;
    const detail::definitions* keys = options.metrics.keys;
    detail::template_definitions spare;
    for (const typed_formula<Schema>& formula : formulas) {
      untyped.push_back(formula.untyped());
      if (keys != nullptr && keys != &spare) continue;
      if (const detail::definitions* own = builtin_keys_of(formula, spare)) keys = own;
    }
    return detail::make_recorder(Schema::info, untyped, options, keys);
  }
};

}  // namespace wavemeter
