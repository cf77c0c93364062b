#pragma once

#include <wavemeter/core/add_once.hpp>
#include <wavemeter/eval/compile/inputs.hpp>
#include <wavemeter/eval/compile/variables.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace wavemeter::detail {

class input_collector {
 public:
  input_collector(const definitions* keys, const schema_info* schema, normalization per)
      : keys_{keys}, schema_{schema}, per_{per} {}

  void visit(const postfix& formula, int channel) {
    for (const instruction& at : formula.code) {
      const int subscript = at.subscript == each_channel ? channel : at.subscript;
      if (at.code == op::variable) {
        visit_variable(at.name);
      } else if (at.is_key()) {
        visit_key(at.name, at.subscript >= 0 ? at.subscript : channel);
      } else if (at.code == op::name && at.name != "channel") {
        add_once(launch_field_name(at.name).empty() ? found.counters : found.launch_fields,
                 subscripted(at.name, subscript));
      }
    }
  }

  formula_inputs found;

 private:
  void visit_key(const std::string& key, int channel) {
    add_once(found.keys, key);
    const postfix* const formula = keys_ != nullptr ? keys_->meaning(key, schema_).formula : nullptr;
    if (formula != nullptr && visited_.emplace(formula, channel).second) visit(*formula, channel);
  }

  void visit_variable(std::string_view name) {
    if (const spec_field* field = find_spec_field(name)) add_once(found.spec_fields, field->name);
    if (const builtin_variable* defined = find_builtin_variable(name, per_))
      visit(to_postfix(defined->steps), no_subscript);
  }

  const definitions* keys_;
  const schema_info* schema_;
  normalization per_;
  std::set<std::pair<const postfix*, int>> visited_;
};

WAVEMETER_INLINE formula_inputs inputs_of(const postfix& formula, const definitions* keys,
                                          const schema_info* schema, normalization per) {
  input_collector collector{keys, schema, per};
  collector.visit(formula, each_channel);
  return std::move(collector.found);
}

}  // namespace wavemeter::detail
