#pragma once

// Formulas that AMD's newer panel files share, and the functions that combine them.

#include <wavemeter/ext/formats/yaml_document.hpp>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

class collectables {
 public:
  /// Either `collectables: {NAME: {formula: ...}}`, for `_collect.NAME`, or `NAME: formula`, for `$NAME`.
  void add_file(yaml_document& file) {
    const yaml_map top = file.map(file.root());
    for (const auto& [name, entry] : has(top, "collectables") ? file.map(find(top, "collectables")) : top) {
      if (entry.IsMap())
        formulas_["_collect." + name] = file.text(file.required(entry, file.map(entry), "formula"));
      if (!entry.IsMap()) formulas_['$' + name] = file.text(entry);
    }
  }

  /// The formula in the plain language. What is wrong with it is left for the parser to say.
  [[nodiscard]] std::string written_out(std::string_view formula) const {
    std::string out;
    write_out(formula, out, 0);
    return out;
  }

 private:
  static constexpr unsigned max_depth = 32;
  /// Twice what the parser takes.
  static constexpr std::size_t max_bytes = std::size_t{128} << 10U;

  static std::string_view word_at_start(std::string_view text) {
    std::size_t end = text.starts_with('$') ? 1 : 0;
    while (end < text.size() && (is_name_part(text[end]) || text[end] == '.')) ++end;
    return text.substr(0, end == 0 ? 1 : end);
  }

  /// What joins the arguments of a function; empty for one of the language's own.
  static std::string_view joint_of(std::string_view function) {
    if (function == "COLLECT_SUM") return ") + (";
    return function == "COLLECT_RATIO" ? ") / (" : "";
  }

  void write_out(std::string_view rest, std::string& out, unsigned depth) const {
    if (depth > max_depth) throw error{"the collectables refer to each other in a cycle, or too deeply"};
    std::vector<std::string_view> joints{""};
    std::string_view next_joint;
    while (!rest.empty() && out.size() < max_bytes) {
      const std::string_view word = word_at_start(rest);
      rest.remove_prefix(word.size());
      if (const auto named = formulas_.find(word); named != formulas_.end()) {
        write_out(named->second, out += '(', depth + 1);
        out += ')';
      } else if (!joint_of(word).empty()) {
        next_joint = joint_of(word);
      } else if (word == "(") {
        out += joints.emplace_back(std::exchange(next_joint, {})).empty() ? "(" : "((";
      } else if (word == ")" && joints.size() > 1) {
        out += joints.back().empty() ? ")" : "))";
        joints.pop_back();
      } else {
        out += word == "," && !joints.back().empty() ? joints.back() : word;
      }
    }
  }

  std::map<std::string, std::string, std::less<>> formulas_;
};

}  // namespace wavemeter::detail
