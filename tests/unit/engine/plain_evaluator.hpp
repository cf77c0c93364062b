#pragma once

// A second implementation of the language for the engine to agree with: a tree, walked row by row, that
// shares no code with the library.

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

namespace test::plain {

using value = std::optional<double>;
using row = std::map<std::string, value>;

/// An operator or function with its operands, a column's name, or (without a name) a number.
struct tree {
  std::string name{};
  std::vector<tree> operands{};
  double number = 0;
};

inline value of_one(const std::string& name, double a) {
  if (name == "-") return -a;
  if (name == "not") return a == 0;
  return name == "TO_INT" ? std::trunc(a) : std::nearbyint(a);
}

inline value of_two(const std::string& name, double a, double b) {
  using function = value (*)(double, double);
  static const std::map<std::string, function> functions{
      {"+", [](double x, double y) -> value { return x + y; }},
      {"-", [](double x, double y) -> value { return x - y; }},
      {"*", [](double x, double y) -> value { return x * y; }},
      {"/", [](double x, double y) { return y == 0 ? value{} : x / y; }},
      {"**", [](double x, double y) -> value { return std::pow(x, y); }},
      {"<", [](double x, double y) -> value { return x < y; }},
      {"<=", [](double x, double y) -> value { return x <= y; }},
      {">", [](double x, double y) -> value { return x > y; }},
      {">=", [](double x, double y) -> value { return x >= y; }},
      {"==", [](double x, double y) -> value { return x == y; }},
      {"!=", [](double x, double y) -> value { return x != y; }},
      {"and", [](double x, double y) -> value { return x != 0 && y != 0; }},
      {"or", [](double x, double y) -> value { return x != 0 || y != 0; }},
      {"MIN", [](double x, double y) -> value { return std::min(x, y); }},
      {"MAX", [](double x, double y) -> value { return std::max(x, y); }},
      {"NOISE_CLAMP", [](double x, double) -> value { return std::max(x, 0.0); }},
      {"MOD", [](double x, double y) {
         const double rest = std::fmod(x, y);
         return y == 0 ? value{} : (rest * y < 0 ? rest + y : rest);
       }}};
  return functions.at(name)(a, b);
}

inline value reduced(const tree& call, std::vector<double> values) {
  const auto count = static_cast<double>(values.size());
  if (call.name == "COUNT") return count;
  if (values.empty()) return {};
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  if (call.name == "SUM") return sum;
  if (call.name == "AVG") return sum / count;
  if (call.name == "STD") {
    double squares = 0;
    for (const double x : values) squares += (x - sum / count) * (x - sum / count);
    return count < 2 ? value{} : std::sqrt(squares / (count - 1));
  }
  std::sort(values.begin(), values.end());
  if (call.name == "MIN") return values.front();
  if (call.name == "MAX") return values.back();
  const double position = (call.name == "MEDIAN" ? 0.5 : call.number) * (count - 1);
  const double below = values[static_cast<std::size_t>(std::floor(position))];
  return below +
         (values[static_cast<std::size_t>(std::ceil(position))] - below) * (position - std::floor(position));
}

inline bool is_reduction(const tree& node) {
  static const std::vector<std::string> names{"AVG", "MIN",    "MAX",      "SUM",   "COUNT",
                                              "STD", "MEDIAN", "QUANTILE", "POOLED"};
  return node.operands.size() == 1 && std::find(names.begin(), names.end(), node.name) != names.end();
}

class evaluator {
 public:
  explicit evaluator(const std::vector<row>& rows) : rows_{rows} {}

  value at(const tree& node, const row& current) {
    const std::vector<tree>& in = node.operands;
    if (node.name.empty()) return node.number;
    if (in.empty()) return node.name == "None" ? value{} : current.at(node.name);
    if (is_reduction(node)) return over_rows(node);
    if (node.name == "if") {
      const value condition = at(in[1], current);
      return condition ? at(in[*condition != 0 ? 0 : 2], current) : value{};
    }
    const value a = at(in[0], current);
    if (node.name == "!= None") return a.has_value();
    if (node.name == "== None") return !a.has_value();
    if (in.size() == 1) return a ? of_one(node.name, *a) : value{};
    const value b = at(in[1], current);
    return a && b ? of_two(node.name, *a, *b) : value{};
  }

  std::vector<double> series(const tree& node) {
    std::vector<double> values;
    for (const row& current : rows_) {
      if (const value next = at(node, current)) values.push_back(*next);
    }
    return values;
  }

 private:
  value over_rows(const tree& call) {
    if (const auto known = reductions_.find(&call); known != reductions_.end()) return known->second;
    const value found =
        call.name == "POOLED" ? pooled(call.operands[0]) : reduced(call, series(call.operands[0]));
    return reductions_[&call] = found;
  }

  static void list_counters(const tree& node, row& into) {
    if (!node.name.empty() && node.name != "None" && node.operands.empty()) into[node.name] = 0;
    if (is_reduction(node)) return;
    for (const tree& operand : node.operands) list_counters(operand, into);
  }

  value pooled(const tree& formula) {
    row means;
    list_counters(formula, means);
    double count = 0;
    for (const row& current : rows_) {
      if (!std::all_of(means.begin(), means.end(),
                       [&](const auto& mean) { return current.at(mean.first).has_value(); }))
        continue;
      for (auto& [name, sum] : means) *sum += *current.at(name);
      ++count;
    }
    for (auto& [name, sum] : means) sum = count > 0 ? *sum / count : value{};
    return at(formula, means);
  }

  const std::vector<row>& rows_;
  std::map<const tree*, value> reductions_;
};

}  // namespace test::plain
