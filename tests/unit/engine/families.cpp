// An arch of another family gets nothing that was written for the Instinct GPUs by `+` or by a panel.

#include <support/catch.hpp>
#include <wavemeter/arch/archs.hpp>
#include <wavemeter/arch/generated/catalog_text.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/listing.hpp>
#include <wavemeter/parse/formula.hpp>

#include <set>

namespace {

namespace wm = wavemeter;

constexpr std::array<wm::counter_info, 2> few{{{"SQ_WAVES"}, {"GRBM_GUI_ACTIVE"}}};
constexpr wm::schema_info first_other{"gfx9990", few, "other"};
constexpr wm::schema_info second_other{"gfx9991", few, "other"};

wm::catalog with_another_family(const std::string& text) {
  std::vector<const wm::schema_info*> archs{wm::gpu_schemas().begin(), wm::gpu_schemas().end()};
  archs.insert(archs.end(), {&first_other, &second_other});
  wm::catalog metrics{wm::detail::catalog_model{archs}};
  std::string builtin;
  for (const auto& file : wm::detail::catalog_files) builtin += file.text;
  metrics.add_text(builtin);
  metrics.add_text(text);
  return metrics;
}

std::string archs_with_waves(const wm::catalog& metrics) {
  std::string names;
  for (const wm::schema_info* schema : model_of(metrics).schemas) {
    if (!metrics.counters(wm::runtime("my.x"), *schema).empty()) names.append(schema->name).append(" ");
  }
  return names;
}

}  // namespace

TEST_CASE("a plus and a family's name stay within the family") {
  const auto on = [](const std::string& archs) {
    return archs_with_waves(with_another_family("metric my.x on " + archs + " = SQ_WAVES = 0"));
  };
  CHECK(on("gfx942+") == "gfx942 gfx950 ");
  CHECK(on("gfx9991+ gfx906") == "gfx906 gfx9991 ");
  CHECK(on("other") == "gfx9990 gfx9991 ");
  CHECK_THROWS_WITH(on("instinkt"), mentions("did you mean instinct"));
}

TEST_CASE("a file's own name for some archs goes before a family's") {
  CHECK(archs_with_waves(with_another_family(
            "archs instinct = gfx908 metric my.x on instinct = SQ_WAVES = 0")) == "gfx908 ");
}

TEST_CASE("an arch shows the panels of its own family") {
  const wm::catalog metrics = with_another_family(R"(metric my.x = SQ_WAVES
      panel 2 "System Speed-of-Light" on other table 1 "Waves" "Waves" my.x)");
  std::set<std::string> rows;
  for (const wm::listed_metric& entry : wm::list_metrics(second_other, {.metrics = &metrics})) {
    if (!entry.key.empty() && !entry.id.starts_with("99.")) rows.insert(entry.id + ' ' + entry.key);
  }
  CHECK(rows == std::set<std::string>{"2.1.0 my.x"});
  CHECK(wm::list_metrics(*wm::find_schema("gfx90a"), {.blocks = {"2.1.0"}, .metrics = &metrics}).back().key ==
        "valu.flops");
}
