#include "plain_evaluator.hpp"
#include "tables.hpp"

#include <support/catch.hpp>
#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/eval/compile/compiler.hpp>
#include <wavemeter/eval/run/block_runner.hpp>
#include <wavemeter/eval/run/scalar_values.hpp>

#include <random>

namespace {

using namespace test;
using plain::tree;
namespace detail = wavemeter::detail;

/// Python's precedence, so that the printed formulas have no more parentheses than they need.
int precedence(const tree& node) {
  static const std::map<std::string, int> levels{{"if", 0}, {"or", 1}, {"and", 2}, {"not", 3}, {"+", 5},
                                                 {"-", 5},  {"*", 6},  {"/", 6},   {"**", 8}};
  if (node.name == "-" && node.operands.size() == 1) return 7;
  if (levels.contains(node.name)) return levels.at(node.name);
  return node.name.empty() || detail::is_name_start(node.name.front()) ? 9 : 4;
}

std::string text_of(const tree& node, int least = 0) {
  const int own = precedence(node);
  const std::vector<tree>& in = node.operands;
  if (own < least) return "(" + text_of(node) + ")";
  if (in.empty()) return node.name.empty() ? wm::exact_number(node.number) : node.name;
  if (own == 9) {
    const std::string second =
        node.name == "QUANTILE" ? wm::exact_number(node.number) : (in.size() == 2 ? text_of(in[1]) : "");
    return node.name + "(" + text_of(in[0]) + (second.empty() ? "" : ", ") + second + ")";
  }
  if (own == 0) return text_of(in[0], 1) + " if " + text_of(in[1], 1) + " else " + text_of(in[2]);
  if (node.name.ends_with("None")) return text_of(in[0], 5) + " " + node.name;
  if (in.size() == 1) return node.name + " " + text_of(in[0], own);
  return text_of(in[0], own == 4 || own == 8 ? own + 1 : own) + " " + node.name + " " +
         text_of(in[1], own == 8 ? 7 : own + 1);
}

class generator {
 public:
  explicit generator(unsigned seed) : random_{seed} {}

  std::size_t below(std::size_t bound) { return random_() % bound; }

  /// Quarters, so that sums are exact in any order. Many are zero, and `gaps` in a hundred are missing.
  std::vector<double> values(std::size_t rows, std::size_t gaps) {
    std::vector<double> made(rows);
    for (double& next : made)
      next = below(100) < gaps ? none : (below(5) == 0 ? 0 : static_cast<double>(below(64)) / 4 - 4);
    return made;
  }

  tree formula() {
    const std::string name =
        one_of({"AVG", "SUM", "STD", "MIN", "MAX", "COUNT", "MEDIAN", "QUANTILE", "POOLED"});
    return {name, {name == "POOLED" ? arithmetic(3) : series(4)}, static_cast<double>(below(11)) / 10};
  }

 private:
  std::string one_of(const std::vector<std::string>& names) { return names[below(names.size())]; }
  tree counter() { return {one_of({"FULL", "ALSO_FULL", "GAPS", "SPARSE"})}; }

  /// Nothing here folds away, so the counters of the text are the counters that POOLED sees.
  tree arithmetic(int depth) {
    if (depth == 0 || below(4) == 0) return counter();
    return {one_of({"+", "-", "*", "/", "MAX"}), {arithmetic(depth - 1), arithmetic(depth - 1)}};
  }

  tree series(int depth) {
    if (depth == 0) return below(3) == 0 ? tree{.number = static_cast<double>(below(8)) / 2} : counter();
    const auto inner = [&] { return series(static_cast<int>(below(static_cast<std::size_t>(depth)))); };
    // NOLINTBEGIN(bugprone-branch-clone): it does not see that the lists differ
    switch (below(12)) {
      case 0: return {one_of({"-", "not", "TO_INT", "ROUND", "!= None", "== None"}), {inner()}};
      case 1: return {"if", {inner(), inner(), below(3) == 0 ? tree{one_of({"None", "EMPTY"})} : inner()}};
      // Only reductions that are exact in any order nest, or a comparison could tip either way.
      case 2: return {one_of({"MIN", "MAX", "COUNT", "MEDIAN"}), {inner()}};
      case 3:
        return below(2) == 0 ? tree{one_of({"AVG", "SUM"}), {counter()}} : tree{"POOLED", {arithmetic(2)}};
      case 4: return {"**", {inner(), tree{.number = static_cast<double>(below(3))}}};
      case 5: return {one_of({"MIN", "MAX", "MOD", "NOISE_CLAMP"}), {inner(), inner()}};
      case 6: return {one_of({"<", "<=", ">", ">=", "==", "!=", "and", "or"}), {inner(), inner()}};
      default: return {one_of({"+", "-", "*", "/"}), {inner(), inner()}};
    }
    // NOLINTEND(bugprone-branch-clone)
  }

  std::mt19937 random_;
};

std::vector<column> random_columns(generator& random, std::size_t rows) {
  return {{"FULL", random.values(rows, 0)},
          {"ALSO_FULL", random.values(rows, 0)},
          {"GAPS", random.values(rows, 10)},
          {"SPARSE", random.values(rows, 90)},
          {"EMPTY", random.values(rows, 100)}};
}

std::vector<plain::row> plain_rows(const std::vector<column>& columns, const detail::row_set& chosen) {
  std::vector<plain::row> rows;
  chosen.for_each([&](detail::row_index index) {
    plain::row& row = rows.emplace_back();
    for (const column& next : columns)
      row[next.name] = std::isnan(next.values[index]) ? plain::value{} : next.values[index];
  });
  return rows;
}

bool same_bits(const wavemeter::result& a, const wavemeter::result& b) {
  return a.has_value() == b.has_value() && a.value_or(0) == b.value_or(0);
}

detail::program random_program(generator& random, const wm::any_profile& profile) {
  detail::compiler compiler{{.columns = &table_of(profile).columns(), .system = &profile.system()}};
  std::vector<detail::program_output> outputs(300);
  for (auto& output : outputs)
    output.value = compiler.compile(code_of(wm::runtime(text_of(random.formula()))));
  return {std::move(compiler.nodes()), {outputs}};
}

std::vector<wm::result> run_block(const detail::program& code, const std::vector<column>& columns,
                                  std::size_t rows, detail::instruction_set isa, bool marks_zeros) {
  detail::scalar_values scalars{code};
  for (const detail::stage& plan : code.stages()) {
    std::vector<const double*> inputs;
    for (const auto id : plan.columns) {
      const bool is_marked = marks_zeros && std::ranges::equal(columns[id].values, detail::zero_block);
      inputs.push_back(is_marked ? detail::zero_block.data() : columns[id].values.data());
    }
    detail::block_runner runner{plan, isa};
    detail::stage_summary summary{plan};
    runner.set_scalars(scalars.by_node());
    runner.run(inputs, rows, summary);
    scalars.complete_stage(summary);
  }
  return scalars.finish().values;
}

}  // namespace

TEST_CASE("the engine agrees with a row-by-row evaluator, on any number of threads") {
  const auto rows = static_cast<unsigned>(GENERATE(1, 2, 7, 16, 255, 256, 257, 1024, 1025, 5000));
  generator random{rows};
  const std::vector<column> columns = random_columns(random, rows);
  detail::row_set chosen{0, 1};
  const bool skips_rows = rows % 2 == 1 && rows != 257 && rows != 1025;
  for (unsigned row = 1; row < rows; ++row) chosen.append(row, skips_rows && random.below(4) == 0 ? 0 : 1);
  const wm::selection dispatches{profile_of(columns), chosen};

  std::vector<tree> trees(rows > 1000 ? 40 : 200);
  std::vector<wm::any_formula> formulas;
  formulas.reserve(trees.size());
  for (tree& next : trees) formulas.push_back(wm::runtime(text_of(next = random.formula())));
  const auto serial = wm::evaluate_all(formulas, dispatches).values;
  const auto threaded = wm::evaluate_all(formulas, dispatches, {.run = {.threads = 3}}).values;

  const std::vector<plain::row> table = plain_rows(columns, chosen);
  plain::evaluator reference{table};
  std::size_t with_values = 0;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    INFO(rows << " rows: " << text_of(trees[i]));
    const plain::value expected = reference.at(trees[i], {});
    REQUIRE(serial[i].has_value() == expected.has_value());
    REQUIRE(same_bits(serial[i], threaded[i]));
    REQUIRE(serial[i].why().empty() == expected.has_value());
    if (!expected) continue;
    ++with_values;
    double scale = 1;
    for (const double term : reference.series(trees[i].operands[0])) scale += std::abs(term);
    REQUIRE(*serial[i] == Approx(*expected).epsilon(1e-13).margin(1e-13 * scale));
  }
  CHECK(with_values > trees.size() / 4);
}

TEST_CASE("the portable loops give the same bits as the fastest ones") {
  const auto rows = static_cast<std::size_t>(GENERATE(3, 100, 256));
  generator random{99};
  const std::vector<column> columns = random_columns(random, detail::block_rows);
  const wm::any_profile profile = profile_of(columns);
  const detail::program code = random_program(random, profile);
  const auto portable = run_block(code, columns, rows, detail::instruction_set::portable, false);
  const auto fastest = run_block(code, columns, rows, detail::best_instruction_set(), false);
  CHECK(std::equal(portable.begin(), portable.end(), fastest.begin(), fastest.end(), same_bits));
}

TEST_CASE("a group's values are those of selecting it alone") {
  constexpr std::size_t rows = 9000;
  generator random{7};
  detail::launch_list launches{.kernel_names = {"large", "a", "b", "c", "d"}};
  for (std::size_t row = 0; row < rows; ++row) {
    launches.kernels.push_back(random.below(2) == 0 ? 0 : static_cast<std::uint32_t>(random.below(5)));
  }
  static constexpr std::array<wm::counter_info, 2> counters{{{"FULL"}, {"GAPS"}}};
  static constexpr wm::schema_info schema{"toy", counters};
  const wm::any_profile profile =
      profile_of(random_columns(random, rows), {.launches = launches, .schema = &schema});
  wm::catalog metrics{schema};
  metrics.add_text(R"(metric toy.x = FULL / GAPS - AVG(FULL)
                      panel 1 "P" table 1 "T" (Avg, Median, "Std Dev") "X" toy.x)");

  const auto grouped =
      wm::analyze(profile, {.by = wm::grouping::kernel, .metrics = &metrics, .run = {.threads = 3}});
  REQUIRE(grouped.groups.size() == 5);
  for (std::uint32_t kernel = 0; kernel < 5; ++kernel) {
    const auto alone =
        wm::analyze(wm::select(profile, {.kernels = {wm::kernel_id{kernel}}}), {.metrics = &metrics});
    CHECK(grouped.groups[kernel].dispatches == alone.dispatches);
    for (std::size_t column = 0; column < 3; ++column) {
      CHECK(grouped.tables[0].at(0, column, kernel).value() == alone.tables[0].at(0, column).value());
    }
  }
}

TEST_CASE("a column that is known to be zero gives the bits of one that happens to be") {
  generator random{11};
  std::vector<column> columns = random_columns(random, detail::block_rows);
  std::ranges::fill(columns[GENERATE(0U, 2U)].values, 0);
  const wm::any_profile profile = profile_of(columns);
  const detail::program code = random_program(random, profile);
  const auto plainly = run_block(code, columns, 100, detail::best_instruction_set(), false);
  const auto knowingly = run_block(code, columns, 100, detail::best_instruction_set(), true);
  CHECK(std::ranges::equal(plainly, knowingly, same_bits));
}

TEST_CASE("equal subexpressions are computed once, and unused columns are not read") {
  const wm::any_profile profile = profile_of({{"A", {1}}, {"B", {2}}, {"UNUSED", {3}}});
  detail::compiler compiler{{.columns = &table_of(profile).columns(), .system = &profile.system()}};
  std::vector<detail::program_output> outputs;
  for (const char* text : {"AVG((A + B) * (1 + 1))", "MAX(2 * (B + A))", "MIN(UNUSED) if 0 else 1"}) {
    outputs.push_back({compiler.compile(code_of(wm::runtime(text)))});
  }
  const detail::program code{std::move(compiler.nodes()), {outputs}};
  REQUIRE(code.stages().size() == 1);
  CHECK(code.stages()[0].columns == std::vector<detail::column_id>{0, 1});
  CHECK(code.stages()[0].steps.size() == 3);  // Add, multiply, summarise.
}
