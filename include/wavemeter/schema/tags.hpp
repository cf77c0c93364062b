#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/fixed_string.hpp>
#include <wavemeter/schema/schema_info.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

// The leaves of typed expressions: what `gpu::SQ_WAVES`, `gpu::Duration`, `spec::cu_per_gpu` and
// `gpu::metrics::l2::hit_rate` are.

/// Calling one of these while compiling stops the compiler, which then prints the function's name.
namespace wavemeter::detail::mistake {
inline void channel_index_is_past_the_last_channel() {}
inline void this_counter_has_no_channels() {}
}  // namespace wavemeter::detail::mistake

namespace wavemeter::detail::typed {

/// What every node of a typed expression states about itself. `Schema` is void when any schema will do.
template <class Schema, bool PerDispatch, bool HasReduction = false, bool HasKey = false>
struct node_traits {
  using schema_type = Schema;
  static constexpr bool per_dispatch = PerDispatch;
  static constexpr bool has_reduction = HasReduction;
  static constexpr bool has_key = HasKey;
};

inline constexpr int whole_counter = -1;

/// A tag with its value on one dispatch: what `gpu::SQ_WAVES = 64` makes.
template <class Tag>
struct binding {
  Tag tag;
  double value;
};

template <class Number>
concept number = std::is_arithmetic_v<Number>;

/// A subscript that is checked while compiling.
template <unsigned Channels>
struct channel_index {
  int value;

  consteval channel_index(long long index)  // NOLINT(google-explicit-constructor)
      : value{static_cast<int>(index)} {
    // g++ names the call only if it depends on the argument.
    if (index >= 0 && index < Channels) return;
    if (Channels == 0) mistake::this_counter_has_no_channels();
    mistake::channel_index_is_past_the_last_channel();
  }
};

inline int checked_channel(std::string_view name, std::size_t index, unsigned channels) {
  if (index < channels) return static_cast<int>(index);
  fail_with(error{std::string{name} + " has " + std::to_string(channels) + " channels, so none is number " +
                      std::to_string(index),
                  error_kind::usage});
}

/// Counter `Index` of a schema, or one of its instances.
template <class Schema, std::size_t Index, unsigned Channels = 0>
struct counter_tag : node_traits<Schema, true> {
  /// Spelt `X_sum`.
  bool as_sum = false;
  int instance = whole_counter;

  constexpr counter_tag operator[](channel_index<Channels> index) const { return {{}, false, index.value}; }
  /// The same for an index that is known only at run time.
  [[nodiscard]] counter_tag at(std::size_t index) const {
    return {{}, false, checked_channel(Schema::info.counters[Index].name, index, Channels)};
  }
  constexpr binding<counter_tag> operator=(number auto value) const {
    return {*this, static_cast<double>(value)};
  }
};

/// Entry `Index` of `launch_fields`.
template <std::size_t Index>
struct launch_tag : node_traits<void, true> {
  constexpr binding<launch_tag> operator=(number auto value) const {
    return {*this, static_cast<double>(value)};
  }
};

/// Entry `Index` of `spec_fields`.
template <std::size_t Index>
struct spec_tag : node_traits<void, false> {
  constexpr binding<spec_tag> operator=(number auto value) const {
    return {*this, static_cast<double>(value)};
  }
};

/// `$denom`.
struct denom_tag : node_traits<void, true> {
  constexpr binding<denom_tag> operator=(number auto value) const {
    return {*this, static_cast<double>(value)};
  }
};

struct key_facts;
struct any_record;

/// What a metric's template has become. g++ 12 takes no pointer to a function within a template argument, so
/// a `metric_tag` points here.
struct metric_code {
  const key_facts* facts;
  double (*evaluate)(const any_record&, int instance);
};

/// A metric of the built-in catalogue. Those of an arch share this type, and each leads to its own template.
template <class Schema>
struct metric_tag : node_traits<Schema, true, false, true> {
  const char* key = nullptr;
  int instance = whole_counter;
  const metric_code* compiled = nullptr;
};

/// A per-channel metric, which becomes an expression once it is given a channel.
template <class Schema, unsigned Channels>
struct channel_metric_tag {
  const char* key;
  const metric_code* compiled;

  constexpr explicit channel_metric_tag(metric_tag<Schema> whole)
      : key{whole.key}, compiled{whole.compiled} {}

  /// It is const, as the arch's own metrics are, so that `value_of` checks it while compiling.
  // NOLINTNEXTLINE(readability-const-return-type)
  constexpr const metric_tag<Schema> operator[](channel_index<Channels> index) const {
    return {{}, key, index.value, compiled};
  }
  [[nodiscard]] metric_tag<Schema> at(std::size_t index) const {
    return {{}, key, checked_channel(key, index, Channels), compiled};
  }
};

/// Where `name` stands in a list of fields; the list's size if nowhere.
constexpr std::size_t position_in(const auto& fields, std::string_view name) {
  std::size_t at = 0;
  while (at < fields.size() && fields[at].name != name) ++at;
  return at;
}

/// The launch fields, which every schema has.
struct launch_tags {
  /// In nanoseconds.
  static constexpr launch_tag<position_in(launch_fields, "Duration")> Duration{};
  static constexpr launch_tag<position_in(launch_fields, "Grid_Size")> Grid_Size{};
  static constexpr launch_tag<position_in(launch_fields, "Workgroup_Size")> Workgroup_Size{};
  static constexpr launch_tag<position_in(launch_fields, "LDS_Per_Workgroup")> LDS_Per_Workgroup{};
  static constexpr launch_tag<position_in(launch_fields, "Scratch_Per_Workitem")> Scratch_Per_Workitem{};
  static constexpr launch_tag<position_in(launch_fields, "Arch_VGPR")> Arch_VGPR{};
  static constexpr launch_tag<position_in(launch_fields, "Accum_VGPR")> Accum_VGPR{};
  static constexpr launch_tag<position_in(launch_fields, "SGPR")> SGPR{};
};

consteval std::size_t spec_at(std::string_view name) { return position_in(spec_fields, name); }

}  // namespace wavemeter::detail::typed

/// The `$variables` of the language, for typed expressions.
namespace wavemeter::spec {

inline constexpr detail::typed::denom_tag denom{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("cu_per_gpu")> cu_per_gpu{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("se_per_gpu")> se_per_gpu{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("simd_per_cu")> simd_per_cu{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("num_xcd")> num_xcd{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("wave_size")> wave_size{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("workgroup_max_size")> workgroup_max_size{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("max_waves_per_cu")> max_waves_per_cu{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("max_sclk")> max_sclk{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("max_mclk")> max_mclk{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("gpu_l1")> gpu_l1{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("gpu_l2")> gpu_l2{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("total_l2_chan")> total_l2_chan{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("lds_banks_per_cu")> lds_banks_per_cu{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("sqc_per_gpu")> sqc_per_gpu{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("pipes_per_gpu")> pipes_per_gpu{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("num_hbm_channels")> num_hbm_channels{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("hbm_bw")> hbm_bw{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("sa_per_se")> sa_per_se{};
inline constexpr detail::typed::spec_tag<detail::typed::spec_at("num_gl1c")> num_gl1c{};

}  // namespace wavemeter::spec
