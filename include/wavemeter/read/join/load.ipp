#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/read/discover/machine.hpp>
#include <wavemeter/read/formats/kernel_names.hpp>
#include <wavemeter/read/join/annotate.hpp>
#include <wavemeter/read/join/join.hpp>
#include <wavemeter/read/join/multiplexed.hpp>
#include <wavemeter/read/join/rank_doubts.hpp>
#include <wavemeter/read/join/ranks.hpp>
#include <wavemeter/read/load.hpp>
#include <wavemeter/read/machine/register_counts.hpp>
#include <wavemeter/read/system.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace wavemeter {
namespace detail {

/// Puts the tables of ranks one under another.
class rank_stack {
 public:
  rank_stack(table_parts& parts, std::span<const rank_passes> ranks, unsigned threads)
      : parts_{&parts}, threads_{threads}, is_one_rank_{ranks.size() == 1} {
    std::size_t rows = 0;
    for (const rank_passes& rank : ranks) rows += rank.passes.front()->launches.size();
    parts.launches.kernels.reserve(rows);
    if (is_one_rank_) return;
    parts.launches.ids.reserve(rows);
    parts.launches.gpus.reserve(rows);
  }

  void add(std::string name, rank_table table) {
    launch_list& all = parts_->launches;
    if (table.launches.size() >= absent_row - all.count)
      throw error{{.file = parts_->name},
                  fmt::format("it has more dispatches than the limit of {}", absent_row - 1)};
    add_ids(table.launches);
    add_gpus(table.launches);
    add_kernels(table);
    all.count = all.kernels.size();
    if (!name.empty()) all.nodes.resize(all.count, static_cast<std::uint32_t>(ranks_.size()));
    all.node_names.push_back(std::move(name));
    parts_->warnings.insert(parts_->warnings.end(), table.warnings.begin(), table.warnings.end());

    const auto same = [](const column_info& a, const column_info& b) {
      return a.name == b.name && a.pass == b.pass;
    };
    if (ranks_.empty()) {
      parts_->columns = std::move(table.columns);
    } else if (!std::ranges::equal(table.columns, parts_->columns, same)) {
      table.rank.places = places_in(table);
    }
    ranks_.push_back(std::move(table.rank));
  }

  void finish() {
    parts_->launches.kernel_names = kernels_.names();
    parts_->source = make_joined_source(std::move(ranks_));
  }

 private:
  void add_ids(const launch_table& launches) {
    launch_list& all = parts_->launches;
    if (is_one_rank_ && launches.is_in_id_order() && !launches.repeats_ids() &&
        launches.back().id - launches.at(0).id == launches.size() - 1) {
      all.first_id = launches.at(0).id;
      return;
    }
    all.ids.resize(all.count + launches.size());
    launches.read_ids(0, std::span{all.ids}.subspan(all.count));
  }

  void add_gpus(const launch_table& launches) {
    if (is_one_rank_ && launches.is_of_one_gpu()) {
      parts_->launches.only_gpu = launches.at(0).gpu;
      return;
    }
    append(launches, launch_column::gpu, parts_->launches.gpus);
  }

  void add_kernels(const rank_table& table) {
    std::vector<std::optional<std::uint32_t>> kernels(table.kernel_names->size());
    for (std::uint32_t& number : append(table.launches, launch_column::kernel, parts_->launches.kernels)) {
      std::optional<std::uint32_t>& kernel = kernels[number];
      if (!kernel) kernel = kernels_.number_of((*table.kernel_names)[number]);
      number = *kernel;
    }
  }

  /// Returns what it has added.
  std::span<std::uint32_t> append(const launch_table& launches, launch_column column,
                                  std::vector<std::uint32_t>& to) const {
    constexpr std::size_t part_rows = 8192;
    to.resize(to.size() + launches.size());
    const std::span added = std::span{to}.last(launches.size());
    for_parts(added.size(), part_rows, threads_, [&](std::size_t, std::size_t first, std::size_t end) {
      std::vector<double> numbers(end - first);
      launches.read(column, first, numbers);
      std::ranges::transform(numbers, &added[first],
                             [](double number) { return static_cast<std::uint32_t>(number); });
    });
    return added;
  }

  /// Finds the table's columns in a rank that has others, or has them in other passes.
  std::vector<column_place> places_in(const rank_table& table) {
    std::vector<column_info>& columns = parts_->columns;
    const column_index known{columns};
    const pass_id new_passes = std::ranges::max(columns, {}, &column_info::pass).pass + 1;
    for (const column_info& column : table.columns) {
      if (!known.find(column.name)) columns.push_back({column.name, new_passes + column.pass});
    }
    // A pass is the same in two ranks when it has the same accumulator.
    const column_index own{table.columns};
    std::map<pass_id, pass_id> own_pass;
    for (const column_info& column : columns) {
      const auto found = column.name.ends_with(accumulator_suffix) ? own.find(column.name) : std::nullopt;
      if (found) own_pass.emplace(column.pass, table.columns[*found].pass);
    }
    std::vector<column_place> places;
    for (const column_info& column : columns) {
      const auto found = own.find(column.name, own_pass.try_emplace(column.pass, any_pass).first->second);
      places.push_back(found ? table.rank.places[*found] : column_place{});
    }
    return places;
  }

  table_parts* parts_;
  unsigned threads_;
  bool is_one_rank_;
  name_pool kernels_;
  std::vector<joined_rank> ranks_;
};

/// A table has one system: that of the first file with any. Another arch among the rest is an error.
inline system_info common_system(const std::vector<rank_passes>& ranks, std::vector<std::string>& warnings) {
  const pass_data* first = nullptr;
  bool warned = false;
  for (const rank_passes& rank : ranks) {
    for (const pass_data* pass : rank.passes) {
      if (!pass->system || pass->launches.empty()) continue;
      if (first == nullptr) first = pass;
      const system_info& a = *first->system;
      const system_info& b = *pass->system;
      if (a.gpu_arch != b.gpu_arch && !a.gpu_arch.empty() && !b.gpu_arch.empty()) {
        throw error{fmt::format("{} is from {} and {} from {}; open one profile at a time",
                                first->path.string(), a.gpu_arch, pass->path.string(), b.gpu_arch)};
      }
      if ((a.cu_per_gpu == b.cu_per_gpu && a.max_sclk == b.max_sclk) || std::exchange(warned, true)) continue;
      warnings.push_back(
          fmt::format("{} is from a GPU with other CUs or clocks than {}, whose figures are used",
                      pass->path.string(), first->path.string()));
    }
  }
  return first != nullptr ? *first->system : system_info{};
}

inline std::vector<rank_passes> ranks_with_dispatches(profile_files& files, file_role role) {
  std::vector<rank_passes> ranks = group_ranks(files, role);
  const auto is_empty = [](const rank_passes& rank) { return rank.passes.front()->launches.empty(); };
  for (const rank_passes& rank : ranks) {
    if (!is_empty(rank)) continue;
    const std::string file = rank.passes.front()->path.string();
    if (std::ranges::all_of(ranks, is_empty))
      throw error{{.file = file}, "it has a header and no dispatches"};
    files.warnings.push_back(fmt::format("{} is left out: it has no dispatches", file));
  }
  std::erase_if(ranks, is_empty);
  warn_of_unlike_ranks(ranks, files.warnings);
  return ranks;
}

}  // namespace detail

WAVEMETER_INLINE any_profile load(const std::filesystem::path& path, const load_options& options) {
  const detail::kept_workers workers{options.run.threads};
  detail::profile_files files = detail::find_profile_files(path, options);
  detail::choose_agents(files.passes, files.warnings);
  detail::complete_multiplexed_passes(files);
  const std::vector<detail::rank_passes> ranks = detail::ranks_with_dispatches(files, options.files_are);
  detail::table_parts parts{
      .name = path.string(), .ceilings = std::move(files.ceilings), .warnings = std::move(files.warnings)};
  parts.system = detail::common_system(ranks, parts.warnings);
  detail::complete_system(parts.system, {options.arch, options.gpu, options.specs_correction},
                          parts.warnings);
  parts.schema = find_schema(parts.system.gpu_arch);

  detail::rank_stack stack{parts, ranks, options.run.threads};
  detail::annotator annotated{parts.warnings};
  for (const detail::rank_passes& rank : ranks) {
    detail::rank_table joined = detail::join_passes(rank.passes, options.run.threads);
    annotated.add_rank(joined.launches, rank.passes);
    stack.add(rank.name, std::move(joined));
    for (detail::pass_data* pass : rank.passes) *pass = {};
  }
  stack.finish();
  parts.annotated = std::move(annotated).finish();
  detail::detect_halved_registers(parts);
  for (detail::column_info& column : parts.columns) column.is_label = files.labels.contains(column.name);
  return any_profile{std::make_shared<detail::table>(std::move(parts))};
}

}  // namespace wavemeter
