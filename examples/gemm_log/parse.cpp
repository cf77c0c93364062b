// Both forms are first split into arguments, which are then read by name in one way.

#include "../logs/fields.hpp"
#include "call.hpp"
#include "types.hpp"

#include <wavemeter/core/numbers.hpp>

#include <algorithm>
#include <charconv>

namespace gemm {
namespace {

constexpr auto npos = std::string_view::npos;

/// The arguments that matter here. The five types are in the order of `call::types`.
enum class field {
  // clang-format off
  a_type, b_type, c_type, d_type, compute_type, precision, function, trans_a, trans_b, m, n, k, batch,
  alpha, beta, beta_imaginary, lda, ldc, call_count, api_method, other
  // clang-format on
};

struct field_name {
  std::string_view name{};
  field meaning = field::other;
};

/// An open hash table, since every argument of every record is looked up.
class field_names {
 public:
  constexpr field_names(std::initializer_list<field_name> names) {
    for (const field_name& each : names) slots_.at(place_of(each.name)) = each;
  }

  [[nodiscard]] constexpr field operator[](std::string_view name) const {
    return slots_[place_of(name)].meaning;
  }

 private:
  /// Where the name is, or would be.
  [[nodiscard]] constexpr std::uint8_t place_of(std::string_view name) const {
    auto place = static_cast<std::uint8_t>(logs::short_code(name) * 0x9E3779B97F4A7C15U >> 56U);
    while (!slots_[place].name.empty() && !logs::same_word(slots_[place].name, name)) ++place;
    return place;
  }

  std::array<field_name, 256> slots_{};
};

field field_named(std::string_view name) {
  using enum field;
  // clang-format off
  static constexpr field_names fields{
      {"f", function}, {"function", function}, {"r", precision}, {"precision", precision},
      {"transposeA", trans_a}, {"transA", trans_a}, {"transposeB", trans_b}, {"transB", trans_b},
      {"m", m}, {"M", m}, {"sizem", m}, {"n", n}, {"N", n}, {"sizen", n}, {"k", k}, {"K", k}, {"sizek", k},
      {"batch", batch}, {"batch_count", batch}, {"alpha", alpha}, {"beta", beta}, {"betai", beta_imaginary},
      {"a_type", a_type}, {"b_type", b_type}, {"c_type", c_type}, {"d_type", d_type},
      {"compute_type", compute_type}, {"composite_compute_type", compute_type},
      {"lda", lda}, {"ldc", ldc}, {"call_count", call_count}, {"api_method", api_method}};
  // clang-format on
  while (name.starts_with('-')) name.remove_prefix(1);
  return fields[name];
}

/// A call's arguments by meaning.
class field_values {
 public:
  explicit field_values(const std::vector<argument>& arguments) {
    for (const argument& given : arguments) {
      const field which = field_named(given.name);
      if (which == field::other) continue;
      lacks_value_ = lacks_value_ || given.value.empty();
      values_.at(index(which)) = given.value;
      ++counts_.at(index(which));
      last_ = which;
    }
  }

  [[nodiscard]] bool has(field which) const { return count(which) > 0; }
  [[nodiscard]] unsigned count(field which) const { return counts_.at(index(which)); }
  [[nodiscard]] std::string_view get(field which, std::string_view otherwise = {}) const {
    return has(which) ? values_.at(index(which)) : otherwise;
  }
  [[nodiscard]] bool has_sizes() const { return has(field::m) && has(field::n) && has(field::k); }
  [[nodiscard]] bool lacks_value() const { return lacks_value_; }
  [[nodiscard]] field last() const { return last_; }

 private:
  static constexpr std::size_t index(field which) { return static_cast<std::size_t>(which); }
  static constexpr auto field_count = static_cast<std::size_t>(field::other);

  std::array<std::string_view, field_count> values_{};
  std::array<unsigned, field_count> counts_{};
  field last_ = field::other;
  bool lacks_value_ = false;
};

bool is_flag(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && (word[1] == '-' || logs::is_letter(word[1])) &&
         !logs::same_word(word, "-nan") && !logs::same_word(word, "-inf");
}

/// A comment, a redirection or the next command of a replay script.
bool ends_command(std::string_view word) {
  static constexpr logs::byte_set starts_other{
      [](char c) { return c == '#' || c == '>' || c == '|' || c == '&' || c == ';'; }};
  return starts_other(word[0]) || (word.size() > 1 && word[1] == '>' && (word[0] == '1' || word[0] == '2'));
}

/// Tells whether the command came to a proper end, with no other output run into it.
bool split_command(std::string_view rest, bool interrupted, std::vector<argument>& out) {
  if (rest.ends_with("./")) rest.remove_suffix(2);
  const bool has_equals = rest.find('=') != npos;
  bool has_ended = !interrupted;
  logs::for_each_word(rest, [&](std::string_view word) {
    if (ends_command(word)) {
      has_ended = true;
      return false;
    }
    const bool is_last = word.back() == ';';
    if (is_last) {
      word.remove_suffix(1);
      has_ended = true;
    }
    if (is_flag(word)) {
      const std::size_t equals = has_equals ? word.find('=') : npos;
      argument& added = out.emplace_back();
      added.name = word.substr(0, equals);
      if (equals != npos) added.value = word.substr(equals + 1);
    } else if (!out.empty() && out.back().value.empty()) {
      out.back().value = word;
    } else {
      has_ended = false;
      return false;
    }
    return !is_last;
  });
  return has_ended;
}

std::string_view unquoted(std::string_view word) {
  word = logs::without_blanks(word);
  const bool quoted = word.size() > 1 && (word[0] == '"' || word[0] == '\'') && word.back() == word[0];
  return quoted ? word.substr(1, word.size() - 2) : word;
}

/// Splits `: name, key: value, ...`, which is what follows the marker.
void split_mapping(std::string_view rest, std::vector<argument>& out) {
  logs::for_each_record_field(rest, ',', [&](std::string_view entry) {
    const std::size_t colon = entry.find(':');
    if (out.empty()) {
      out.push_back({"function", unquoted(entry.substr(colon + 1))});
    } else if (colon != npos) {
      out.push_back({unquoted(entry.substr(0, colon)), unquoted(entry.substr(colon + 1))});
    }
  });
}

bool is_name(std::string_view word) {
  return !word.empty() && word.size() < 100 &&
         std::all_of(word.begin(), word.end(), [](char c) { return logs::is_letter_or_digit(c); });
}

bool read_size(std::string_view word, std::int64_t& out) {
  const auto parsed = std::from_chars(word.data(), word.data() + word.size(), out);
  return parsed.ec == std::errc{} && parsed.ptr == word.data() + word.size();
}

bool read_transpose(std::string_view word, char& out) {
  out = word.size() == 1 ? static_cast<char>(word[0] & ~('a' ^ 'A')) : '?';
  return out == 'N' || out == 'T' || out == 'C';
}

/// A grouped GEMM repeats the sizes, and perhaps the batch, for each member.
bool read_members(const field_values& given, call& out) {
  const unsigned members = given.count(field::m);
  if (out.from != library::hipblaslt || given.count(field::n) != members ||
      given.count(field::k) != members) {
    return false;
  }
  out.shapes.resize(members, shape{out.shapes.front()});
  const auto read_each = [&](field which, std::int64_t shape::* size) {
    auto member = out.shapes.begin();
    return std::all_of(out.arguments.begin(), out.arguments.end(), [&](const argument& one) {
      return field_named(one.name) != which || read_size(one.value, (*member++).*size);
    });
  };
  return read_each(field::m, &shape::m) && read_each(field::n, &shape::n) && read_each(field::k, &shape::k) &&
         (given.count(field::batch) != members || read_each(field::batch, &shape::batch));
}

bool read_shapes(const field_values& given, call& out) {
  constexpr std::string_view default_size = "128";
  shape& size = out.shapes.emplace_back();
  const bool valid = read_transpose(given.get(field::trans_a, "N"), size.trans_a) &&
                     read_transpose(given.get(field::trans_b, "N"), size.trans_b) &&
                     read_size(given.get(field::m, default_size), size.m) &&
                     read_size(given.get(field::n, default_size), size.n) &&
                     read_size(given.get(field::k, default_size), size.k) &&
                     read_size(given.get(field::batch, "1"), size.batch);
  const bool repeats = std::max({given.count(field::m), given.count(field::n), given.count(field::k)}) > 1;
  return valid && (!repeats || read_members(given, out));
}

bool read_types(const field_values& given, std::string_view named_type, call& out) {
  const bool is_lt = out.from == library::hipblaslt;
  if (named_type.empty()) named_type = is_lt ? "f16_r" : "f32_r";
  const std::string_view precision = canonical_type(given.get(field::precision, named_type));
  const bool is_precision_valid = is_name(precision);
  for (std::size_t i = 0; i < out.types.size(); ++i) {
    const auto which = static_cast<field>(i);
    const bool is_own = given.has(which) || (is_lt && which == field::compute_type);
    const std::string_view type = is_own ? canonical_type(given.get(which, "f32_r")) : precision;
    if (!(is_own ? is_name(type) : is_precision_valid)) return false;
    out.types.at(i) = type;
  }
  return true;
}

/// A value that is not a number counts as not zero.
bool is_zero(std::string_view value) {
  return logs::same_word(value, "0") || wavemeter::parse_number(value) == 0.0;
}

/// The libraries log a call before they check it. The limit is far beyond any GPU's memory.
bool is_possible(const shape& size) {
  double volume = 1;
  for (const std::int64_t extent : {size.m, size.n, size.k, size.batch}) {
    if (extent < 0) return false;
    volume *= std::max(1.0, static_cast<double>(extent));
  }
  return volume < 0x1p60;
}

verdict read_gemm(const field_values& given, std::string_view named_type, call& out) {
  if (given.lacks_value() || !read_shapes(given, out) || !read_types(given, named_type, out)) {
    return verdict::incomplete;
  }
  out.reads_c = !is_zero(given.get(field::beta, "0")) || !is_zero(given.get(field::beta_imaginary, "0"));
  if (std::all_of(out.shapes.begin(), out.shapes.end(), is_possible)) return verdict::call;
  out.shapes.clear();
  return verdict::rejected;
}

// A person may leave any argument to its default, but the libraries log them all, in a fixed order. So a
// command that starts as the library's do and then stops short has lost its end.

bool rocblas_stops_short(const field_values& given, std::string_view function, bool ended) {
  const bool extended = function.find("_ex") != npos;
  const bool logged = given.has(field::trans_a) && (extended || given.has(field::precision));
  if (!ended) {
    if (!logged) return !given.has_sizes();
    return !given.has_sizes() || !given.has(extended ? field::compute_type : field::ldc) ||
           (function.find("batched") != npos && !given.has(field::batch));
  }
  if (!logged) return false;
  if (given.has(field::alpha) && given.has(field::lda))
    return !given.has(field::beta) && !given.has(field::ldc);
  const field last = given.last();
  const bool at_transposes = !given.has(field::m) && (last == field::trans_a || last == field::trans_b);
  const bool at_sizes =
      given.has(field::trans_b) && given.has(field::m) && (last == field::m || last == field::n);
  return !given.has(field::k) && (at_transposes || at_sizes);
}

bool hipblaslt_stops_short(const field_values& given, bool ended) {
  const bool logged = given.has(field::api_method);
  if (!logged) return !ended && !given.has_sizes();
  if (!given.has_sizes() || (!ended && !given.has(field::compute_type))) return true;
  return (given.has(field::lda) && !given.has(field::trans_b)) ||
         (given.has(field::a_type) && given.has(field::lda) && !given.has(field::d_type));
}

/// The first flag after the function and its type, cut in the middle.
bool is_start_of_flag(const argument& last) {
  return last.value.empty() && std::string_view{"--transposeA"}.starts_with(last.name);
}

verdict parse_command(const logs::record& found, call& out) {
  if (found.text.find("# source=") != npos) return verdict::internal;
  const bool ended = split_command(found.text, found.interrupted, out.arguments);
  if (out.arguments.empty()) {
    const std::string_view rest = logs::without_blanks(found.text);
    const bool cut = rest == "-" || (found.interrupted && (rest.empty() || rest == "./"));
    return cut ? verdict::incomplete : verdict::unrelated;
  }

  if (is_start_of_flag(out.arguments.back())) return verdict::incomplete;
  const field_values given{out.arguments};
  if (out.from == library::hipblaslt) {
    out.function = "matmul";
    return hipblaslt_stops_short(given, ended) ? verdict::incomplete : read_gemm(given, {}, out);
  }
  out.function = given.get(field::function);
  // A name that nothing follows may be the start of a longer one.
  if (!is_name(out.function) || (!ended && out.arguments.size() == 1)) return verdict::incomplete;
  const function_name name = read_function_name(out.function);
  if (!name.is_gemm) return verdict::call;
  return rocblas_stops_short(given, out.function, ended) ? verdict::incomplete
                                                         : read_gemm(given, name.type, out);
}

verdict parse_mapping(const logs::record& found, call& out) {
  const std::size_t end = found.text.find('}');
  split_mapping(found.text.substr(0, end), out.arguments);
  out.function = out.arguments.front().value;
  const bool is_lt = out.from == library::hipblaslt;
  if (is_lt ? out.function != "matmul" : found.text.find(':') > 1) return verdict::unrelated;

  const field_values given{out.arguments};
  const auto count = wavemeter::parse_count(given.get(field::call_count, "1"));
  if (end == npos || !count || !is_name(out.function)) return verdict::incomplete;
  if (__builtin_mul_overflow(out.count, *count, &out.count)) return verdict::incomplete;
  const function_name name = read_function_name(out.function);
  if (!is_lt && !name.is_gemm) return verdict::call;
  return given.has_sizes() ? read_gemm(given, name.type, out) : verdict::incomplete;
}

}  // namespace

[[gnu::flatten]] verdict parse(const logs::record& found, call& out) {
  out.from = found.marker.starts_with("rocblas") ? library::rocblas : library::hipblaslt;
  out.logged_as = found.marker.ends_with("-bench") ? form::bench : form::profile;
  out.count = found.repeats;
  out.arguments.clear();
  out.shapes.clear();
  return out.logged_as == form::bench ? parse_command(found, out) : parse_mapping(found, out);
}

}  // namespace gemm
