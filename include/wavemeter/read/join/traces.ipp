#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/read/discover/file_names.hpp>
#include <wavemeter/read/join/match.hpp>
#include <wavemeter/read/join/traces.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE bool is_kernel_trace(const pass_data& pass) {
  return !pass.has_counters() && pass.has_times &&
         (pass.total_lds_column || to_upper(file_stem(pass.path)).ends_with("KERNEL_TRACE"));
}

WAVEMETER_INLINE bool has_total_lds(const pass_data& pass) {
  return pass.total_lds_column || !pass.traced_lds.empty();
}

inline std::vector<double> whole_column(const pass_data& pass, column_id column) {
  return std::move(whole_columns(*pass.source, {&column, 1}, pass.launches.size()).front());
}

WAVEMETER_INLINE std::vector<double> lds_sizes(const pass_data& pass) {
  if (!pass.traced_lds.empty()) return pass.traced_lds;
  if (pass.total_lds_column) return whole_column(pass, *pass.total_lds_column);
  const auto column = std::ranges::find(pass.columns, resource_names.front(), &column_info::name);
  if (column == pass.columns.end()) return {};
  return whole_column(pass, static_cast<column_id>(column - pass.columns.begin()));
}

/// `rows`, which is in the order of `own_rows`, in the order of the file.
inline row_map by_own_row(const row_map& rows, const row_map& own_rows) {
  if (own_rows.listed().empty()) return rows;
  std::vector<row_index> reordered(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) reordered[own_rows[i]] = rows[i];
  return row_map{std::move(reordered)};
}

WAVEMETER_INLINE row_map take_from_trace(pass_data& counters, const pass_data& trace) {
  const row_map own_rows = rows_by_id(counters);
  row_map rows = matching_rows(launches_in(counters, own_rows), counters, trace, launch_identity::id);
  const row_map traced_rows = by_own_row(rows, own_rows);

  if (!has_total_lds(counters) && has_total_lds(trace)) {
    const std::vector<double> lds = lds_sizes(trace);
    counters.traced_lds = lds_sizes(counters);
    counters.traced_lds.resize(rows.size(), missing_value);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (traced_rows[row] != absent_row && !is_missing(lds[traced_rows[row]]))
        counters.traced_lds[row] = lds[traced_rows[row]];
    }
  }
  if (!counters.has_times && trace.has_times) {
    counters.launches = with_times_of(counters.launches, trace, traced_rows);
    counters.has_times = counters.is_timed_by_trace = true;
  }
  return rows;
}

class trace_absorber {
 public:
  trace_absorber(std::span<pass_data* const> passes, std::vector<std::string>& warnings)
      : warnings_{&warnings} {
    for (pass_data* pass : passes) {
      if (!pass->has_counters()) continue;
      by_prefix_[{pass->path.parent_path(), process_prefix(pass->path)}].push_back(pass);
      if (!pass->first_process().guid.empty())
        by_guid_[{pass->path.parent_path(), pass->first_process().guid}].push_back(pass);
    }
  }

  /// False if no counters are of its process.
  bool absorb(const pass_data& trace) {
    const std::vector<pass_data*> owners = owners_of(trace);
    if (owners.empty()) return false;
    std::vector<std::size_t> counters_of_row(trace.launches.size());
    bool is_shared = false;
    for (pass_data* owner : owners) {
      const row_map rows = give(trace, *owner);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const row_index row = rows[i];
        if (row != absent_row &&
            std::exchange(counters_of_row[row], owner->counter_set) == owner->counter_set)
          is_shared = true;
      }
    }
    if (is_shared)
      warn(trace,
           "it does not say which process launched what, so processes that share a GPU may have each other's "
           "times");
    const auto uncounted = static_cast<std::size_t>(std::ranges::count(counters_of_row, 0U));
    if (uncounted != 0 && first_with_uncounted_ == nullptr) first_with_uncounted_ = &trace;
    uncounted_ += uncounted;
    traced_ += trace.launches.size();
    return true;
  }

  void warn(const pass_data& trace, std::string_view text) {
    warnings_->push_back(fmt::format("{}: {}", trace.path.string(), text));
  }

  void warn_of_uncounted() {
    if (first_with_uncounted_ == nullptr) return;
    warnings_->push_back(uncounted_warning(first_with_uncounted_->path.string(), uncounted_, traced_));
  }

 private:
  using pass_index = std::map<std::pair<std::filesystem::path, std::string>, std::vector<pass_data*>>;

  std::vector<pass_data*> owners_of(const pass_data& trace) {
    const process_name name = trace.first_process();
    std::vector<pass_data*> owners = by_guid_[{trace.path.parent_path(), name.guid}];
    if (owners.empty()) owners = by_prefix_[{trace.path.parent_path(), process_prefix(trace.path)}];
    const auto differ = [](const std::string& a, const std::string& b) {
      return !a.empty() && !b.empty() && a != b;
    };
    std::erase_if(owners, [&](const pass_data* pass) {
      return differ(pass->first_process().guid, name.guid) || differ(pass->first_process().pid, name.pid);
    });
    return owners;
  }

  row_map give(const pass_data& trace, pass_data& owner) {
    const bool needs_times = !owner.has_times;
    const bool needs_lds = !has_total_lds(owner) && has_total_lds(trace);
    row_map rows = take_from_trace(owner, trace);
    const std::string lack = lack_in(rows, needs_times ? "times are" : "dynamic LDS is");
    if (!lack.empty() && (needs_times || needs_lds)) warn(trace, lack);
    return rows;
  }

  std::vector<std::string>* warnings_;
  pass_index by_prefix_;
  pass_index by_guid_;
  const pass_data* first_with_uncounted_ = nullptr;
  std::size_t uncounted_ = 0;
  std::size_t traced_ = 0;
};

WAVEMETER_INLINE std::vector<pass_data*> absorb_traces(std::span<pass_data* const> passes,
                                                       std::vector<std::string>& warnings) {
  if (std::ranges::none_of(passes, [](const pass_data* pass) { return is_kernel_trace(*pass); }))
    return {passes.begin(), passes.end()};
  trace_absorber absorber{passes, warnings};
  std::set<std::filesystem::path> traced_folders;
  std::vector<pass_data*> others;
  for (pass_data* pass : passes) {
    if (is_kernel_trace(*pass) && absorber.absorb(*pass)) {
      traced_folders.insert(pass->path.parent_path());
    } else {
      others.push_back(pass);
    }
  }
  absorber.warn_of_uncounted();
  // Where the counters have their own traces, another is of a process that collected none.
  std::vector<pass_data*> left;
  for (pass_data* pass : others) {
    if (is_kernel_trace(*pass) && traced_folders.contains(pass->path.parent_path())) {
      warnings.push_back(trace_without_counters(*pass));
    } else {
      left.push_back(pass);
    }
  }
  return left;
}

WAVEMETER_INLINE std::string trace_without_counters(const pass_data& trace) {
  return fmt::format("{}: the profile leaves out {} of a process that has no counters", trace.path.string(),
                     counted(trace.launches.size(), "dispatch", "dispatches"));
}

}  // namespace wavemeter::detail
