#include "exprtk_peer.hpp"

// Only features that arithmetic does not use are left out; ExprTk's optimiser stays on.
#define exprtk_disable_string_capabilities
#define exprtk_disable_rtl_io
#define exprtk_disable_rtl_io_file
#define exprtk_disable_rtl_vecops
#include <exprtk.hpp>

#include <cmath>
#include <memory>
#include <stdexcept>

std::function<double()> bench::exprtk_mean(const std::string& text, const std::array<std::string, 4>& names,
                                           const columns& data) {
  const auto row = std::make_shared<std::array<double, 4>>();
  exprtk::symbol_table<double> symbols;
  for (std::size_t i = 0; i < names.size(); ++i) symbols.add_variable(names[i], (*row)[i]);
  exprtk::expression<double> formula;
  formula.register_symbol_table(symbols);
  if (!exprtk::parser<double>{}.compile(text, formula)) throw std::runtime_error{"ExprTk refuses " + text};

  return [row, formula, &data] {
    double sum = 0;
    double count = 0;
    for (std::size_t i = 0; i < data[0].size(); ++i) {
      *row = {data[0][i], data[1][i], data[2][i], data[3][i]};
      if (const double value = formula.value(); std::isfinite(value)) {
        sum += value;
        ++count;
      }
    }
    return sum / count;
  };
}
