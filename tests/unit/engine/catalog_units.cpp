// Every formula of the built-in catalogue measures what its unit says.

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/eval/compile/output_units.hpp>

#include <support/catch.hpp>

#include <map>
#include <set>

namespace {

/// Finds where the formulas of a catalogue disagree with their units, or with themselves.
class unit_auditor {
 public:
  std::set<std::string> findings;
  std::size_t compared = 0;

  explicit unit_auditor(const wavemeter::catalog& metrics) : model_{model_of(metrics)} {
    for (const wavemeter::schema_info* schema : model_.schemas) {
      names_ = {.schema = schema, .keys = &model_};
      for (const wavemeter::detail::definition& entry : model_.entries) {
        const wavemeter::detail::postfix* formula = model_.meaning(entry.key, schema).formula;
        // A let without a unit is checked within the formulas that use it.
        if (formula == nullptr || (entry.unit.empty() && !entry.is_metric)) continue;
        compare(entry.key, *formula, entry.unit);
        if (const auto* peak = clause_for(entry.peaks, model_.arch_of(schema)))
          compare(entry.key + " peak", *peak, entry.unit);
      }
    }
  }

 private:
  using quantity = wavemeter::detail::quantity;

  void compare(const std::string& subject, const wavemeter::detail::postfix& formula, std::string_view unit) {
    const quantity found = inferred(subject, formula);
    if (found.is == quantity::number) return;
    ++compared;
    if (found.is == quantity::unknown || unit.empty() ||
        found.measures != wavemeter::detail::dimension_of_unit(unit))
      findings.insert(subject);
  }

  quantity inferred(const std::string& subject, const wavemeter::detail::postfix& formula) {
    const auto of_leaf = [&](const wavemeter::detail::instruction& leaf) {
      const auto key =
          leaf.is_key() ? model_.meaning(leaf.name, names_.schema) : wavemeter::detail::key_meaning{};
      return key.formula != nullptr && key.unit.empty() ? inferred(leaf.name, *key.formula)
                                                        : quantity_of(leaf, names_);
    };
    return quantity_of(formula, of_leaf, [&](const auto& at, const quantity& first, const quantity& last) {
      if (are_unlike(at.code, first, last)) findings.insert(subject + " mixes");
    });
  }

  const wavemeter::detail::catalog_model& model_;
  wavemeter::detail::compile_context names_;
};

const std::map<std::string, std::string_view> explained_units{
    {"clock.cu_rate", "a unit acts once per cycle, so its clock is its rate"},
    {"clock.sqc_rate", "a unit acts once per cycle, so its clock is its rate"},
    {"clock.channel_rate", "a unit acts once per cycle, so its clock is its rate"},
    {"gl1.rate", "a unit acts once per cycle, so its clock is its rate"},
    {"lds.peak_bandwidth", "a bank's bytes are per cycle, and a CU's rate is one event per cycle"},
    {"wave.occupancy", "on RDNA, the cycles of all waves over the kernel's are waves"},
    {"wave.occupancy_per_cu", "on RDNA, the cycles of all waves over the kernel's are waves"},
    {"wave.busy_occupancy", "on RDNA, the cycles of all waves over the kernel's are waves"},
    {"cpc.adc_utilization",
     "AMD divides workgroups sent by busy cycles; it is a share if sending one takes a cycle"},
};

}  // namespace

TEST_CASE("each formula of the catalogue has the dimension of its unit, or a reason why not") {
  const unit_auditor audit{wavemeter::catalog::builtin()};
  std::set<std::string> expected;
  for (const auto& [subject, reason] : explained_units) expected.insert(subject);
  CHECK(audit.findings == expected);
  CHECK(audit.compared > 2000);
}

TEST_CASE("the audit of units finds a forgotten size, divisor or normalisation") {
  wavemeter::catalog metrics = wavemeter::catalog::builtin();
  metrics.add_text(R"(
    metric my.right [GB/s] on instinct = l2.line_bytes * TCC_MISS_sum / Duration
    metric my.no_size [GB/s] = TCC_MISS_sum / Duration
    metric my.no_divisor [%] = 100 * TCC_BUSY_sum
    metric my.no_denom [requests per $denom] = TCC_MISS_sum
    metric my.sum [cycles] on instinct = TCC_BUSY_sum + TCC_MISS_sum)");
  std::set<std::string> found = unit_auditor{metrics}.findings;
  std::erase_if(found, [](const std::string& subject) { return explained_units.contains(subject); });
  CHECK(found == std::set<std::string>{"my.no_denom", "my.no_divisor", "my.no_size", "my.sum mixes"});
}
