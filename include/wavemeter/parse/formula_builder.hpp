#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/expr/faults.hpp>
#include <wavemeter/expr/postfix.hpp>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// What the grammar's actions do: each gets the text that it matched, and appends postfix code or throws.
class formula_builder {
 public:
  formula_builder(std::shared_ptr<const source_text> source, std::size_t offset) {
    out_.source = std::move(source);
    out_.begin = out_.end = static_cast<std::uint32_t>(offset);
    constexpr std::size_t usual_size = 8;
    out_.code.reserve(usual_size);
    open_.reserve(usual_size);
  }

  postfix take() { return std::move(out_); }

  [[noreturn]] void fail(std::string_view at, const std::string& cause) const {
    throw out_.source->error_at(offset_of(at), cause);
  }

  /// For a place where the grammar has no way on.
  [[noreturn]] void expected(std::string_view at, std::string_view what) const {
    const std::string_view rest = std::string_view{out_.source->text}.substr(offset_of(at));
    if (rest.empty()) fail(at, concat("expected ", what, ", but the formula ends"));
    if (static_cast<unsigned char>(rest.front()) >= 0x80)
      fail(at, "only ASCII may stand outside quoted text");
    fail(at, concat("expected ", what));
  }

  void start(std::string_view at) { out_.begin = out_.end = offset_of(at); }

  void finish_value(std::string_view text) {
    out_.end = offset_of(text) + static_cast<std::uint32_t>(text.size());
    if (out_.end - out_.begin > max_formula_bytes || out_.code.size() > 2 * max_formula_bytes) {
      fail(text, concat("the formula is over the size limit of ", max_formula_bytes / 1024, " KiB"));
    }
  }

  void enter(std::string_view at) {
    if (++depth_ > max_formula_depth)
      fail(at, concat("the formula nests more than ", max_formula_depth, " levels deep"));
  }
  void leave(std::string_view /*at*/) { --depth_; }

  void number(std::string_view text) {
    const auto value = parse_number(text);
    if (!value) fail(text, concat('\'', text.substr(0, 40), "' is not a number that can be held"));
    out_.push_number(*value, offset_of(text));
  }

  void quoted(std::string_view text) {
    out_.code.push_back(
        {.code = op::text, .offset = offset_of(text), .name = std::string{text.substr(1, text.size() - 2)}});
  }

  void name(std::string_view text) {
    if (text == "None") return out_.push(op::none, offset_of(text));
    if (std::find(reserved_words.begin(), reserved_words.end(), text) != reserved_words.end())
      expected(text, "a value");
    out_.push_name(text, no_subscript, offset_of(text));
  }

  void variable(std::string_view text) { out_.push_variable(text.substr(1), offset_of(text)); }

  void subscript(std::string_view text) {
    instruction& subscripted = out_.code.back();
    const auto index = parse_count(text);
    if (subscripted.code != op::name) fail(text, "None has no instances");
    if (index && *index <= max_subscript) {
      subscripted.subscript = static_cast<int>(*index);
    } else if (text == "channel" || text == "all") {
      subscripted.subscript = text == "all" ? all_channels : each_channel;
    } else {
      fail(text, concat("a subscript is a number up to ", max_subscript, ", 'channel' or 'all'"));
    }
  }

  /// Notes an operator until its last operand has been read.
  void open_operator(std::string_view text) { open_.push_back({text, 0}); }

  void close_prefix(std::string_view /*at*/) {
    const std::string_view symbol = pop().text;
    if (symbol != "+") out_.push(symbol == "-" ? op::negate : op::logical_not, offset_of(symbol));
  }

  void close_infix(std::string_view /*at*/) {
    const std::string_view symbol = pop().text;
    if (symbol == "&" || symbol == "|") {
      // In Python `a > 0 & b > 0` means `a > (0 & b) > 0`, which nobody intends.
      const std::size_t right = out_.code.size() - 1;
      if (!is_condition(out_.code[right].code) ||
          !is_condition(out_.code[out_.operand_start(right) - 1].code)) {
        fail(symbol, concat("both sides of ", symbol, " must be comparisons in parentheses"));
      }
    }
    out_.push(infix_operation(symbol), offset_of(symbol));
  }

  /// Keeps a comparison's right side, since `a < b < c` means `a < b and b < c`.
  void close_comparison(std::string_view at) {
    const auto first = static_cast<std::ptrdiff_t>(out_.operand_start(out_.code.size() - 1));
    compared_.assign(out_.code.begin() + first, out_.code.end());
    close_infix(at);
  }
  void open_chained(std::string_view text) {
    out_.code.insert(out_.code.end(), compared_.begin(), compared_.end());
    open_operator(text);
  }
  void close_chained(std::string_view at) {
    close_comparison(at);
    out_.push(op::logical_and, offset_of(at));
  }

  void open_call(std::string_view text) {
    if (std::find(function_names.begin(), function_names.end(), text) == function_names.end()) {
      nearest_name nearest{text};
      for (const std::string_view known : function_names) nearest.consider(known);
      fail(text, concat("unknown function ", text, nearest.suggestion()));
    }
    open_operator(text);
  }
  void argument(std::string_view /*at*/) { ++open_.back().arguments; }

  void close_call(std::string_view /*at*/) {
    const auto [function, arguments] = pop();
    const std::uint32_t offset = offset_of(function);
    if ((function == "MIN" || function == "MAX") && arguments > 1) {
      for (unsigned i = 1; i < arguments; ++i)
        out_.push(function == "MIN" ? op::smaller : op::larger, offset);
      return;
    }
    const op code = called_operation(function);
    const unsigned wanted = function == "MEDIAN" ? 1 : operand_count(code);
    if (arguments != wanted && (code != op::round || arguments != 1)) {
      fail(function, concat(function, " takes ", code == op::round ? "1 or " : "",
                            counted(wanted, "argument", "arguments"), ", not ", arguments));
    }
    if (arguments < operand_count(code)) out_.push_number(code == op::round ? 0 : 0.5, offset);
    if (code == op::quantile) check_fraction(function);
    out_.push(code, offset);
  }

 private:
  struct pending {
    std::string_view text;
    unsigned arguments;
  };

  static op look_up(std::initializer_list<std::pair<std::string_view, op>> table, std::string_view text) {
    return std::find_if(table.begin(), table.end(), [&](const auto& entry) { return entry.first == text; })
        ->second;
  }

  static op infix_operation(std::string_view symbol) {
    return look_up({{"+", op::add},
                    {"/", op::divide},
                    {"*", op::multiply},
                    {"-", op::subtract},
                    {"**", op::power},
                    {"!=", op::not_equal},
                    {"==", op::equal},
                    {"<", op::less},
                    {"<=", op::less_equal},
                    {">", op::greater},
                    {">=", op::greater_equal},
                    {"if", op::select},
                    {"and", op::logical_and},
                    {"&", op::logical_and},
                    {"or", op::logical_or},
                    {"|", op::logical_or}},
                   symbol);
  }

  static op called_operation(std::string_view function) {
    return function_operations.at(static_cast<std::size_t>(
        std::find(function_names.begin(), function_names.end(), function) - function_names.begin()));
  }

  /// A plain number is checked here, so that a metric file fails on loading; the compiler checks the rest.
  void check_fraction(std::string_view at) const {
    const instruction& last = out_.code.back();
    const instruction& before = out_.code[out_.code.size() - 2];
    const bool negative = last.code == op::negate && before.code == op::number && before.number > 0;
    if (negative || (last.code == op::number && last.number > 1)) fail(at, std::string{quantile_rule});
  }

  [[nodiscard]] std::uint32_t offset_of(std::string_view part) const {
    return static_cast<std::uint32_t>(part.data() - out_.source->text.data());
  }

  pending pop() {
    const pending last = open_.back();
    open_.pop_back();
    return last;
  }

  postfix out_;
  unsigned depth_ = 0;
  std::vector<pending> open_;
  std::vector<instruction> compared_;
};

}  // namespace wavemeter::detail
