// Typed operators, parsed text, single records, the recorder and merged summaries are five roads to one
// value.

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/eval/recorder.hpp>
#include <wavemeter/views/borrow.hpp>
#include <wavemeter/views/evaluate.hpp>

#include <support/catch.hpp>

#include <cmath>
#include <random>

namespace wm = wavemeter;
using gpu = wm::gfx90a;

namespace {

constexpr auto a = gpu::SQ_INSTS;
constexpr auto b = gpu::SQ_WAVES;
constexpr auto c = gpu::TCC_HIT[3];
constexpr auto t = gpu::Duration;
const wm::system_info machine{.cu_per_gpu = 104};

struct sample {
  double a, b, c, t;
  std::uint32_t kernel;
};

struct twin {
  wm::typed_formula<gpu> typed;
  std::string text;
  /// Only for those without reductions.
  std::function<double(const sample&)> on_record{};
};

template <class Expression>
twin both(Expression typed, const char* text) {
  twin made{typed, text};
  if constexpr (!Expression::has_reduction) {
    made.on_record = [typed](const sample& s) {
      return wm::value_of(typed, wm::record{a = s.a, b = s.b, c = s.c, t = s.t, wm::spec::cu_per_gpu = 104,
                                            wm::spec::denom = 1});
    };
  }
  return made;
}

const std::vector<twin>& twins() {
  static const std::vector<twin> all{
      both(a / b, "SQ_INSTS / SQ_WAVES"),
      both(-a + 2 * b - c / 3.5, "-SQ_INSTS + 2 * SQ_WAVES - TCC_HIT[3] / 3.5"),
      both(a / t / wm::spec::cu_per_gpu / wm::spec::denom, "SQ_INSTS / Duration / $cu_per_gpu / $denom"),
      both((a < b) + (a <= c) + (b > 2) + (3 >= b),
           "(SQ_INSTS < SQ_WAVES) + (SQ_INSTS <= TCC_HIT[3]) + (SQ_WAVES > 2) + (3 >= SQ_WAVES)"),
      both((b == 2 && a != c) || !b, "SQ_WAVES == 2 and SQ_INSTS != TCC_HIT[3] or not SQ_WAVES"),
      both(wm::where(c != wm::none, c, a), "TCC_HIT[3] if TCC_HIT[3] != None else SQ_INSTS"),
      both(wm::where(wm::none == a, wm::none, b), "None if None == SQ_INSTS else SQ_WAVES"),
      both(wm::min(a, c, 500) + wm::max(b, 2), "MIN(SQ_INSTS, TCC_HIT[3], 500) + MAX(SQ_WAVES, 2)"),
      both(wm::round(a / 8, 2) + wm::round(c / 2) + wm::to_int(a / 7),
           "ROUND(SQ_INSTS / 8, 2) + ROUND(TCC_HIT[3] / 2) + TO_INT(SQ_INSTS / 7)"),
      both(wm::mod(-a, b) + wm::pow(b, 2), "MOD(-SQ_INSTS, SQ_WAVES) + SQ_WAVES ** 2"),
      both(wm::noise_clamp(a - c, a), "NOISE_CLAMP(SQ_INSTS - TCC_HIT[3], SQ_INSTS)"),
      both(wm::avg(a / b), "AVG(SQ_INSTS / SQ_WAVES)"),
      both(wm::pooled(a / t), "POOLED(SQ_INSTS / Duration)"),
      both(wm::max(a / b) - wm::min(c), "MAX(SQ_INSTS / SQ_WAVES) - MIN(TCC_HIT[3])"),
      both(wm::sum(a) / wm::sum(1) + wm::count(c), "SUM(SQ_INSTS) / SUM(1) + COUNT(TCC_HIT[3])"),
      both(wm::std_dev(t), "STD(Duration)"),
      both(wm::median(a) + wm::quantile(t / b, 0.9), "MEDIAN(SQ_INSTS) + QUANTILE(Duration / SQ_WAVES, 0.9)"),
      both(wm::max(a - wm::avg(a)), "MAX(SQ_INSTS - AVG(SQ_INSTS))"),
      both(wm::median(t / wm::max(c / wm::sum(b))), "MEDIAN(Duration / MAX(TCC_HIT[3] / SUM(SQ_WAVES)))"),
      both(wm::max(gpu::metrics::channel::hit_rate[3]), "MAX(channel.hit_rate[3])"),
  };
  return all;
}

std::vector<sample> random_samples(std::mt19937& random, std::size_t count) {
  const auto below = [&](unsigned limit) { return static_cast<double>(random() % limit); };
  const auto sometimes = [&](double value) { return random() % 8 == 0 ? std::nan("") : value; };
  std::vector<sample> samples(count);
  for (sample& s : samples) {
    s = {sometimes(below(1000)), below(5), sometimes(below(1000)), 1 + below(1'000'000),
         static_cast<std::uint32_t>(random() % 3)};
  }
  return samples;
}

/// Samples as columns, and a profile over them.
struct table {
  std::array<std::vector<double>, 4> columns;
  std::vector<std::uint32_t> kernels;

  explicit table(std::span<const sample> samples) {
    for (const sample& s : samples) {
      for (std::size_t i = 0; const double value : {s.a, s.b, s.c, s.t}) columns.at(i++).push_back(value);
      kernels.push_back(s.kernel);
    }
  }

  [[nodiscard]] wm::profile<gpu> profile() const {
    return wm::borrow<gpu>(
        {{a, columns[0]}, {b, columns[1]}, {c, columns[2]}, {t, columns[3]}, {gpu::TCC_MISS[3], columns[1]}},
        {.system = machine, .kernel_names = {"0", "1", "2"}, .kernels = kernels});
  }
};

void feed(wm::recorder<gpu>& recorder, const sample& s) {
  recorder.commit(std::to_string(s.kernel),
                  wm::record{a = s.a, b = s.b, c = s.c, t = s.t, gpu::TCC_MISS[3] = s.b});
}

void check_close(const std::vector<wm::result>& found, const std::vector<wm::result>& expected) {
  REQUIRE(found.size() == twins().size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    INFO(twins()[i].text);
    REQUIRE(found[i].has_value() == expected[i].has_value());
    if (found[i]) REQUIRE(std::abs(*found[i] - *expected[i]) <= 1e-12 * std::abs(*expected[i]));
  }
}

}  // namespace

TEST_CASE("typed operators lower to the code that the parser makes") {
  for (const twin& pair : twins()) {
    INFO(pair.text);
    const wm::any_formula parsed = wm::runtime(pair.text);
    const auto& expected = code_of(parsed).code;
    const auto& found = code_of(pair.typed.untyped()).code;
    CHECK(std::equal(
        found.begin(), found.end(), expected.begin(), expected.end(), [](const auto& x, const auto& y) {
          return x.code == y.code && x.name == y.name && x.number == y.number && x.subscript == y.subscript;
        }));
  }
}

TEST_CASE("an expression on one record is the engine's value for that dispatch") {
  std::mt19937 random{1};
  for (const sample& s : random_samples(random, 60)) {
    const table one{std::span{&s, 1}};
    const auto profile = one.profile();
    for (const twin& pair : twins()) {
      if (!pair.on_record) continue;
      INFO(pair.text << " on " << s.a << ' ' << s.b << ' ' << s.c);
      const double value = pair.on_record(s);
      const wm::result expected = wm::evaluate(pair.typed, profile, {.average = wm::averaging::mean});
      REQUIRE(std::isnan(value) == !expected.has_value());
      if (expected) REQUIRE(value == Approx(*expected).epsilon(1e-14));
    }
  }
}

TEST_CASE("typed operators, parsed text, the recorder and merged summaries agree") {
  const unsigned count = GENERATE(1U, 2U, 7U, 255U, 256U, 257U, 1000U, 3001U);
  std::mt19937 random{count};
  const std::vector<sample> samples = random_samples(random, count);
  const table data{samples};
  const auto profile = data.profile();

  std::vector<wm::typed_formula<gpu>> typed;
  std::vector<wm::any_formula> parsed;
  for (const twin& pair : twins()) {
    typed.push_back(pair.typed);
    parsed.push_back(wm::runtime(pair.text));
  }
  const std::vector<wm::result> expected = wm::evaluate_all(parsed, profile).values;
  if (count > 100)
    REQUIRE(std::all_of(expected.begin(), expected.end(), [](const auto& r) { return r.has_value(); }));
  check_close(wm::evaluate_all(typed, profile.dispatches()).values, expected);
  check_close(wm::summarize_formulas(parsed, profile).values(), expected);

  wm::recorder<gpu> whole{typed, {.system = machine}};
  std::array parts{whole.fork(), whole.fork(), whole.fork()};
  for (const sample& s : samples) {
    feed(whole, s);
    feed(parts.at(random() % parts.size()), s);
  }
  check_close(whole.results().values(), expected);

  wm::summary merged = wm::summary::deserialize(parts[0].results().serialize());
  merged.merge(wm::summary::deserialize(parts[1].results().serialize()));
  merged.merge(parts[2].results());
  REQUIRE(merged.dispatches() == count);
  check_close(merged.values(), whole.results().values());
  for (const std::string& kernel : merged.kernels()) {
    const auto own =
        wm::select(profile, {.kernel_name = [&](std::string_view name) { return name == kernel; }});
    check_close(merged.values(kernel), wm::evaluate_all(parsed, own).values);
  }
}
