// For every arch and every metric, the template gives what the engine gives.

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/arch/figures.hpp>
#include <wavemeter/arch/generated/all_archs.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/summarize.hpp>
#include <wavemeter/eval/summary/summary_data.hpp>
#include <wavemeter/expr/templates/metric.hpp>
#include <wavemeter/parse/formula.hpp>
#include <wavemeter/read/load.hpp>
#include <wavemeter/read/system.hpp>
#include <wavemeter/views/borrowed_table.hpp>
#include <wavemeter/views/dispatch.hpp>

#include <support/catch.hpp>
#include <support/files.hpp>

#include <cmath>
#include <deque>
#include <random>

namespace {

namespace wm = wavemeter;
namespace typed = wm::detail::typed;

template <class Gpu>
constexpr auto keys_of = [] {
  struct {
    std::array<std::string_view, 1024> keys{};
    std::size_t count = 0;
  } found;
  const char* start = Gpu::metric_keys;
  for (const char* at = start; *at != 0; ++at) {
    if (*at == ' ') found.keys[found.count++] = {std::exchange(start, at + 1), at};
  }
  return found;
}();

constexpr int some_channel = 13;

/// A `metric_tag` of any arch.
struct metric_template {
  std::string_view key;
  const typed::key_facts* facts;
  double (*evaluate)(const typed::any_record&, int);
};

/// A dispatch of a profile, as the entries of a record that has just what one metric reads.
class dispatch_record {
 public:
  /// Where several passes have a counter, `pass` is the one to take it from.
  dispatch_record(wm::detail::table_row at, wm::detail::pass_id pass)
      : at_{at},
        pass_{pass},
        figures_{wm::figures_of<wm::schema<"any">>(at.data->system())},
        ranges_(typed::slot_of({typed::input_kind::counter, at.data->schema()->counters.size()})) {}

  double value_of(const metric_template& metric) {
    const int channel = metric.facts->per_channel ? some_channel : wm::detail::no_subscript;
    add_inputs(*metric.facts);
    return metric.evaluate({{inputs_.data(), ranges_.data()}, entries_.data(), &figures_}, channel);
  }

 private:
  void add_inputs(const typed::key_facts& facts) {
    for (const typed::step& leaf : facts.formula) {
      if (leaf.is_defined()) {
        add_inputs(*leaf.defined);
      } else if (leaf.code == wm::detail::op::name && ranges_[typed::slot_of(leaf.input)].end == 0) {
        add_input(leaf);
      }
    }
  }

  void add_input(const typed::step& leaf) {
    const int instance = leaf.instance == wm::detail::each_channel ? some_channel : leaf.instance;
    const std::string name = wm::detail::concat(leaf.name, leaf.as_sum ? "_sum" : "");
    const auto first = static_cast<unsigned>(entries_.size());
    for (const auto part :
         at_.data->columns().resolve(name, instance, pass_, at_.data->system().total_l2_chan)) {
      entries_.push_back({at_.data->value(part, at_.row), std::max(instance, typed::whole_counter), false});
      inputs_.push_back(leaf.input);
    }
    if (entries_.size() > first)
      ranges_[typed::slot_of(leaf.input)] = {first, static_cast<unsigned>(entries_.size())};
  }

  wm::detail::table_row at_;
  wm::detail::pass_id pass_;
  wm::system_figures figures_;
  std::vector<typed::entry_range> ranges_;
  std::vector<typed::record_entry> entries_;
  std::vector<typed::input_id> inputs_;
};

template <class Gpu, std::size_t Index>
constexpr metric_template template_at() {
  constexpr std::string_view key = keys_of<Gpu>.keys[Index];
  constexpr auto metric = typed::metric_of<Gpu, wm::detail::fixed_string<key.size() + 1>{key}>();
  return {key, metric.compiled->facts, metric.compiled->evaluate};
}

template <class Gpu, std::size_t... Indices>
std::vector<metric_template> templates_of(std::index_sequence<Indices...> /*all*/) {
  return {template_at<Gpu, Indices>()...};
}

template <class... Gpus>
std::map<const wm::schema_info*, std::vector<metric_template>> all_templates(
    wm::detail::arch_list<Gpus...> /*archs*/) {
  return {{&Gpus::info, templates_of<Gpus>(std::make_index_sequence<keys_of<Gpus>.count>{})}...};
}

const std::vector<metric_template>& templates_on(const wm::schema_info& schema) {
  static const auto by_arch = all_templates(wm::detail::all_archs{});
  return by_arch.at(&schema);
}

std::vector<wm::any_formula> keys_on(const wm::schema_info& schema) {
  std::vector<wm::any_formula> keys;
  for (const metric_template& each : templates_on(schema))
    keys.push_back(wm::runtime(wm::detail::subscripted(
        each.key, each.facts->per_channel ? some_channel : wm::detail::no_subscript)));
  return keys;
}

/// A formula with an accumulator reads that pass.
wm::detail::pass_id pass_of(const wm::any_formula& key, const wm::any_profile& profile) {
  const wm::detail::column_index& columns = table_of(profile).columns();
  for (const std::string& counter : wm::catalog::builtin().counters(key, *profile.schema())) {
    const auto column = columns.find(counter);
    if (column && counter.ends_with("_ACCUM")) return columns.columns()[*column].pass;
  }
  return wm::detail::any_pass;
}

/// Returns how many metrics had no value to compare; those have none by either way.
std::size_t check_templates(const wm::any_profile& profile) {
  const std::vector<metric_template>& templates = templates_on(*profile.schema());
  const std::vector<wm::any_formula> keys = keys_on(*profile.schema());
  std::set<std::string_view> compared;
  for (wm::detail::row_index row = 0; row < profile.size(); ++row) {
    const wm::dispatch_id id = table_of(profile).id(row);
    const std::vector<wm::result> expected =
        wm::evaluate_all(keys, wm::select(profile, {.dispatches = {std::to_string(id.value)}})).values;
    for (std::size_t i = 0; i < templates.size(); ++i) {
      const double value =
          dispatch_record{{&table_of(profile), row}, pass_of(keys[i], profile)}.value_of(templates[i]);
      CAPTURE(templates[i].key, row, value, *expected[i]);
      REQUIRE(std::isnan(value) == !expected[i].has_value());
      if (!expected[i]) continue;
      REQUIRE(std::abs(value - *expected[i]) <= 1e-12 * std::abs(*expected[i]));
      compared.insert(templates[i].key);
    }
  }
  return templates.size() - compared.size();
}

wm::system_info whole_system(const wm::schema_info& schema) {
  wm::system_info system = wm::system_of_gpu("MI210");
  system.gpu_arch = schema.name;
  system.total_l2_chan = 16;
  system.num_gl1c = 4;
  return system;
}

}  // namespace

TEST_CASE("on synthetic counters, every template equals the engine") {
  std::mt19937 random{3};
  for (const wm::schema_info* schema : wm::gpu_schemas()) {
    CAPTURE(schema->name);
    std::deque<std::array<double, 3>> values;
    std::vector<wm::detail::lent_column> columns;
    const auto add = [&](const std::string& name) {
      const auto some = [&] { return static_cast<double>(1 + random() % 100'000); };
      values.push_back({some(), random() % 2 == 0 ? some() : 0, random() % 9 != 0 ? some() : std::nan("")});
      columns.push_back({name, values.back()});
    };
    for (const wm::detail::launch_field& field : wm::detail::launch_fields) add(std::string{field.name});
    for (const wm::counter_info& counter : schema->counters) {
      // The engine pools a counter that is tested against None only over the dispatches that have it.
      if (counter.name.starts_with("TCC_EA1")) continue;
      add(std::string{counter.name});
      for (int i = 0; i < 16 && counter.instances > 0; ++i) add(wm::detail::subscripted(counter.name, i));
    }
    CHECK(check_templates(wm::detail::borrowed_table(*schema, columns, {.system = whole_system(*schema)})) ==
          0);
  }
}

TEST_CASE("on the dense profiles, every template equals the engine", "[.shared]") {
  for (const wm::schema_info* schema : wm::gpu_schemas()) {
    CAPTURE(schema->name);
    // One profile serves the four archs of RDNA 3.5, whose formulas are the same.
    const bool is_rdna = schema->family == "rdna35";
    const auto folder =
        test::source_folder() / "../shared" /
        (is_rdna ? "newest/workloads/dense_gfx1151" : wm::detail::concat("workloads/dense_", schema->name));
    const std::string as_arch = wm::detail::concat("gpu_arch:", schema->name);
    // These profiles lack a few counters.
    CHECK(check_templates(wm::load(folder, {.specs_correction = as_arch})) <= 4);
  }
}

TEST_CASE("a recorder makes the same program, notes and units of the templates as of the catalogue") {
  for (const wm::schema_info* schema : wm::gpu_schemas()) {
    CAPTURE(schema->name);
    wm::detail::template_definitions defined;
    for (const metric_template& each : templates_on(*schema)) {
      const typed::step key{.code = wm::detail::op::name, .name = each.key, .defined = each.facts};
      typed::define_keys({&key, 1}, defined);
    }
    const wm::recorder_options options{.system = whole_system(*schema), .per = wm::normalization::per_wave};
    wm::any_recorder plain = wm::detail::make_recorder(*schema, keys_on(*schema), options, &defined);
    wm::any_recorder full = wm::record_formulas(*schema, keys_on(*schema), options);
    const wm::detail::recording& found = data_of(plain.results())->plan();
    const wm::detail::recording& expected = data_of(full.results())->plan();
    CHECK(found.shape == expected.shape);
    CHECK(plain.needed_counters() == full.needed_counters());
    for (std::size_t i = 0; i < expected.code.outputs().size(); ++i) {
      CHECK(found.code.outputs()[i].note->text == expected.code.outputs()[i].note->text);
      CHECK(found.code.outputs()[i].note->unit == expected.code.outputs()[i].note->unit);
    }
  }
}
