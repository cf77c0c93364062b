#pragma once

// rocpd's view counters_collection joins eight tables for each value, and then sorts them all. Reading those
// tables gives the same much sooner, as long as the view is the one that is known.

#include <wavemeter/core/text.hpp>
#include <wavemeter/ext/database/sqlite.hpp>
#include <wavemeter/read/packed/growing_column.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace wavemeter::detail {

/// Whether the view takes what is read of it from where `rocpd_dispatches_query` and `rocpd_sums` do.
inline bool has_known_counters_view(sqlite_database& database) {
  constexpr std::array<std::string_view, 11> columns{
      ",PMC_E.GUID,K.DISPATCH_ID,",
      ",P.PID,",
      ",A.LOGICAL_INDEXASAGENT_LOG_INDEX,",
      ",K.START,K.END,",
      ",S.DISPLAY_NAMEASKERNEL_NAME,",
      ",(K.GRID_SIZE_X*K.GRID_SIZE_Y*K.GRID_SIZE_Z)ASGRID_SIZE,",
      ",(K.WORKGROUP_SIZE_X*K.WORKGROUP_SIZE_Y*K.WORKGROUP_SIZE_Z)ASWORKGROUP_SIZE,",
      ",K.GROUP_SEGMENT_SIZEASLDS_BLOCK_SIZE,K.PRIVATE_SEGMENT_SIZEASSCRATCH_SIZE,",
      ",S.ARCH_VGPR_COUNTASVGPR_COUNT,S.ACCUM_VGPR_COUNT,S.SGPR_COUNT,",
      ",PMC_I.NAMEASCOUNTER_NAME,",
      ",SUM(PMC_E.VALUE)ASVALUE,"};
  constexpr std::string_view joins =
      "FROMROCPD_PMC_EVENTPMC_E"
      "INNERJOINROCPD_INFO_PMCPMC_IONPMC_I.ID=PMC_E.PMC_IDANDPMC_I.GUID=PMC_E.GUID"
      "INNERJOINROCPD_EVENTEONE.ID=PMC_E.EVENT_IDANDE.GUID=PMC_E.GUID"
      "INNERJOINROCPD_KERNEL_DISPATCHKONK.EVENT_ID=PMC_E.EVENT_IDANDK.GUID=PMC_E.GUID"
      "INNERJOINROCPD_INFO_AGENTAONA.ID=K.AGENT_IDANDA.GUID=K.GUID"
      "INNERJOINROCPD_INFO_KERNEL_SYMBOLSONS.ID=K.KERNEL_IDANDS.GUID=K.GUID"
      "INNERJOINROCPD_INFO_PROCESSPONP.ID=K.PIDANDP.GUID=K.GUID"
      "INNERJOINROCPD_INFO_THREADTONT.ID=K.TIDANDT.GUID=K.GUID"
      "GROUPBYPMC_E.GUID,K.DISPATCH_ID,PMC_I.NAME,K.AGENT_ID";
  sqlite_statement view =
      database.prepare("SELECT sql FROM sqlite_master WHERE type = 'view' AND name = 'counters_collection'");
  if (!view.step()) return false;
  std::string sql = to_upper(view.text(0));
  std::erase_if(sql, [](char c) { return is_space(c) || c == '`' || c == '"'; });
  return sql.ends_with(joins) && std::ranges::all_of(columns, [&](std::string_view part) {
           return sql.find(part) != std::string::npos;
         });
}

/// The view's columns that describe a dispatch, and then its event and its agent, in the view's order.
inline constexpr std::string_view rocpd_dispatches_query =
    "SELECT p.pid, k.guid, k.dispatch_id, a.logical_index, k.start, k.end, s.display_name,"
    " k.grid_size_x * k.grid_size_y * k.grid_size_z AS grid_size,"
    " k.workgroup_size_x * k.workgroup_size_y * k.workgroup_size_z AS workgroup_size,"
    " k.group_segment_size AS lds_block_size, k.private_segment_size AS scratch_size,"
    " s.arch_vgpr_count AS vgpr_count, s.accum_vgpr_count, s.sgpr_count, k.event_id, k.agent_id"
    " FROM rocpd_kernel_dispatch k"
    " JOIN rocpd_event e ON (e.id, e.guid) = (k.event_id, k.guid)"
    " JOIN rocpd_info_agent a ON (a.id, a.guid) = (k.agent_id, k.guid)"
    " JOIN rocpd_info_kernel_symbol s ON (s.id, s.guid) = (k.kernel_id, k.guid)"
    " JOIN rocpd_info_process p ON (p.id, p.guid) = (k.pid, k.guid)"
    " JOIN rocpd_info_thread t ON (t.id, t.guid) = (k.tid, k.guid)"
    " ORDER BY k.guid, k.dispatch_id, k.agent_id";

/// Each event's counters, with their instances added up.
class rocpd_sums {
 public:
  /// False if only the view can tell what the tables mean.
  bool read(sqlite_database& database) {
    for (sqlite_statement pmc = database.prepare("SELECT guid, id, name FROM rocpd_info_pmc"); pmc.step();) {
      counter& named = counters_[std::string{pmc.text(2)}];
      if (!run_of(pmc.text(0)).counters.emplace(pmc.integer(1), &named).second) return false;
    }
    sqlite_statement row = database.prepare("SELECT guid, event_id, pmc_id, value FROM rocpd_pmc_event");
    for (std::size_t values = 0; row.step(); ++values) {
      const bool is_plain = row.is_number(1) && row.is_number(2) && (row.is_number(3) || row.is_null(3));
      // Columns are dense, so few values could otherwise fill the memory.
      if (!is_plain || cells_ > 64 * values + 1'000'000) return false;
      add(run_of(row.text(0)), row.integer(1), row.integer(2), row.real(3));
    }
    return true;
  }

  /// Shows `take` the name, the number and the sum of each counter that the event has, in the order of the
  /// names.
  void for_each_of(std::string_view guid, std::int64_t event, const auto& take) {
    const auto& events = run_of(guid).events;
    const auto slot = events.find(event);
    if (slot == events.end()) return;
    for (auto& [name, each] : counters_) {
      if (slot->second < each.is_there.size() && each.is_there[slot->second])
        take(name, each.number, each.sums.at(slot->second));
    }
  }

 private:
  struct counter {
    growing_column sums{};
    std::vector<bool> is_there{};
    /// For the taker, to remember its own.
    std::optional<std::uint32_t> number{};
  };
  struct process_run {
    std::unordered_map<std::int64_t, counter*> counters{};
    /// Each one's place among the sums.
    std::unordered_map<std::int64_t, std::size_t> events{};
  };

  process_run& run_of(std::string_view guid) {
    const auto found = runs_.find(guid);
    return found != runs_.end() ? found->second : runs_[std::string{guid}];
  }

  void add(process_run& run, std::int64_t event, std::int64_t pmc, double value) {
    const auto known = run.counters.find(pmc);
    if (known == run.counters.end()) return;
    const auto [entry, is_new] = run.events.try_emplace(event, event_count_);
    if (is_new) ++event_count_;
    const std::size_t slot = entry->second;
    counter& into = *known->second;
    if (slot >= into.is_there.size()) {
      cells_ += slot + 1 - into.is_there.size();
      into.is_there.resize(slot + 1);
    }
    into.is_there[slot] = true;
    if (is_missing(value)) return;
    const double so_far = into.sums.at(slot);
    into.sums.set(slot, is_missing(so_far) ? value : so_far + value);
  }

  std::map<std::string, counter> counters_;
  std::map<std::string, process_run, std::less<>> runs_;
  std::size_t event_count_ = 0;
  std::size_t cells_ = 0;
};

}  // namespace wavemeter::detail
