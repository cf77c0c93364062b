// Tells generate.py, as JSON, what only the library's grammar and its catalogue know: what each key means on
// each arch, the catalogue as it is stored, and the code of each formula that is given as an argument. It
// includes no header that is generated from its output.

#include "catalog_writer.hpp"
#include "spelling.hpp"

#include <wavemeter/catalog/definitions/builtin.hpp>
#include <wavemeter/catalog/definitions/check.hpp>
#include <wavemeter/expr/faults.hpp>
#include <wavemeter/parse/formula.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace {

using namespace wavemeter::detail;

std::string json_text(std::string_view text) {
  return concat('"', replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), '"');
}

std::string spelt(const catalog_model& model, const postfix& formula) {
  return json_text(
      typed_spelling::of(formula, [&](std::string_view key) { return model.find(key)->per_channel; }));
}

std::string definition_of(const catalog_model& model, const definition& entry) {
  std::vector<std::string> archs;
  for (const wavemeter::schema_info* schema : model.schemas) {
    const postfix* const formula = model.meaning(entry.key, schema).formula;
    if (formula == nullptr) continue;
    std::vector<std::string> cautions;
    for (const caution* said : model.extras(entry.key, schema).cautions)
      cautions.push_back(concat('[', json_text(said->text), ", ", said->is_warning ? "true" : "false", ']'));
    archs.push_back(
        concat('"', schema->name, "\": [", spelt(model, *formula), ", [", join(cautions, ", "), "]]"));
  }
  return concat('"', entry.key, "\": {\"is_metric\": ", entry.is_metric ? "true" : "false",
                ", \"per_channel\": ", entry.per_channel ? "true" : "false",
                ", \"unit\": ", json_text(entry.unit), ", \"archs\": {", join(archs, ", "), "}}");
}

std::string steps_of(const catalog_model& model, const char* text) {
  const postfix formula = code_of(wavemeter::runtime(text));
  std::vector<std::string> steps;
  for (const instruction& at : formula.code) {
    if (at.code == op::variable && !is_variable(at.name))
      throw formula.error_at(at, unknown_variable_fault(at.name));
    const bool is_column = model.knows_counter(at.name) || !launch_field_name(at.name).empty();
    if (at.code == op::text || (at.code == op::name && (!is_column || at.subscript != no_subscript)))
      throw formula.error_at(at, "expected a whole counter, a launch field or a variable");
    steps.push_back(concat('[', static_cast<int>(at.code), ", \"", at.number, "\", \"", at.name, "\"]"));
  }
  return concat("[[", join(steps, ", "), "], ", spelt(model, formula), ']');
}

}  // namespace

int main(int argc, char** argv) try {
  catalog_model model = read_builtin_catalog();
  check_catalog(model);
  std::vector<std::string> keys;
  keys.reserve(model.entries.size());
  for (const definition& entry : model.entries) keys.push_back(definition_of(model, entry));
  std::vector<std::string> formulas;
  for (int i = 1; i < argc; ++i) formulas.push_back(steps_of(model, argv[i]));
  std::cout << "{\"keys\": {" << join(keys, ", ") << "}, \"formulas\": [" << join(formulas, ", ")
            << "], \"stored\": " << json_text(catalog_writer::text_of(model)) << "}\n";
} catch (const wavemeter::error& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
