// A user's program that names every public entity. What it does must keep compiling and holding: add to it,
// and change nothing. surface/test_surface.py checks that no name is left out.

#include <wavemeter/ext/database.hpp>
#include <wavemeter/ext/gzip.hpp>
#include <wavemeter/ext/rocpd.hpp>
#include <wavemeter/ext/rocprofv3_json.hpp>
#include <wavemeter/ext/yaml.hpp>
#include <wavemeter/wavemeter.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <support/catch.hpp>
#include <support/files.hpp>

namespace wm = wavemeter;
using gpu = wm::gfx90a;
using strings = std::vector<std::string>;

namespace {

const wm::catalog* const builtin = &wm::catalog::builtin();
constexpr wm::normalization per_kernel = wm::normalization::per_kernel;
constexpr wm::averaging pooled = wm::averaging::pooled;

std::filesystem::path stored(const char* name) { return test::source_folder() / "tests/stored" / name; }

/// Four dispatches, each of another kernel. The first hits the L2 in half of its requests.
wm::profile<gpu> sample() { return wm::load<gpu>(stored("workloads/sample")); }

wm::selection only(const char* dispatch) { return wm::select(sample(), {.dispatches = {dispatch}}); }

/// Structured bindings would stop a later release from adding members, so each is named with its type.
template <class... Types>
constexpr void members_are(const Types&... /*members*/) {}

}  // namespace

TEST_CASE("results, errors and enumerations") {
  const wm::result absent = wm::evaluate(gpu::SQ_INSTS, sample());
  CHECK((!absent.has_value() && !absent && absent.value_or(1) == 1 && absent.note().empty()));
  CHECK(absent.cause() == wm::missing_cause::not_collected);
  CHECK(absent.why().find("SQ_INSTS") != std::string_view::npos);
  CHECK_THROWS_AS(absent.value(), wm::error);
  CHECK(*wm::result{2} == 2);

  const wm::error fault{wm::source_position{.file = "f", .line = 2, .column = 3}, "why"};
  CHECK((fault.what() == std::string{"f:2:3: why"} && fault.cause() == "why" && fault.where().line == 2));
  CHECK(fault.kind() == wm::error_kind::input);
  CHECK(wm::error{"why", wm::error_kind::usage}.kind() == wm::error_kind::usage);

  using cause = wm::missing_cause;
  members_are(cause::none, cause::not_on_arch, cause::unknown_spec, cause::zero_divisor, cause::bad_formula,
              cause::no_value);
  members_are(wm::normalization::per_wave, wm::normalization::per_cycle, wm::normalization::per_second);
  members_are(wm::time_unit::ns, wm::time_unit::ms, wm::time_unit::s, wm::averaging::mean);
  members_are(wm::grouping::dispatch, wm::grouping::gpu, wm::grouping::node);
  members_are(wm::file_role::passes, wm::file_role::ranks);
  using shows = wm::statistic;
  members_are(shows::min, shows::max, shows::median, shows::q1, shows::q3, shows::sum, shows::std_dev,
              shows::peak, shows::percent_of_peak, shows::other);
  using style = wm::table_style;
  members_are(style::plain, style::bars, style::memory_chart, style::top_kernels, style::dispatch_list,
              style::system, style::roofline);
}

TEST_CASE("schemas and systems") {
  static_assert(wm::counter_schema<wm::gfx906> && wm::counter_schema<wm::gfx908> &&
                wm::counter_schema<wm::gfx940> && wm::counter_schema<wm::gfx941> &&
                wm::counter_schema<wm::gfx942> && wm::counter_schema<wm::gfx950>);
  CHECK(wm::gpu_schemas().front()->name == "gfx906");
  const wm::schema_info& schema = *wm::find_schema("gfx90a");
  const wm::counter_info first = schema.counters.front();
  CHECK((first.name.starts_with(first.block) && first.instances == 0));

  const wm::system_info s = wm::system_of_gpu("MI210");
  CHECK((s.gpu_arch == "gfx90a" && s.gpu_model == "MI210" && s.cu_per_gpu == 104 && s.details.empty()));
  const std::initializer_list<std::optional<double>> numbers{
      s.gpu_chip_id,        s.se_per_gpu,       s.simd_per_cu,      s.num_xcd,       s.wave_size,
      s.workgroup_max_size, s.max_waves_per_cu, s.max_sclk,         s.max_mclk,      s.cur_sclk,
      s.cur_mclk,           s.gpu_l1,           s.gpu_l2,           s.total_l2_chan, s.lds_banks_per_cu,
      s.sqc_per_gpu,        s.pipes_per_gpu,    s.num_hbm_channels, s.hbm_bw};
  members_are(numbers);
  namespace spec = wm::spec;
  members_are(spec::denom, spec::se_per_gpu, spec::simd_per_cu, spec::num_xcd, spec::wave_size,
              spec::workgroup_max_size, spec::max_waves_per_cu, spec::max_sclk, spec::max_mclk, spec::gpu_l1,
              spec::gpu_l2, spec::total_l2_chan, spec::lds_banks_per_cu, spec::sqc_per_gpu,
              spec::pipes_per_gpu, spec::num_hbm_channels, spec::hbm_bw);
  members_are(gpu::Grid_Size, gpu::Workgroup_Size, gpu::LDS_Per_Workgroup, gpu::Scratch_Per_Workitem,
              gpu::Arch_VGPR, gpu::Accum_VGPR, gpu::SGPR, gpu::TCC_HIT[3], gpu::TCC_HIT.at(3),
              gpu::TCC_HIT_sum, gpu::metrics::channel::hit_rate[3]);
}

TEST_CASE("formulas") {
  constexpr auto waves = gpu::SQ_WAVES;
  static_assert(wm::expression<decltype(waves)> && wm::per_dispatch_expression<decltype(waves)>);
  static_assert(wm::reduced_expression<decltype(wm::avg(waves))> && wm::formula_like<wm::any_formula>);
  static_assert(
      wm::value_of(wm::where(waves != wm::none && !(waves < 0), -waves, 1), wm::record{waves = 3}) == -3);
  double total = 0;
  wm::record{waves = 3, gpu::Duration = 4}.for_each([&](auto /*tag*/, double value) { total += value; });
  CHECK(total == 7);

  const wm::formula<gpu> literal{"MAX(SQ_WAVES)"};
  const wm::typed_formula<gpu> any_kind = literal;
  CHECK(literal.text() == "MAX(SQ_WAVES)");
  CHECK(wm::counters_of(any_kind, per_kernel) == strings{"SQ_WAVES"});
  const std::array untyped{any_kind.untyped(), wm::to_formula(wm::max(waves)), wm::runtime("MAX(SQ_WAVES)")};
  const wm::evaluate_options options{.per = per_kernel, .average = pooled, .metrics = builtin, .run = {}};
  const wm::evaluation found = wm::evaluate_all(untyped, sample(), options);
  CHECK(found.warnings.empty());
  for (const wm::result& value : found.values) CHECK(value.value() == 524'288);

  const auto values = wm::evaluate_all({wm::count(waves), wm::min(waves), wm::quantile(waves, 0), wm::sum(1),
                                        wm::median(waves), wm::pooled(waves), wm::std_dev(waves),
                                        wm::round(wm::pow(wm::spec::cu_per_gpu, 0.5), 1),
                                        wm::to_int(wm::mod(wm::max(wm::spec::cu_per_gpu, 1), 100)),
                                        wm::noise_clamp(wm::min(waves, 2), waves)},
                                       sample().dispatches() | ranges::views::take(3))
                          .values;
  const std::array<double, 10> expected{3, 4096, 4096, 3, 4096, 532'480 / 3.0, 300'333.0, 10.2, 4, 2};
  for (std::size_t i = 0; i < expected.size(); ++i) CHECK(values[i].value() == Approx(expected.at(i)));
}

TEST_CASE("an arch's metrics have one type") {
  using l2 = gpu::metrics::l2;
  using channel = gpu::metrics::channel;
  strings keys;
  for (const auto metric : {l2::hit_rate, l2::misses, channel::requests[0], channel::atomics.at(1)})
    keys.emplace_back(metric.key);
  for (const auto& metric : std::array{channel::reads, channel::writes}) keys.emplace_back(metric[2].key);
  CHECK(keys == strings{"l2.hit_rate", "l2.misses", "channel.requests", "channel.atomics", "channel.reads",
                        "channel.writes"});

  auto chosen = keys.empty() ? l2::misses : l2::hit_rate;
  CHECK(wm::counters_of(chosen) == strings{"TCC_HIT_sum", "TCC_MISS_sum"});
  chosen = l2::misses;
  CHECK(wm::counters_of(chosen) == strings{"TCC_MISS_sum"});
  const std::vector doubled{2 * l2::hits, 2 * l2::misses};
  CHECK(wm::evaluate(doubled[1], sample()).value() == 2 * wm::evaluate(chosen, sample()).value());
}

TEST_CASE("profiles and their dispatches") {
  const wm::execution run{.threads = 2, .progress = [](double /*share*/) {}};
  const std::vector<wm::input_format> formats{wm::gzip_format(), wm::rocpd_format()};
  const wm::load_options options{.arch = "gfx90a",
                                 .gpu = "MI210",
                                 .specs_correction = "cu_per_gpu:100",
                                 .files_are = wm::file_role::detect,
                                 .formats = formats,
                                 .run = run};
  const wm::any_profile loaded = wm::load(stored("workloads/sample"), options);
  CHECK((loaded.name().ends_with("sample") && loaded.size() == 4 && loaded.system().cu_per_gpu == 100));
  CHECK((loaded.schema() == &gpu::info && loaded.kernel_names().size() == 4 &&
         loaded.node_names().size() == 1));
  members_are<std::span<const std::string>>(loaded.warnings());
  CHECK(wm::visit(loaded, [](const auto& typed) { return typed.dispatches().size(); }) == 4);

  const wm::dispatch_filter filter{.dispatches = {"0-2"},
                                   .kernels = {wm::kernel_id{0}},
                                   .gpus = {wm::gpu_id{0}},
                                   .launches = {"1"},
                                   .nodes = {},
                                   .kernel_name = [](std::string_view name) { return !name.empty(); },
                                   .kernel_name_label = "any"};
  const wm::selection hottest = wm::select(loaded, filter);
  CHECK((hottest.size() == 1 && hottest.profile().size() == 4));

  const wm::dispatch_view<gpu> all = wm::profile<gpu>{loaded}.dispatches();
  auto chosen = all | wm::views::kernel_named("gemm") | wm::views::kernel(wm::kernel_id{0}) |
                wm::views::on(wm::gpu_id{0}) | wm::views::ids(wm::dispatch_id{0}, wm::dispatch_id{3}) |
                wm::views::launch(1) | wm::views::launches(1, 2);
  static_assert(wm::dispatch_range<decltype(chosen)>);
  const wm::dispatch<gpu> one = *chosen.begin();
  CHECK(
      (one.id().value == 2 && one.kernel() == wm::kernel_id{0} && one.gpu().value == 0 && one.launch() == 1));
  CHECK((one.node_name().empty() && one[gpu::SQ_WAVES] == 4096 && wm::select(chosen).size() == 1));
  const wm::kernel_group<gpu> group = *(all | wm::views::by_kernel).begin();
  CHECK((group.id() == one.kernel() && group.name() == one.kernel_name()));
  CHECK((wm::analyze(group).dispatches == 1 && wm::summarize(group).dispatches() == 1));
}

TEST_CASE("a schema, columns and a catalogue of one's own") {
  using disk = wm::schema<"disk", "BYTES", "QUEUED[4]">;
  constexpr auto bytes = disk::counter<"BYTES">;
  const std::array<double, 2> sizes{10, 30};
  const std::array<std::uint64_t, 2> ids{5, 6};
  const std::array<std::uint32_t, 2> zeros{};
  const std::vector<wm::borrowed_column<disk>> columns{{bytes, sizes}, {"Duration", ids}};
  const wm::borrow_options options{
      .name = "run", .system = {}, .kernel_names = {"read"}, .kernels = zeros, .gpus = zeros, .ids = ids};
  wm::catalog metrics{disk::info};
  metrics.add_text(R"(metric io.kb [kB] "Size." = BYTES / 10)", "mine");
  CHECK(metrics.counters(wm::runtime("io.kb"), disk::info, per_kernel) == strings{"BYTES"});
  CHECK(
      wm::evaluate(wm::runtime("io.kb"), wm::borrow<disk>(columns, options), {.metrics = &metrics}).value() ==
      2);
}

TEST_CASE("recorders and summaries") {
  const wm::recorder_options options{.system = wm::system_of_gpu("MI210"),
                                     .per = per_kernel,
                                     .average = pooled,
                                     .metrics = builtin,
                                     .collected = {"TCC_HIT", "TCC_MISS"}};
  wm::recorder<gpu> typed{{gpu::metrics::l2::hit_rate}, options};
  typed.add(gpu::TCC_HIT, 1);
  typed.discard();
  typed.commit("copy", wm::record{gpu::TCC_HIT = 3, gpu::TCC_MISS = 1});

  wm::any_recorder other = typed.fork();
  const wm::counter_handle hits = other.counter("TCC_HIT");
  const wm::kernel_handle kernel = other.kernel("fill");
  members_are<std::uint32_t, std::uint32_t>(hits.index, kernel.index);
  other.add(hits, 0, 1);
  other.add(*other.find_counter("TCC_MISS"), 3);
  other.commit(kernel);
  CHECK(other.needed_counters().size() == 2);

  wm::summary total = typed.results();
  total.merge(wm::summary::deserialize(other.results().serialize()));
  CHECK(total.kernels() == strings{"copy", "fill"});
  CHECK((total.dispatches("fill") == 1 && *total.values()[0] == 50 && *total.values("fill")[0] == 25));

  const std::array formulas{wm::runtime("SUM(1)")};
  CHECK(wm::record_formulas(gpu::info, formulas, options).results().dispatches() == 0);
  CHECK(wm::summarize_formulas(formulas, sample(), {}).values()[0].value() == 4);
  wm::any_recorder panels =
      wm::record_panels(gpu::info, options.system, {.blocks = {"2"}}, options.collected);
  panels.commit();
  CHECK(wm::to_report(panels.results(), wm::grouping::none).dispatches == 1);
}

TEST_CASE("reports and what writes them") {
  const wm::analyze_options options{.blocks = {"3", "4", "17.1"},
                                    .per = per_kernel,
                                    .time = wm::time_unit::us,
                                    .average = pooled,
                                    .by = wm::grouping::kernel,
                                    .listed = 3,
                                    .roofline_types = {"FP64"},
                                    .metrics = builtin,
                                    .run = {}};
  const wm::report found = wm::analyze(only("0"), options);
  CHECK(found.find("l2.hit_rate", wm::statistic::avg, 0)->value() == 50);
  members_are<std::string, wm::system_info, wm::normalization, wm::averaging, wm::grouping, std::size_t,
              strings>(found.run, found.system, found.per, found.average, found.by, found.kernels,
                       found.warnings);
  const wm::report_group& group = found.groups.front();
  CHECK((group.name.starts_with("void stream") && group.dispatches == 1 && group.kernel == wm::kernel_id{2}));
  const wm::report_table& table = found.tables.back();
  CHECK((table.id == "17.1" && table.panel_id == "17" && table.grouped && !table.per_channel));
  members_are(table.title, table.panel_title, table.style, table.values);
  const wm::report_row& row = table.rows[2];
  const wm::report_column& column = table.columns[0];
  CHECK((row.key_in(0) == row.keys[0] && row.text_in(0).empty() && table.unit_of(row, 0) == "%"));
  CHECK((table.at(2, 0, 0).value() == 50 && column.title == "Avg" && column.shows == wm::statistic::avg));
  members_are(row.id, row.name, row.unit, row.description, row.text, column.unit);

  const wm::text_style style{.width = 80, .color = false, .decimals = 1};
  const wm::table_options tables{.columns = {0, 1}, .descriptions = true, .kernel_detail = 1, .listed = 2};
  const wm::survey surveyed = wm::take_survey(only("0"), options);
  members_are<wm::report, wm::report, std::size_t, wm::advice, strings>(
      surveyed.whole, surveyed.groups, surveyed.group_count, surveyed.advised, surveyed.warnings);
  std::string streamed;
  wm::write_csv({&found, 1}, [&](std::string_view piece) { streamed += piece; });
  const wm::named_file file = wm::table_files({&found, 1}).back();
  CHECK(file.name.starts_with("17.1_"));
  for (const std::string& text :
       {wm::to_text(found, style, tables), wm::to_markdown(found, style, tables), wm::to_csv(found),
        wm::to_json(found), wm::to_html(surveyed, style), fmt::format("{}", found), streamed, file.content})
    CHECK_THAT(text, mentions("Hit Rate"));
  CHECK_THAT(wm::memory_chart_svg(found, 0), mentions("<svg"));
  CHECK_THAT(wm::roofline_svg(found.roofline.value()), mentions("<svg"));
}

TEST_CASE("comparison, roofline and advice") {
  const wm::analyze_options hit_rate{.blocks = {"17.1.2"}};
  const wm::comparison compared =
      wm::compare({wm::analyze(only("0"), hit_rate), wm::analyze(only("1"), hit_rate)});
  CHECK((compared.runs.size() == compared.aligned.size() && compared.compared == compared.changes.size()));
  const wm::change moved = compared.beyond(10).front();
  CHECK((moved.run == 1 && moved.key == "l2.hit_rate" && moved.baseline == 50 && *moved.percent > 80));
  members_are(moved.group, moved.id, moved.metric, moved.unit, moved.value);
  for (const std::string& text :
       {wm::to_text(compared), wm::to_markdown(compared), wm::to_csv(compared), wm::to_json(compared)})
    CHECK_THAT(text, mentions("Hit Rate"));

  const wm::roofline_options types{.data_types = {"FP32"}, .average = pooled, .metrics = builtin, .run = {}};
  CHECK(std::ranges::count(wm::roofline_data_types(), "FP32") == 1);
  const wm::roofline_model model = wm::roofline(sample(), types);
  const wm::ceiling& hbm = model.memory.front();
  CHECK((hbm.name == "HBM" && *hbm.rate == 1638.4 && !hbm.measured));
  CHECK((model.operation == "FLOP" && !model.compute.empty()));
  const wm::roofline_kernel& top = model.kernels.front();
  const wm::roofline_point& point = top.points.front();
  members_are(top.id, top.name, top.performance, top.bound, top.memory_bound, top.percent_of_roof,
              point.intensity, point.bandwidth);

  wm::catalog metrics = *builtin;
  metrics.add_file(stored("metrics_1.wm"));
  const wm::advise_options options{.listed = 1, .average = pooled, .metrics = &metrics, .run = {}};
  const wm::advice advised = wm::advise(only("0"), options);
  const wm::kernel_advice& kernel = advised.kernels.front();
  const wm::finding& found = kernel.findings.back();
  const wm::evidence& shown = found.metrics.front();
  CHECK((found.rule == "my.streaming" && shown.key == "my.miss_rate" && shown.value == 50));
  members_are(advised.run, advised.selected_kernels, advised.unchecked_rules, kernel.id, kernel.name,
              kernel.dispatches, kernel.time_share, kernel.bound, found.title, shown.unit, shown.description);
  for (const std::string& text : {wm::to_text(advised), wm::to_markdown(advised), wm::to_json(advised)})
    CHECK_THAT(text, mentions(found.remedy));
}

TEST_CASE("gains, verdicts, and the tables of advice") {
  using kind = wm::finding_kind;
  members_are(kind::other, kind::doubt, kind::memory, kind::cache, kind::compute, kind::latency, kind::launch,
              kind::unknown);
  wm::catalog metrics = *builtin;
  metrics.add_text(
      R"(rule bound.mine "Mine" as lds when 1 try "A."  rule my.fault "Fault" when 1 gain 60 try "B.")");
  const wm::advice advised =
      wm::analyze(only("3"), {.blocks = {"advice"}, .metrics = &metrics}).advised.value_or(wm::advice{});
  const wm::kernel_advice& kernel = advised.kernels.at(0);
  CHECK(kernel.bound.value_or(wm::finding{}).kind == kind::lds);
  CHECK(wm::roofline(only("3"), {.metrics = &metrics}).kernels.at(0).verdict == kind::lds);
  CHECK(kernel.findings.at(0).gain == 60);
  const wm::advice_table& table = kernel.tables.at(0);
  const wm::advice_row& row = table.rows.at(0);
  members_are(advised.plan_command, kernel.why_unknown, table.key, table.title, table.columns, row.name,
              row.unit, row.keys, row.values);
  CHECK_THAT(wm::to_csv(advised), mentions(",lds,my.fault,60,Fault. B."));
}

TEST_CASE("sorted groups, wide tables, and kernels that are compared") {
  const wm::report slowest = wm::analyze(
      sample(), {.blocks = {"l2.hit_rate"}, .by = wm::grouping::dispatch, .sort = "Duration", .top = 1});
  const wm::group_launch launch = slowest.groups.at(0).launch.value_or(wm::group_launch{});
  CHECK(launch.duration == slowest.groups[0].sort_value.value());
  CHECK(slowest.better.at("l2.hit_rate") == wm::direction::higher);
  members_are(launch.kernel, launch.grid_size, launch.workgroup_size, launch.dispatch, launch.gpu,
              launch.node, slowest.kernel_names, slowest.sorted_by, slowest.groups_left_out, slowest.time,
              wm::grouping::grid, wm::direction::neither, wm::direction::lower, wm::column_kind::aside);
  std::string wide;
  wm::write_wide_csv({&slowest, 1}, [&](std::string_view piece) { wide += piece; });
  CHECK_THAT(wide, mentions(",duration_ns,l2.hit_rate\n"));

  const wm::analyze_options options{.blocks = {"kernel.duration"}, .for_comparison = true};
  const wm::report before = wm::analyze(only("0"), options);
  const wm::report after = wm::analyze(only("1"), options);
  const wm::kernel_timing& timing = before.timings.at(0);
  const wm::time_cause& cause = timing.causes.at(0);
  members_are(timing.id, timing.dispatches, timing.mean, timing.std_dev, cause.key, cause.unit, cause.better,
              cause.value, cause.weight, before.tables.at(0).spreads);
  const wm::loss lost = wm::compare({before, after}).losses.at(0);
  CHECK(lost.text() == "kernel " + timing.name);
  members_are(lost.run, lost.kind, lost.group, lost.metric, lost.why, wm::trend::changed, wm::trend::better,
              wm::trend::noise);

  const std::array pairs{wm::kernel_pair{.baseline = timing.name, .renamed = after.timings.at(0).name}};
  const wm::comparison paired = wm::compare({before, after}, pairs);
  const wm::kernel_change& moved = paired.kernels.at(0);
  CHECK((paired.losses.empty() && moved.verdict == wm::trend::worse && paired.worse(5).size() == 1));
  members_are(moved.run, moved.name, moved.baseline_dispatches, moved.dispatches, moved.baseline, moved.value,
              moved.percent, moved.causes, wm::check_options{}.by_kernel, wm::check_difference{}.kernel);
}

TEST_CASE("listing, explaining and planning") {
  const strings blocks{"l2.hit_rate"};
  const wm::listing_options listing{.blocks = blocks, .per = per_kernel, .metrics = builtin};
  const std::vector<wm::listed_metric> listed = wm::list_metrics(gpu::info, listing);
  const wm::listed_metric& last = listed.back();
  CHECK((last.key == blocks[0] && last.available && last.unit == "%"));
  members_are(last.id, last.name, last.description);
  CHECK_THAT(wm::to_text(listed, {}, true) + wm::to_csv(listed), mentions(blocks[0]));

  const wm::explain_options options{
      .blocks = blocks, .per = per_kernel, .average = pooled, .metrics = builtin, .run = {}};
  const std::vector<wm::explanation> explained = wm::explain(only("0"), options);
  const wm::explanation& one = explained.front();
  const wm::explained_term& term = one.metric;
  CHECK((term.name == blocks[0] && term.value->value() == 50 && one.counters.size() == 2));
  members_are(one.unit, one.description, one.archs, one.rows, one.peak, one.steps, one.fields);
  CHECK_THAT(wm::to_text(wm::explain(gpu::info, options)), mentions(term.formula));
  CHECK(!wm::explain(options).empty());

  const wm::plan_options wanted{.blocks = blocks, .per = per_kernel, .channels = 0, .metrics = builtin};
  const wm::pass_plan plan = wm::plan_passes(gpu::info, wanted);
  const wm::planned_counter& counter = plan.passes.front().front();
  CHECK((plan.arch == "gfx90a" && plan.split.empty() && counter.total && counter.channels.empty()));
  CHECK_THAT(wm::rocprofv3_input(plan), mentions(counter.name));
  CHECK_THAT(wm::rocprofv3_definitions(plan), mentions("rocprofiler-sdk"));
  CHECK_THAT(wm::rocprofv3_counter_defs(plan), mentions("block: "));
  CHECK_THAT(wm::rocprofv3_groups(plan),
             mentions(wm::rocprofv3_names(plan.arch, plan.passes.front()).front()));
  const wm::rocm_release old = wm::rocm_release_of("6.3.1");
  CHECK((old.name == "6.3" && !old.is_assumed && !old.rotates_groups && !counter.derived));
  const wm::pass_plan narrow = wm::plan_passes(gpu::info, {.blocks = {"18.3"}, .rocm = old.name});
  const wm::lost_metric& lost = narrow.lost.front();
  CHECK((narrow.rocm == "6.3" && narrow.not_on_arch.empty() && lost.counter == "TCC_REQ"));
  CHECK_THAT(lost.key + lost.why, mentions("single L2 channels"));
}

TEST_CASE("regression suites, databases and panel files") {
  test::scratch_folder scratch;
  const wm::check_options options{.saved = stored("saved"),
                                  .suite_file = stored("suite.txt"),
                                  .only = {"sample"},
                                  .update = false,
                                  .rerun_failed = false,
                                  .state_file = scratch.path() / "state",
                                  .reading = {},
                                  .metrics = builtin,
                                  .run = {}};
  CHECK(wm::workloads_to_check(stored("workloads"), options).front().first == "sample");
  const wm::check_report checked = wm::check_workloads(stored("workloads"), options);
  const wm::workload_check& one = checked.workloads.front();
  CHECK((!checked.failed() && !one.failed() && one.outcome == wm::check_outcome::passed &&
         one.name == "sample"));
  using outcome = wm::check_outcome;
  members_are(outcome::updated, outcome::skipped, outcome::different, outcome::broken);
  members_are(checked.passed_before, checked.warnings, one.reason, one.differences, one.seconds,
              wm::check_difference{.key = "k", .column = "Avg", .saved = "1", .now = "2"});
  CHECK_THAT(wm::to_text(checked) + wm::to_junit(checked), mentions("<testcase"));

  const auto file = scratch.path() / "results.db";
  const wm::store_options storing{.name = "app",
                                  .team = "red",
                                  .replace = true,
                                  .per = per_kernel,
                                  .average = pooled,
                                  .metrics = builtin,
                                  .run = {}};
  CHECK(wm::store_workload(file, sample(), storing) == "app");
  CHECK_THROWS_AS(wm::replace_file(file, ""), wm::error);
  CHECK(wm::default_workload_name(wm::load_workload(file, "app", {})) == "app");
  const wm::stored_workload entry = wm::list_workloads(file, "red").front();
  members_are(entry.team, entry.source, entry.imported_at, entry.gpu_arch, entry.gpu_model, entry.kernels);
  CHECK(wm::load_workload(file, entry.name, {}).size() == entry.dispatches);
  wm::remove_workload(file, "app", "red");
  CHECK(wm::list_workloads(file).empty());

  scratch.write("panels/a.yaml",
                "Panel Config: {id: 900, title: Mine, data source: [metric_table: {id: 901, "
                "header: {metric: Metric, avg: Avg}, metric: {One: {avg: SUM(1)}}}]}");
  const wm::catalog panels = wm::load_panel_files(scratch.path() / "panels", "gfx90a");
  CHECK(wm::analyze(sample(), {.blocks = {"9"}, .metrics = &panels}).tables[0].at(0, 0).value() == 4);
}

TEST_CASE("the parts for a tool of one's own") {
  test::scratch_folder scratch;
  wm::replace_file(scratch.path() / "out.txt", "\xEF\xBB\xBFok");
  CHECK(wm::read_text_file(scratch.path() / "out.txt", 100) == "ok");
  wm::write_output_file(scratch.path() / "out.txt", "Dispatch_ID,Kernel_Name\n");
  CHECK_THROWS_AS(wm::check_output_file(scratch.path() / "out.txt"), wm::error);
  static_assert(noexcept(wm::discard_unfinished_files()));
  CHECK((wm::is_utf16("\xFF\xFE") && wm::decode_text({"o\0k\0", 4}, "name") == "ok"));

  CHECK((wm::parse_number("1.5") == 1.5 && !wm::parse_number("inf")));
  CHECK((wm::parse_count("12") == 12U && !wm::parse_count("-1")));
  CHECK((wm::exact_number(1e17) == "100000000000000000" && wm::grouped_number(1234.5, 2) == "1,234.50"));
  CHECK(wm::counted(2, "pass", "passes") == "2 passes");
  CHECK(wm::did_you_mean("analyse", strings{"advise", "analyze"}) == "; did you mean analyze?");

  CHECK((wm::name_of(per_kernel) == wm::normalization_names[0] &&
         wm::name_of(pooled) == wm::averaging_names[0]));
  CHECK((wm::name_of(wm::time_unit::us) == wm::time_unit_names[1] && wm::grouping_names[1] == "kernel"));

  CHECK((wm::terminal_safe("a\n") == "a\\x0a" && wm::csv_field("=a,b") == "\"'=a,b\""));
  CHECK((wm::cut_to("abcd", 3) == "ab…" && wm::paragraph("ab cd", 4, 1) == " ab\n cd\n"));
  CHECK(wm::painted("a", wm::tone::strong, {.color = true}) == "\x1b[1ma\x1b[0m");
  members_are(wm::tone::plain, wm::tone::faint, wm::tone::accent, wm::tone::caution);
  members_are(wm::column_fit::left, wm::column_fit::wrap, wm::column_fit::cut);
  wm::text_table table{{{"Name"}, wm::text_column{.title = "ms", .fit = wm::column_fit::right}}};
  CHECK(table.empty());
  const wm::text_cell cell{"1", wm::tone::good};
  members_are(cell.text, cell.look);
  table.add_row({"gemm", cell});
  CHECK(table.render({}) == "Name  ms\n────  ──\ngemm   1\n");

  wm::progress_bar bar;
  CHECK(wm::analyze(sample(), {.blocks = {"0"}, .run = {.progress = bar.track("evaluating")}}).dispatches ==
        4);
  bar.clear();
}

TEST_CASE("the typed fields that writers read") {
  const wm::report found = wm::analyze(sample(), {.blocks = {"l2.hit_rate"}});
  const wm::report_table& table = found.tables.front();
  CHECK((table.is_share(table.rows[0], 0) && table.columns[0].role == wm::column_kind::average));
  using kind = wm::column_kind;
  members_are(table.columns[0].short_title, kind::other, kind::middle, kind::count, kind::share);
  members_are(wm::evidence{}.note, wm::advice{}.warnings, wm::table_options{}.warnings,
              wm::system_info{}.vgprs_per_count);
  members_are(wm::ceiling{}.mark, gpu::info.family);
}

TEST_CASE("the roofline and advice of a summary, and the roofline of counted work") {
  const wm::summary gathered = wm::summarize(sample(), {.blocks = {"4", "advice"}});
  CHECK((wm::advise(gathered, {.listed = 1}).kernels.size() == 1 &&
         wm::roofline(gathered, {}).kernels.size() == 4));

  wm::recorder<gpu> recorder{{wm::sum(gpu::SQ_INSTS), wm::sum(gpu::SQ_WAVES), wm::sum(gpu::Duration)}};
  CHECK(wm::work_of(recorder.results(), "SQ_INSTS", "SQ_WAVES").empty());
  const wm::kernel_work copy{
      .name = "copy", .operations = 0, .bytes = 500, .nanoseconds = 1, .pipeline = "FP64"};
  const wm::work_options options{
      .system = sample().system(), .pipeline = "FP32", .level = "HBM", .measured = {{"HBM", 1000}}};
  const wm::roofline_model model = wm::roofline_of_work({copy}, options);
  for (const std::string& text : {wm::to_text(model), wm::to_markdown(model), fmt::format("{}", model)})
    CHECK_THAT(text, mentions("50.00"));
}

TEST_CASE("the catalogue as templates, units, and the direct recorder") {
  constexpr auto lookups = wm::record{gpu::TCC_HIT = 3, gpu::TCC_MISS = 1};
  static_assert(wm::value_of(gpu::metrics::l2::hit_rate, lookups) == 75);
  constexpr wm::system_figures figures{.cu_per_gpu = 3};
  static_assert(wm::value_of(wm::expr<gpu, "TCC_HIT / $cu_per_gpu">, lookups, figures) == 1);
  const wm::system_figures all = wm::figures_of<gpu>(sample().system());
  members_are(all.gpu_chip_id, all.se_per_gpu, all.simd_per_cu, all.num_xcd, all.wave_size,
              all.workgroup_max_size, all.max_waves_per_cu, all.max_sclk, all.max_mclk, all.cur_sclk,
              all.cur_mclk, all.gpu_l1, all.gpu_l2, all.total_l2_chan, all.lds_banks_per_cu, all.sqc_per_gpu,
              all.pipes_per_gpu, all.num_hbm_channels, all.hbm_bw, all.vgprs_per_count);

  constexpr auto moved = wm::check_units(wm::with_unit<"bytes/request">(64) * gpu::TCC_HIT);
  static_assert(wm::dimension_of(moved) ==
                wm::dimension{.bytes = 1, .cycles = 0, .time = 0, .count = 0, .denom = 0});
  members_are(wm::counter_info{}.counts, wm::counter_handle{}.name_hash, wm::kernel_handle{}.name_hash);

  wm::direct_recorder<gpu::metrics::l2::hit_rate> part{figures};
  part.commit(lookups);
  decltype(part) total;
  total.merge(part);
  CHECK((total.dispatches() == 1 && total.values()[0].unit() == "%"));
  CHECK(fmt::format("{:.1f}", total.values()[0]) == "75.0 %");
}

TEST_CASE("samples, operators and RDNA") {
  test::scratch_folder folder;
  folder.write(
      "1_kernel_trace.csv",
      "Dispatch_Id,Correlation_Id,Kernel_Name,Start_Timestamp,End_Timestamp\n1,5,a,10,40\n2,6,b,50,60\n");
  folder.write("1_marker_api_trace.csv",
               "Function,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp\nstep,1,5,0,9\n");
  folder.write(
      "1_pc_sampling_host_trap.csv",
      "Sample_Timestamp,Exec_Mask,Dispatch_Id,Instruction,Instruction_Comment\n1,65535,1,s_nop,a.cpp:3\n");
  const auto profile = wm::load<wm::gfx1151>(
      folder.path(), {.gpu = "8060S", .formats = {wm::rocprofv3_json_format()}, .samples_alone = true});
  CHECK((profile.has_samples() && profile.has_operators()));

  const wm::sampled_code spot = wm::hot_spots(profile, wm::sample_detail::source_line).at(0);
  CHECK((spot.source_line == "a.cpp:3" && spot.samples == 1 && *spot.active_lanes == 50));
  members_are(spot.kernel, spot.instruction, spot.code_object, spot.offset, spot.share, spot.issued,
              spot.stalled, spot.stall_reasons, spot.occupancy);

  const wm::operator_total step = wm::list_operators(profile).at(0);
  CHECK((step.path == "step" && step.calls == 1 && *step.total == 30));
  members_are(step.name, step.depth, step.backend, step.dispatches, step.mean, step.shortest, step.longest);
  auto launched = profile.dispatches() | wm::views::in_operator("st*");
  CHECK((ranges::distance(launched) == 1 && (*launched.begin()).operator_path() == "step"));
  CHECK(wm::select(profile, {.operators = {"all"}, .operator_backend = ""}).size() == 1);

  const wm::report found = wm::analyze(profile, {.blocks = {"21.1"},
                                                 .by = wm::grouping::operator_path,
                                                 .sample_rows = 1,
                                                 .sample_order = wm::sample_sorting::count});
  const wm::report_table& table = found.tables.at(0);
  CHECK((table.style == wm::table_style::samples && table.rows_left_out == 0 && table.index_of(0, 1) == 1));
  members_are(wm::table_style::operators, wm::column_kind::label, wm::column_kind::place,
              wm::column_kind::depth);

  using rdna = wm::gfx1150;
  static_assert(
      wm::value_of(rdna::metrics::l2::hit_rate, wm::record{rdna::GL2C_HIT = 3, rdna::GL2C_MISS = 1}) == 75);
  CHECK((profile.system().sa_per_se == 2 && profile.system().num_gl1c == 4));
  members_are(wm::spec::sa_per_se, wm::spec::num_gl1c, wm::gfx1152::info, wm::gfx1153::info);
}

TEST_CASE("what a survey has for the page") {
  const wm::survey surveyed = wm::take_survey(sample(), {.blocks = {"l2.hit_rate"}});
  const wm::launch_history& history = surveyed.histories.at(0);
  const wm::launch_step step = history.steps.at(0);
  CHECK((history.launches == 1 && history.launches_per_step == 1 && history.median == step.longest));
  members_are(step.shortest, step.slowest, surveyed.definitions, surveyed.blocks);
}

TEST_CASE("reading once, and writing in pieces") {
  const std::vector formulas{wm::runtime("SQ_WAVES")};
  const wm::counter_needs needs = wm::needs_of(formulas, "gfx90a", nullptr);
  CHECK((std::ranges::count(needs.names, "SQ_WAVES") == 1 && needs.all_up_to == 0));
  const wm::analyze_options options{.blocks = {"l2.hit_rate"}};
  members_are(
      wm::load_options{.needs = [&](std::string_view arch) { return wm::needs_of(options, arch); }}.needs);

  test::scratch_folder folder;
  const auto path = folder.path() / "report.json";
  const wm::write_options how{.format = wm::report_format::json, .style = {}, .tables = {}};
  wm::stream_output_file(path, [&](const wm::text_sink& write) {
    wm::write_analysis(sample(), options, write, how,
                       [](const wm::report& found) { CHECK(found.dispatches > 0); });
  });
  const wm::report found = wm::analyze(sample(), options);
  CHECK_THROWS(wm::stream_output_file(path, [&](const wm::text_sink& write) {
    wm::write_report(found, write);
    wm::write_report(wm::compare({found, found}), write, {wm::report_format::csv});
    throw wm::error{"too late"};
  }));
  CHECK(wm::read_text_file(path, 1'000'000) == wm::to_json(found));
  members_are(wm::report_format::text, wm::report_format::markdown, wm::report_format::wide_csv);
}
