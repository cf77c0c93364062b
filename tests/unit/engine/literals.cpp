// The parser of literals and the Spirit grammar take the same texts, and make the same of them.

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/expr/literal/parser.hpp>
#include <wavemeter/parse/formula.hpp>

#include <support/catch.hpp>

#include <bit>
#include <cmath>
#include <random>

namespace {

using step_list = std::vector<std::string>;

std::string step_text(wavemeter::detail::op code, double number, std::string_view name, int subscript) {
  return wavemeter::detail::concat(static_cast<int>(code), ' ', number, ' ', name, ' ', subscript);
}

std::optional<step_list> by_spirit(const std::string& text) try {
  step_list steps;
  const wavemeter::any_formula parsed = wavemeter::runtime(text);
  for (const auto& at : code_of(parsed).code)
    steps.push_back(step_text(
        at.code, at.number, (at.code == wavemeter::detail::op::variable ? "$" : "") + at.name, at.subscript));
  return steps;
} catch (const wavemeter::error&) {
  return std::nullopt;
}

void append_steps(std::span<const wavemeter::detail::literal_node> nodes, std::size_t place,
                  step_list& steps) {
  const wavemeter::detail::literal_node& at = nodes[place];
  for (unsigned i = 0; i < operand_count(at.code); ++i) append_steps(nodes, at.operands[i], steps);
  steps.push_back(step_text(at.code, at.number, at.name, at.subscript));
}

std::optional<step_list> as_literal(const std::string& text) {
  namespace detail = wavemeter::detail;
  const detail::literal_names names = detail::names_of_schema<wavemeter::gfx90a>();
  std::vector<detail::literal_node> nodes(text.size() + 1);
  const detail::literal_outcome found = detail::literal_parser{text, names, nodes}.parse();
  REQUIRE(detail::literal_parser{text, names}.parse().fault() == found.fault());
  if (found.syntax != detail::literal_fault::none) return std::nullopt;
  step_list steps;
  append_steps(nodes, found.root, steps);
  return steps;
}

bool is_taken_alike(const std::string& text) {
  CAPTURE(text.substr(0, 300));
  const std::optional<step_list> expected = by_spirit(text);
  const std::optional<step_list> found = as_literal(text);
  REQUIRE(found.has_value() == expected.has_value());
  if (found) REQUIRE(*found == *expected);
  return found.has_value();
}

class text_maker {
 public:
  explicit text_maker(unsigned seed) : random_{seed} {}

  std::string formula(int depth) {
    const auto part = [&] { return formula(depth - 1); };
    std::string text;
    switch (depth <= 0 ? 0 : random_() % 9) {
      case 0: return one_of(values);
      case 1: return "(" + part() + ")";
      case 2: text = one_of("-|+|not |not"); break;
      case 3:
        text = part() + " if ";
        text += part() + " else ";
        break;
      case 4:
        text =
            one_of("AVG|MIN|MAX|SUM|COUNT|MEDIAN|STD|QUANTILE|POOLED|ROUND|TO_INT|MOD|NOISE_CLAMP|CONCAT") +
            "(";
        while (random_() % 2 == 0) text += part() + ",";
        return text + part() + ")";
      case 5:
        text = "(" + part() + " > 1) " + (random_() % 2 == 0 ? "&" : "|") + " (";
        return text + part() + " != 2)";
      default: text = part(); text += one_of("+| - |*|/|**| < |<=|>| >= |==| != | and | or |&");
    }
    return text + part();
  }

  std::string damaged(std::string text) {
    const std::size_t at = random_() % (text.size() + 1);
    return text.replace(at, random_() % 3,
                        one_of("||(|)|[|]|,|.|$|'|\"|#|\n|=|!|e|1|_| | if | else |*|\xC3\xA9|None"));
  }

  std::string number() {
    std::string text = digits(1 + random_() % (random_() % 20 == 0 ? 900 : 25));
    if (random_() % 2 == 0) text.insert(random_() % (text.size() + 1), ".");
    if (random_() % 2 == 0) return text;
    text += one_of("e|E|e+|e-|e-");
    return text + std::to_string(random_() % 345);
  }

 private:
  static constexpr std::string_view values =
      "0|1|2|0.5|.25|3.|1e9|2E-3|7e+2|None|SQ_WAVES|TCC_HIT[3]|TCC_HIT [ all "
      "]|X[channel]|X[65536]|l2.hit_rate|a.b.c[2]|"
      "$denom|$x|End_Timestamp|Start_Timestamp|EndNs - BeginNs|grd|'text'|\"\"|iffy|note|and.x|1 # comment\n";

  std::string one_of(std::string_view choices) {
    const std::vector<std::string_view> all = wavemeter::detail::split(choices, '|');
    return std::string{all[random_() % all.size()]};
  }

  std::string digits(std::size_t count) {
    std::string text;
    while (text.size() < count) text += random_() % 3 == 0 ? '0' : static_cast<char>('0' + random_() % 10);
    return text;
  }

  std::mt19937 random_;
};

std::string repeated_text(std::string_view part, std::size_t times) {
  std::string text;
  for (std::size_t i = 0; i < times; ++i) text += part;
  return text;
}

}  // namespace

TEST_CASE("literals and the grammar are one language") {
  text_maker make{GENERATE(1U, 2U)};
  int taken = 0;
  int refused = 0;
  for (int i = 0; i < 1500; ++i) {
    const std::string text = make.formula(i % 5);
    for (const std::string& each : {text, make.damaged(text), make.damaged(make.damaged(text))})
      ++(is_taken_alike(each) ? taken : refused);
  }
  CHECK(taken > 1000);
  CHECK(refused > 1000);
}

TEST_CASE("literals and the grammar have the same limits") {
  for (const std::size_t depth : {64U, 65U}) {
    CHECK(is_taken_alike(repeated_text("(", depth) + "1" + repeated_text(")", depth)) == (depth == 64));
    for (const char* opening : {"-", "not ", "2 ** ", "1 if 2 else "})
      CHECK(is_taken_alike(repeated_text(opening, depth) + "1") == (depth == 64));
  }
  CHECK(is_taken_alike("  1 +" + repeated_text(" ", 65532) + "2  "));
  CHECK_FALSE(is_taken_alike("1 +" + repeated_text(" ", 65533) + "2"));
  // Each chained comparison repeats its middle.
  for (const std::size_t depth : {14U, 15U})
    CHECK(is_taken_alike(repeated_text("(0 < ", depth) + "1" + repeated_text(" < 2)", depth)) ==
          (depth == 14));
}

TEST_CASE("a literal's number is the nearest double") {
  std::vector<std::string> texts{"9007199254740993",
                                 "9007199254740995",
                                 "9007199254740993." + repeated_text("0", 800) + "1",
                                 "1.7976931348623157e308",
                                 "1.7976931348623159e308",
                                 "2.2250738585072014e-308",
                                 "2.2250738585072011e-308",
                                 "4.9e-324",
                                 "2.4e-324",
                                 "2.5e-324",
                                 "0e999",
                                 "1e99999999999999999999",
                                 "0." + repeated_text("0", 400) + "1e400",
                                 "1e23",
                                 "8.5e22"};
  text_maker make{3};
  for (int i = 0; i < 3000; ++i) texts.push_back(make.number());
  for (const std::string& text : texts) {
    CAPTURE(text);
    const double found = wavemeter::detail::decimal_value(text);
    const std::optional<double> expected = wavemeter::parse_number(text);
    REQUIRE(std::isnan(found) == !expected);
    if (expected) REQUIRE(found == *expected);
  }
}
