// The built-in catalogue is read from its stored form, which must give what the parser does.

#include "../../../configs/catalog_writer.hpp"

#include <support/catch.hpp>
#include <wavemeter/catalog/catalog.hpp>

namespace {

namespace wm = wavemeter;

const wm::catalog& parsed_catalog() {
  static const wm::catalog parsed{wm::detail::read_builtin_catalog()};
  return parsed;
}

}  // namespace

TEST_CASE("the stored catalogue has all that the parsed one has") {
  const wm::detail::catalog_model& stored = model_of(wm::catalog::builtin());
  const wm::detail::catalog_model& parsed = model_of(parsed_catalog());
  const bool is_same =
      wm::detail::catalog_writer::text_of(stored) == wm::detail::catalog_writer::text_of(parsed);
  CHECK(is_same);
  CHECK(stored.schemas == parsed.schemas);
  CHECK(stored.lineage.edition == parsed.lineage.edition);
}

TEST_CASE("a stored formula keeps its text, and the places that errors point to") {
  const wm::detail::catalog_model& stored = model_of(wm::catalog::builtin());
  const auto described = [](const wm::detail::definition& entry) {
    const wm::detail::postfix& formula = entry.formulas.back().formula;
    std::string all = wm::detail::concat(entry.where.source->name, entry.where.offset, formula.text());
    for (const wm::detail::instruction& at : formula.code)
      all += wm::detail::concat(' ', at.offset, at.name, at.subscript, at.number, at.unit);
    return all;
  };
  for (const wm::detail::definition& entry : model_of(parsed_catalog()).entries)
    REQUIRE(described(*stored.find(entry.key)) == described(entry));
  for (const wm::detail::definition& figure : model_of(parsed_catalog()).figures)
    REQUIRE(described(*stored.find_figure(figure.key)) == described(figure));
}
