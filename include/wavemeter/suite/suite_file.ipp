#pragma once

#include <wavemeter/core/files.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/suite/suite_file.hpp>

#include <algorithm>
#include <cmath>
#include <span>

namespace wavemeter::detail {

WAVEMETER_INLINE bool tolerance::allows(double saved, double now) const {
  return std::abs(now - saved) <= std::max(absolute, relative * std::abs(saved));
}

inline bool matches_wildcards(std::string_view pattern, std::string_view text) {
  const std::vector<std::string_view> parts = split(pattern, '*');
  if (parts.size() == 1) return pattern == text;
  if (!text.starts_with(parts.front())) return false;
  text.remove_prefix(parts.front().size());
  for (const std::string_view part : std::span{parts}.subspan(1, parts.size() - 2)) {
    const std::size_t at = text.find(part);
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + part.size());
  }
  return text.ends_with(parts.back());
}

inline bool covers_name(std::string_view pattern, std::string_view name, std::string_view separators) {
  if (pattern.empty()) return true;
  for (auto end = name.find_first_of(separators);; end = name.find_first_of(separators, end + 1)) {
    if (matches_wildcards(pattern, name.substr(0, end))) return true;
    if (end == std::string_view::npos) return false;
  }
}

WAVEMETER_INLINE bool covers_workload(std::string_view pattern, std::string_view name) {
  if (pattern.size() > 1 && pattern.ends_with('/')) pattern.remove_suffix(1);
  return covers_name(pattern, name, "/");
}

WAVEMETER_INLINE bool covers_key(std::string_view pattern, std::string_view key) {
  return covers_name(pattern, key, ".[");
}

WAVEMETER_INLINE bool suite_rules::skips_workload(std::string_view workload) const {
  return std::any_of(skips.begin(), skips.end(),
                     [&](const suite_rule& rule) { return covers_workload(rule.workload, workload); });
}

WAVEMETER_INLINE tolerance suite_rules::tolerance_for(std::string_view workload, std::string_view key) const {
  tolerance allowed;
  for (const suite_rule& rule : tolerances) {
    if (!covers_workload(rule.workload, workload) || !covers_key(rule.metric, key)) continue;
    allowed = {rule.absolute.value_or(0), rule.relative.value_or(tolerance{}.relative)};
  }
  return allowed;
}

/// The words of a line, up to any comment. Quotes keep spaces in a word.
inline std::vector<std::string> suite_words(std::string_view line, const source_position& where) {
  std::vector<std::string> words;
  for (line = trim(line); !line.empty() && line.front() != '#'; line = trim(line)) {
    const bool quoted = line.front() == '"';
    if (quoted) line.remove_prefix(1);
    const std::size_t end = line.find_first_of(quoted ? "\"" : " \t");
    if (quoted && end == std::string_view::npos) throw error{where, "the quotation has no end"};
    if (end == 0) throw error{where, "the quotation is empty"};
    words.emplace_back(line.substr(0, end));
    line.remove_prefix(end == std::string_view::npos ? line.size() : end + 1);
  }
  return words;
}

inline double tolerance_bound(std::string_view word, bool is_relative, const source_position& where) {
  const bool percent = is_relative && word.ends_with('%');
  const auto bound = parse_number(word.substr(0, word.size() - (percent ? 1 : 0)));
  if (!bound || *bound < 0)
    throw error{where, fmt::format("expected a number that is not negative, not \"{}\"", word)};
  return percent ? *bound / 100 : *bound;
}

inline suite_rule tolerance_rule(std::span<const std::string> words, const source_position& where) {
  suite_rule rule{.where = where};
  for (; !words.empty(); words = words.subspan(2)) {
    const std::string& name = words[0];
    const std::string value = words.size() > 1 ? words[1] : "";
    if (name == "absolute" && !rule.absolute) {
      rule.absolute = tolerance_bound(value, false, where);
    } else if (name == "relative" && !rule.relative) {
      rule.relative = tolerance_bound(value, true, where);
    } else if (name == "workload" && rule.workload.empty()) {
      rule.workload = value;
    } else if (name == "metric" && rule.metric.empty()) {
      rule.metric = value;
    } else {
      throw error{
          where, fmt::format("expected absolute, relative, workload or metric, each at most once, not \"{}\"",
                             name)};
    }
    if (value.empty()) throw error{where, fmt::format("expected a pattern after {}", name)};
  }
  if (!rule.absolute && !rule.relative) throw error{where, "a tolerance needs absolute or relative"};
  return rule;
}

inline void add_suite_line(suite_rules& rules, std::span<const std::string> words,
                           const source_position& where) {
  const std::string& keyword = words.front();
  const std::span<const std::string> rest = words.subspan(1);
  if (keyword == "tolerance") {
    rules.tolerances.push_back(tolerance_rule(rest, where));
  } else if (keyword == "skip") {
    for (const std::string& pattern : rest) rules.skips.push_back({.workload = pattern, .where = where});
  } else if (keyword == "blocks") {
    rules.blocks.insert(rules.blocks.end(), rest.begin(), rest.end());
  } else if (keyword == "by") {
    if (rest.size() != 1 || rest.front() != "kernel") throw error{where, "expected by kernel"};
    rules.by_kernel = true;
  } else if (keyword != "format") {
    throw error{where, fmt::format("expected format, blocks, by, skip or tolerance, not \"{}\"", keyword)};
  } else if (rest.size() != 1 || parse_count(rest.front()) != suite_file_version) {
    throw error{where,
                fmt::format("this version of wavemeter reads suite files of format {}", suite_file_version)};
  }
  if (rest.empty()) throw error{where, fmt::format("expected something after {}", keyword)};
}

WAVEMETER_INLINE suite_rules read_suite_file(const std::filesystem::path& path) {
  const std::string text = read_text_file(path, std::size_t{16} << 20U);
  suite_rules rules;
  source_position where{.file = path.string()};
  for (const std::string_view line : split(text, '\n')) {
    ++where.line;
    const std::vector<std::string> words = suite_words(line, where);
    if (!words.empty()) add_suite_line(rules, words, where);
  }
  const auto specificity = [](const suite_rule& rule) {
    return std::pair{!rule.metric.empty(), !rule.workload.empty()};
  };
  sort_stably(rules.tolerances,
              [&](const suite_rule& a, const suite_rule& b) { return specificity(a) < specificity(b); });
  return rules;
}

}  // namespace wavemeter::detail
