// Each block holds a mistake, what the compiler must say of it, and a twin that compiles.

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/arch/gfx942.hpp>
#include <wavemeter/eval/direct_recorder.hpp>
#include <wavemeter/expr/expr.hpp>
#include <wavemeter/expr/record.hpp>
#include <wavemeter/expr/units.hpp>
#include <wavemeter/parse/literal.hpp>

namespace wm = wavemeter;
using gpu = wm::gfx90a;

#ifdef COUNTER_THAT_THE_ARCH_LACKS  // SQ_INSTS_VALU_MFMA_MOPS_F8.*gfx90a
constexpr auto f8 = gpu::SQ_INSTS_VALU_MFMA_MOPS_F8;
#else
constexpr auto f8 = wm::gfx942::SQ_INSTS_VALU_MFMA_MOPS_F8;
#endif

#ifdef METRIC_THAT_THE_ARCH_LACKS  // flops_f8.*gfx90a.*::mfma
constexpr auto f8_rate = gpu::metrics::mfma::flops_f8;
#else
constexpr auto f8_rate = wm::gfx942::metrics::mfma::flops_f8;
#endif

#ifdef CHANNEL_PAST_THE_LAST  // channel_index_is_past_the_last_channel
const auto channel = gpu::TCC_HIT[32];
#else
const auto channel = gpu::TCC_HIT[31];
#endif

#ifdef CHANNEL_OF_A_PLAIN_COUNTER  // this_counter_has_no_channels
const auto first = gpu::SQ_WAVES[0];
#else
const auto first = gpu::TCC_HIT[0];
#endif

#ifdef TWO_ARCHS_IN_ONE_EXPRESSION  // mixes counters of different archs
constexpr auto mixed = gpu::SQ_INSTS / wm::gfx942::SQ_WAVES;
#else
constexpr auto mixed = gpu::SQ_INSTS / gpu::SQ_WAVES;
#endif

#ifdef MISSPELT_COUNTER_IN_A_LITERAL  // formula_names_a_counter_that_the_schema_lacks
const auto waves = wm::formula<gpu>{"MAX(SQ_WAVS / 1e3 if TCC_EA_RDREQ_sum != None else grd)"};
#else
const auto waves = wm::formula<gpu>{"MAX(SQ_WAVES / 1e3 if TCC_EA_RDREQ_sum != None else grd)"};
#endif

#ifdef METRIC_THAT_THE_ARCH_LACKS_IN_A_LITERAL  // formula_names_a_metric_that_the_arch_lacks
const auto flops = wm::formula<gpu>{"mfma.flops_f8"};
#else
const auto flops = wm::formula<gpu>{"mfma.flops_f16"};
#endif

#ifdef CHANNEL_PAST_THE_LAST_IN_A_LITERAL  // channel_index_is_past_the_last_channel
const auto share = wm::formula<gpu>{"TCC_HIT[32] / TCC_HIT[all]"};
#else
const auto share = wm::formula<gpu>{"TCC_HIT[31] / TCC_HIT[all]"};
#endif

#ifdef MISSPELT_VARIABLE_IN_A_LITERAL  // formula_names_an_unknown_variable
const auto units = wm::formula<gpu>{"$cu_per_gp"};
#else
const auto units = wm::formula<gpu>{"$cu_per_gpu"};
#endif

#ifdef MISSPELT_FUNCTION_IN_A_LITERAL  // formula_calls_an_unknown_function
const auto mean = wm::formula<gpu>{"MEAN(Duration)"};
#else
const auto mean = wm::formula<gpu>{"AVG(Duration)"};
#endif

#ifdef REDUCTION_ON_ONE_RECORD  // a_reduction_needs_many_dispatches
const double most = wm::value_of(wm::max(gpu::SQ_WAVES), wm::record{gpu::SQ_WAVES = 1});
#else
const double most = wm::value_of(wm::max(gpu::SQ_WAVES, 2), wm::record{gpu::SQ_WAVES = 1});
#endif

#ifdef RECORD_THAT_LACKS_A_COUNTER  // the_record_lacks.*SQ_WAVES
const double launched = wm::value_of(gpu::SQ_WAVES, wm::record{gpu::SQ_INSTS = 1});
#else
const double launched = wm::value_of(gpu::SQ_WAVES, wm::record{gpu::SQ_WAVES = 1});
#endif

constexpr auto hits = wm::record{gpu::TCC_HIT = 1};
constexpr auto lookups = wm::record{gpu::TCC_HIT = 1, gpu::TCC_MISS = 1};

#ifdef RECORD_THAT_LACKS_A_COUNTER_OF_A_METRIC  // the_record_lacks.*TCC_MISS
static_assert(wm::value_of(gpu::metrics::l2::hit_rate, hits) == 50);
#else
static_assert(wm::value_of(gpu::metrics::l2::hit_rate, lookups) == 50);
#endif

inline double at_run_time(double count) {
  const wm::record both_counts{gpu::TCC_HIT = count, gpu::TCC_MISS = count, gpu::SQ_WAVES = count};
  [[maybe_unused]] const wm::record one_count{gpu::TCC_HIT = count};
  double total = 0;
#ifdef RUN_TIME_RECORD_THAT_LACKS_A_COUNTER  // the_record_lacks.*TCC_MISS
  total += wm::value_of(gpu::metrics::l2::hit_rate, one_count);
#else
  total += wm::value_of(gpu::metrics::l2::hit_rate, both_counts);
#endif
#ifdef RECORD_THAT_LACKS_A_COUNTER_OF_A_CHANNEL  // the_record_lacks.*TCC_MISS
  total += wm::value_of(gpu::metrics::channel::hit_rate[3], one_count);
#else
  total += wm::value_of(gpu::metrics::channel::hit_rate[3], both_counts);
#endif
#ifdef RECORD_THAT_LACKS_A_COUNTER_BESIDE_A_METRIC  // the_record_lacks.*SQ_INSTS
  total += wm::value_of(gpu::metrics::l2::hit_rate * gpu::SQ_INSTS, both_counts);
#else
  total += wm::value_of(gpu::metrics::l2::hit_rate * gpu::SQ_WAVES, both_counts);
#endif
#ifdef NO_SYSTEM_FIGURES_FOR_A_METRIC  // give_system_figures_as_the_third_argument_for.*cu_per_gpu
  total += wm::value_of(gpu::metrics::cu::count, both_counts);
#else
  total += wm::value_of(gpu::metrics::cu::count, both_counts, {.cu_per_gpu = 104});
#endif
#ifdef REDUCTION_OF_A_METRIC_ON_ONE_RECORD  // a_reduction_needs_many_dispatches
  total += wm::value_of(wm::max(gpu::metrics::l2::hit_rate), both_counts);
#else
  total += wm::value_of(wm::max(gpu::metrics::l2::hit_rate, 1), both_counts);
#endif
#ifdef METRIC_OF_ANOTHER_ARCH  // the_record_is_of_another_arch
  total += wm::value_of(wm::gfx942::metrics::l2::hit_rate, both_counts);
#else
  total += wm::value_of(gpu::metrics::l2::hit_rate, both_counts);
#endif
  return total;
}

#ifdef RECORD_OF_ANOTHER_ARCH  // the_record_is_of_another_arch
const double found = wm::value_of(wm::gfx942::TCC_HIT, hits);
#else
const double found = wm::value_of(gpu::TCC_HIT, hits);
#endif

#ifdef NO_SYSTEM_FIGURES  // give_system_figures_as_the_third_argument_for.*cu_per_gpu
const double per_cu = wm::value_of(gpu::TCC_HIT / wm::spec::cu_per_gpu, hits);
#else
const double per_cu = wm::value_of(gpu::TCC_HIT / wm::spec::cu_per_gpu, hits, {.cu_per_gpu = 104});
#endif

#ifdef UNFINISHED_LITERAL  // formula_lacks_a_value_where_one_belongs
const auto more = wm::formula<gpu>{"SQ_WAVES +"};
#else
const auto more = wm::formula<gpu>{"SQ_WAVES + 1"};
#endif

#ifdef MISSPELT_COUNTER_IN_AN_EXPR  // formula_names_a_counter_that_the_schema_lacks
constexpr auto per_wave = wm::expr<gpu, "SQ_INSTS / SQ_WAVS">;
#else
constexpr auto per_wave = wm::expr<gpu, "SQ_INSTS / SQ_WAVES">;
#endif

#ifdef UNLIKE_UNITS_IN_AN_EXPR  // these_units_do_not_go_together.*GB/s.*%
constexpr auto both = wm::check_units(wm::expr<gpu, "l2.bandwidth + l2.hit_rate">);
#else
constexpr auto both = wm::check_units(wm::expr<gpu, "l2.bandwidth + vl1d.bandwidth">);
#endif

#ifdef UNLIKE_UNITS  // these_units_do_not_go_together
const auto total = wm::check_units(gpu::metrics::l2::bandwidth + gpu::metrics::l2::hit_rate);
#else
const auto total = wm::check_units(gpu::metrics::l2::bandwidth + gpu::metrics::vl1d::bandwidth);
#endif

inline void commit_to(wm::direct_recorder<gpu::metrics::l2::hit_rate>& recorder) {
#ifdef DIRECT_RECORDER_THAT_LACKS_A_COUNTER  // the_record_lacks.*TCC_MISS
  recorder.commit(hits);
#else
  recorder.commit(lookups);
#endif
}

#ifdef QUANTILE_IN_A_DIRECT_RECORDER  // so they need `recorder`
const wm::direct_recorder<wm::median(gpu::Duration)> middle;
#else
const wm::direct_recorder<wm::avg(gpu::Duration)> middle;
#endif

#ifdef MISSPELT_COUNTER_OF_A_USERS_SCHEMA  // the schema has no such counter
constexpr auto reads = wm::schema<"disk", "READS">::counter<"RAEDS">;
#else
constexpr auto reads = wm::schema<"disk", "READS">::counter<"READS">;
#endif

#ifdef COUNTER_DECLARED_TWICE  // a counter is declared twice
const wm::schema<"disk", "READS", "reads"> declared;
#else
const wm::schema<"disk", "READS", "writes"> declared;
#endif

// A long literal stays within the compilers' limits on constant expressions.
#define TEN_TIMES(text) text text text text text text text text text text
#ifdef MISTAKE_AT_THE_END_OF_A_LONG_LITERAL  // formula_has_unbalanced_parentheses
const auto lengthy = wm::formula<gpu>{
    TEN_TIMES("TD_TD_BUSY_sum / TCP_VOLATILE + TCC_WRITE[3] * wave.occupancy + cpc.utilization + ") "1)"};
#else
const auto lengthy = wm::formula<gpu>{
    TEN_TIMES("TD_TD_BUSY_sum / TCP_VOLATILE + TCC_WRITE[3] * wave.occupancy + cpc.utilization + ") "1"};
#endif
