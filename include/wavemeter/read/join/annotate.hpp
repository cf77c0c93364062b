#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/read/annotations/markers.hpp>
#include <wavemeter/read/annotations/pc_samples.hpp>
#include <wavemeter/read/join/match.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// Carries samples and ranges over from the passes that they belong to, to the rows of the table.
class annotator {
 public:
  explicit annotator(std::vector<std::string>& warnings) : warnings_{&warnings} {}

  /// `launches` are the rank's rows, and those of its first pass in the order of their ids.
  void add_rank(const launch_table& launches, std::span<pass_data* const> passes) {
    const auto seen_by = [&](const pass_data& pass) {
      // Ids differ between runs.
      return &pass == passes.front() ? rows_by_id(pass)
                                     : matching_rows(launches, *passes.front(), pass, launch_identity::order);
    };
    const auto sampled =
        std::ranges::find_if(passes, [](const pass_data* pass) { return pass->samples != nullptr; });
    if (sampled != passes.end()) add_samples(**sampled, seen_by(**sampled));
    const auto marked =
        std::ranges::find_if(passes, [](const pass_data* pass) { return ranges_of(*pass) != nullptr; });
    if (marked != passes.end()) add_ranges(**marked, seen_by(**marked));
    first_row_ += launches.size();
  }

  [[nodiscard]] annotations finish() && {
    done_.samples = std::move(samples_).finish();
    return std::move(done_);
  }

 private:
  static const process_ranges* ranges_of(const pass_data& pass) {
    if (!pass.ranges) return nullptr;
    const process_name own = pass.first_process();
    const auto fits = [](const std::string& a, const std::string& b) {
      return a.empty() || b.empty() || a == b;
    };
    const auto is_own = [&](const process_ranges& each) {
      return fits(each.guid, own.guid) && fits(each.pid, own.pid);
    };
    if (std::ranges::count_if(*pass.ranges, is_own) != 1) return nullptr;
    return &*std::ranges::find_if(*pass.ranges, is_own);
  }

  void add_samples(const pass_data& pass, const row_map& seen) {
    std::unordered_map<std::uint64_t, std::size_t> row_of_id;
    launch_table::walker launches{pass.launches};
    for (std::size_t row = 0; row < seen.size(); ++row) {
      if (seen[row] != absent_row) row_of_id.emplace(launches[seen[row]].id, first_row_ + row);
    }
    std::vector<std::uint32_t> sites;
    sites.reserve(pass.samples->sites.size());
    for (const code_site& site : pass.samples->sites) sites.push_back(samples_.site_number(site));
    std::size_t all = 0;
    std::size_t lost = 0;
    for (const auto& [place, tally] : pass.samples->tallies) {
      const auto row = row_of_id.find(place.first);
      all += tally.samples;
      if (row == row_of_id.end()) lost += tally.samples;
      if (row != row_of_id.end()) samples_.add(row->second, sites[place.second], tally);
    }
    if (lost == 0) return;
    warnings_->push_back(
        fmt::format("{}: the profile leaves out {} of {} of its run, whose dispatches it lacks",
                    pass.path.string(), lost, counted(all, "sample", "samples")));
  }

  void add_ranges(const pass_data& pass, const row_map& seen) {
    const process_ranges& ranges = *ranges_of(pass);
    std::vector<std::uint32_t> nodes;
    for (const operator_node& node : ranges.tree.nodes()) {
      nodes.push_back(
          done_.operators.child(node.parent != no_operator ? nodes[node.parent] : no_operator, node.name));
      done_.operators.count_calls(nodes.back(), node.backend, node.calls);
    }
    bool has_any = false;
    launch_table::walker launches{pass.launches};
    for (std::size_t row = 0; row < seen.size(); ++row) {
      const std::uint32_t correlation = seen[row] != absent_row ? launches[seen[row]].correlation : 0;
      if (correlation == 0) continue;
      const auto node = ranges.node_of_correlation.find(correlation);
      if (node == ranges.node_of_correlation.end()) continue;
      done_.operator_of_row.resize(first_row_ + row, no_operator);
      done_.operator_of_row.push_back(nodes[node->second]);
      has_any = true;
    }
    if (has_any) return;
    warnings_->push_back(fmt::format(
        "{}: no dispatch has the correlation id of one of its run's ranges, so it has no operators; "
        "tracing the HIP API in the same run does that",
        pass.path.string()));
  }

  std::vector<std::string>* warnings_;
  sample_collector samples_;
  annotations done_;
  std::size_t first_row_ = 0;
};

}  // namespace wavemeter::detail
