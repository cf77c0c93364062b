#include <wavemeter/arch/archs.hpp>
#include <wavemeter/views/adaptors.hpp>
#include <wavemeter/views/borrow.hpp>
#include <wavemeter/views/evaluate.hpp>
#include <wavemeter/views/visit.hpp>

#include <range/v3/view/drop.hpp>
#include <range/v3/view/reverse.hpp>
#include <range/v3/view/stride.hpp>
#include <range/v3/view/take.hpp>

#include <support/catch.hpp>

#include <set>

namespace wm = wavemeter;
using gpu = wm::gfx90a;

namespace {

// Each dispatch has its own decimal digit, so a sum spells out which ones were selected.
const std::vector<std::uint64_t> digits{1, 10, 100, 1000, 10000, 100000};
const std::vector<double> times{5, 50, 5, 50, 5, 1};
const std::vector<std::uint32_t> kernels{0, 1, 0, 1, 0, 2};
const std::vector<std::uint32_t> gpus{0, 0, 0, 1, 1, 1};
const std::vector<std::uint64_t> ids{2, 3, 5, 8, 13, 21};

wm::profile<gpu> six_dispatches() {
  return wm::borrow<gpu>(
      {{gpu::SQ_WAVES, digits}, {gpu::Duration, times}},
      {.kernel_names = {"small_gemm", "large_gemm", "copy"}, .kernels = kernels, .gpus = gpus, .ids = ids});
}

double chosen(auto&& dispatches) { return wm::evaluate(wm::sum(gpu::SQ_WAVES), dispatches).value(); }

using all_dispatches = wm::dispatch_view<gpu>;
static_assert(ranges::view_<all_dispatches> && ranges::random_access_range<all_dispatches>);
static_assert(ranges::view_<wm::kernel_group<gpu>> && wm::dispatch_range<wm::kernel_group<gpu>>);
static_assert(!wm::dispatch_range<std::vector<int>> && !wm::dispatch_range<wm::profile<gpu>>);
static_assert(
    wm::detail::steps_by_row<
        ranges::iterator_t<decltype(all_dispatches{} | ranges::views::drop(1) | ranges::views::take(2))>>);
static_assert(std::is_constructible_v<wm::borrowed_column<gpu>, const char*, std::vector<double>&>);
static_assert(!std::is_constructible_v<wm::borrowed_column<gpu>, const char*, std::vector<double>>);

template <class... Archs>
std::vector<std::pair<const wm::schema_info*, std::string_view>> keys_of(
    wm::detail::arch_list<Archs...> /*archs*/) {
  return {{&Archs::info, Archs::metric_keys}...};
}

}  // namespace

TEST_CASE("dispatch views select, and compose with range-v3's") {
  // The profile is a temporary: the view keeps its data alive.
  const auto all = six_dispatches().dispatches();
  CHECK(chosen(all) == 111111);
  CHECK(chosen(all | wm::views::kernel_named("gemm")) == 11111);
  CHECK(chosen(all | wm::views::kernel(wm::kernel_id{0})) == 1010);
  CHECK(chosen(all | wm::views::ids(wm::dispatch_id{3}, wm::dispatch_id{8})) == 1110);
  CHECK(chosen(all | wm::views::launch(2)) == 1100);
  CHECK(chosen(all | wm::views::launches(2, 3)) == 11100);
  CHECK(chosen(all | wm::views::kernel_named("gemm") | wm::views::on(wm::gpu_id{0}) |
               ranges::views::drop(2)) == 100);
  CHECK(chosen(all | ranges::views::drop(1) | ranges::views::take(2)) == 110);
  CHECK(chosen(all | ranges::views::reverse | ranges::views::stride(2)) == 101010);
  const auto slow = all | ranges::views::filter([](auto launch) { return launch[gpu::Duration] > 10.0; });
  CHECK(chosen(slow) == 1010);
  CHECK(chosen(std::vector{all[4], all[0]}) == 10001);
}

TEST_CASE("a dispatch knows what it is") {
  const auto all = six_dispatches().dispatches();
  const wm::dispatch<gpu> fifth = all[4];
  CHECK(fifth.id() == wm::dispatch_id{13});
  CHECK(fifth.kernel() == wm::kernel_id{1});
  CHECK(fifth.kernel_name() == "small_gemm");
  CHECK(fifth.gpu() == wm::gpu_id{1});
  CHECK(fifth.launch() == 3);
  CHECK(fifth[gpu::SQ_WAVES] == 10000.0);
  CHECK_FALSE(fifth[gpu::SQ_INSTS].has_value());
}

TEST_CASE("groups come hottest kernel first") {
  std::vector<std::pair<std::string, double>> found;
  for (const auto& kernel : six_dispatches().dispatches() | ranges::views::drop(1) | wm::views::by_kernel) {
    found.emplace_back(kernel.name(), chosen(kernel));
  }
  CHECK(found == decltype(found){{"large_gemm", 1010}, {"small_gemm", 10100}, {"copy", 100000}});
}

TEST_CASE("an empty range has no values, and says so") {
  const auto all = six_dispatches().dispatches();
  auto nothing = all | wm::views::kernel_named("fft") | ranges::views::take(3);
  CHECK(wm::evaluate(gpu::SQ_WAVES, nothing).why() == "there are no dispatches");
  CHECK(wm::evaluate(gpu::Duration, all | ranges::views::drop(9)).why() == "there are no dispatches");
  CHECK(wm::evaluate(gpu::SQ_WAVES / gpu::Duration, std::vector<wm::dispatch<gpu>>{}).why() ==
        "there are no dispatches");
  CHECK(wm::evaluate(wm::count(gpu::SQ_WAVES), nothing).value() == 0);
  CHECK(wm::analyze(nothing).dispatches == 0);
  CHECK((nothing | wm::views::by_kernel).empty());
}

TEST_CASE("a range cannot mix profiles") {
  const auto first = six_dispatches();
  const auto second = six_dispatches();
  CHECK_THROWS_WITH(chosen(std::vector{first.dispatches()[0], second.dispatches()[0]}),
                    mentions("different profiles"));
}

TEST_CASE("an untyped profile is checked, or visited, when the program runs") {
  const wm::any_profile untyped = six_dispatches();
  CHECK(wm::evaluate(wm::max(gpu::Duration), untyped).value() == 50);
  CHECK_THROWS_WITH(wm::evaluate(wm::gfx942::SQ_WAVES, untyped), mentions("is of gfx90a, not gfx942"));
  CHECK_THROWS_WITH(wm::profile<wm::gfx942>{untyped}, mentions("is of gfx90a, not gfx942"));
  const auto arch = []<class Arch>(const wm::profile<Arch>& /*typed*/) { return Arch::info.name; };
  CHECK(wm::visit(untyped, arch) == "gfx90a");
  CHECK(wm::visit(wm::borrow<wm::gfx950>({}), arch) == "gfx950");
  CHECK_THROWS_WITH(wm::visit(wm::borrow<wm::schema<"disk", "READS">>({}), arch),
                    mentions("no schema for disk"));
}

TEST_CASE("a borrowed column is not copied") {
  std::vector<double> waves{1, 2};
  const auto profile = wm::borrow<gpu>({{gpu::SQ_WAVES, waves}});
  waves[1] = 9;
  CHECK(chosen(profile) == 10);
}

TEST_CASE("borrowed columns must fit together") {
  const std::vector<double> two{1, 2};
  CHECK_THROWS_WITH(wm::borrow<gpu>({{gpu::SQ_WAVES, digits}, {gpu::SQ_INSTS, two}}),
                    mentions("SQ_INSTS has 2 values"));
  CHECK_THROWS_WITH(wm::borrow<gpu>({{gpu::SQ_WAVES, two}, {"SQ_WAVES", two}}), mentions("given twice"));
  CHECK_THROWS_WITH(wm::borrow<gpu>({{gpu::SQ_WAVES, two}}, {.gpus = gpus}), mentions("`gpus` has 6 values"));
  CHECK_THROWS_WITH(wm::borrow<gpu>({{gpu::SQ_WAVES, digits}}, {.kernels = kernels}),
                    mentions("past the end"));
}

TEST_CASE("an arch has a handle for exactly the metrics that the catalogue gives it") {
  const auto& model = model_of(wm::catalog::builtin());
  const auto archs = keys_of(wm::detail::all_archs{});
  REQUIRE(archs.size() == wm::gpu_schemas().size());
  for (const auto& [schema, keys] : archs) {
    const auto words = wm::detail::split(wm::detail::trim(keys), ' ');
    std::set<std::string_view> handles(words.begin(), words.end());
    for (const auto& entry : model.entries) {
      INFO(schema->name << ' ' << entry.key);
      const bool exists = entry.is_metric && model.meaning(entry.key, schema).formula != nullptr;
      CHECK(handles.erase(entry.key) == (exists ? 1 : 0));
    }
    CHECK(handles.empty());
    for (const std::string_view key : words) CHECK(wm::detail::is_listed_key(keys, key));
    for (const char* key : {"a.a", "l2.hit_rat", "l2.hit_rates", "z.z"})
      CHECK_FALSE(wm::detail::is_listed_key(keys, key));
  }
}
