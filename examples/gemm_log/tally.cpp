#include "tally.hpp"

#include "../logs/fields.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

namespace gemm {
namespace {

/// The entry of `variants` for `like`, which is a call or another variant. A new one has no command.
variant& variant_for(std::vector<variant>& variants, const auto& like) {
  for (variant& known : variants) {
    if (known.reads_c == like.reads_c && logs::same_word(known.function, like.function) &&
        std::ranges::equal(known.types, like.types, [](auto& a, auto& b) { return logs::same_word(a, b); })) {
      return known;
    }
  }
  variant& added =
      variants.emplace_back(variant{.function = std::string{like.function}, .reads_c = like.reads_c});
  std::copy(like.types.begin(), like.types.end(), added.types.begin());
  return added;
}

struct shape_hash {
  std::size_t operator()(const shape& size) const {
    std::uint64_t hash = 0;
    for (const std::int64_t part :
         {size.m, size.n, size.k, size.batch, std::int64_t{size.trans_a * 128 + size.trans_b}})
      hash = (std::rotl(hash, 29) ^ static_cast<std::uint64_t>(part)) * 0x9E3779B97F4A7C15;
    return hash;
  }
};

/// A tally while it is gathered, with a quicker way to its shapes.
struct open_tally {
  tally counts{};
  std::unordered_map<shape, std::vector<variant>*, shape_hash> variants_of{};
};

void add(open_tally& into, const call& logged) {
  tally& counts = into.counts;
  if (logged.count == 0) return;
  auto function = counts.functions.find(logged.function);
  if (function == counts.functions.end()) function = counts.functions.emplace(logged.function, 0).first;
  function->second += logged.count;
  for (const shape& size : logged.shapes) {
    std::vector<variant>*& variants = into.variants_of[size];
    if (variants == nullptr) variants = &counts.shapes[size];
    variant& same = variant_for(*variants, logged);
    if (same.command.empty()) same.command = bench_command(logged);
    same.calls += logged.count;
  }
}

void add(tally& counts, const tally& more) {
  for (const auto& [function, calls] : more.functions) counts.functions[function] += calls;
  for (const auto& [size, variants] : more.shapes) {
    for (const variant& other : variants) {
      variant& same = variant_for(counts.shapes[size], other);
      if (same.command.empty()) same.command = other.command;
      same.calls += other.calls;
    }
  }
}

std::map<shape, total> calls_by_shape(const tally& counts) {
  std::map<shape, total> calls;
  for (const auto& [size, variants] : counts.shapes) {
    for (const variant& one : variants) calls[size] += one.calls;
  }
  return calls;
}

/// With both layers on, a library logs each call in both forms.
tally count_once(tally bench, tally profile, std::string_view library_name,
                 std::vector<std::string>& warnings) {
  if (bench.functions.empty()) return profile;
  if (profile.functions.empty()) return bench;
  if (!bench.shapes.empty() && calls_by_shape(bench) == calls_by_shape(profile)) {
    warnings.push_back(
        fmt::format("{}'s profile records repeat its bench records, and were left out", library_name));
    return bench;
  }
  warnings.push_back(
      fmt::format("{}'s bench and profile records differ, and were added up; if they are of one run, choose "
                  "with --records",
                  library_name));
  add(bench, profile);
  return bench;
}

class log_reader {
 public:
  explicit log_reader(std::optional<form> only) : only_{only} {}

  void read(const std::string& path) {
    bool has_records = false;
    logs::scan(path, markers, [&](const logs::record& found) { has_records |= take(path, found); });
    if (!has_records) without_records_.push_back(logs::display_name(path));
    any_records_ = any_records_ || has_records;
  }

  log_contents finish() && {
    constexpr std::string_view nothing = "no rocBLAS or hipBLASLt records";
    if (!any_records_) {
      throw wavemeter::error{{.file = fmt::to_string(fmt::join(without_records_, ", "))},
                             fmt::format("{}; run with ROCBLAS_LAYER=2 or HIPBLASLT_LOG_MASK=32", nothing)};
    }
    log_contents contents;
    std::vector<std::string>& warnings = contents.warnings;
    for (const std::string& name : without_records_) warnings.push_back(fmt::format("{}: {}", name, nothing));
    warnings.push_back(incomplete_.message("incomplete record", "incomplete records"));
    warnings.push_back(commented_.message("commented line", "commented lines"));
    warnings.push_back(rejected_.message("shape of impossible size", "shapes of impossible size"));
    std::erase(warnings, "");
    for (std::size_t i = 0; i < tallies_.size(); ++i) {
      auto& [bench, profile] = tallies_.at(i);
      contents.libraries.at(i) =
          count_once(std::move(bench.counts), std::move(profile.counts), library_names.at(i), warnings);
    }
    return contents;
  }

 private:
  /// Tells whether it is a record of the libraries.
  bool take(const std::string& path, const logs::record& found) {
    const verdict outcome = parse(found, call_);
    if (outcome == verdict::unrelated || (only_ && call_.logged_as != *only_)) return false;
    if (found.commented) {
      commented_.add(path, found);
    } else if (outcome == verdict::incomplete) {
      incomplete_.add(path, found);
    } else if (outcome != verdict::internal) {
      if (outcome == verdict::rejected) rejected_.add(path, found);
      add(tallies_.at(static_cast<std::size_t>(call_.from)).at(static_cast<std::size_t>(call_.logged_as)),
          call_);
    }
    return true;
  }

  std::optional<form> only_;
  call call_;
  /// By library, then form.
  std::array<std::array<open_tally, 2>, 2> tallies_;
  logs::faulty_records incomplete_;
  logs::faulty_records commented_;
  logs::faulty_records rejected_;
  std::vector<std::string> without_records_;
  bool any_records_ = false;
};

}  // namespace

log_contents read_logs(std::span<const std::string> paths, std::optional<form> only) {
  log_reader reader{only};
  for (const std::string& path : paths) reader.read(path);
  return std::move(reader).finish();
}

}  // namespace gemm
