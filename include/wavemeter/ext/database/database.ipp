#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/ext/database.hpp>
#include <wavemeter/ext/database/database_file.hpp>

namespace wavemeter {

WAVEMETER_INLINE std::vector<stored_workload> list_workloads(const std::filesystem::path& database,
                                                             std::string_view team) {
  detail::database_file file{database, detail::database_access::read};
  std::vector<stored_workload> workloads;
  if (file.is_blank()) return workloads;
  detail::sqlite_statement row = file.prepare(
      "SELECT name, team, source, imported_at, gpu_arch, gpu_model, kernels, dispatches FROM workloads "
      "WHERE ? IN ('', team) ORDER BY name",
      team);
  const auto text = [&](int column) { return std::string{row.text(column)}; };
  const auto count = [&](int column) { return static_cast<std::size_t>(row.integer(column)); };
  while (row.step())
    workloads.push_back({text(0), text(1), text(2), text(3), text(4), text(5), count(6), count(7)});
  return workloads;
}

WAVEMETER_INLINE void remove_workload(const std::filesystem::path& database, std::string_view name,
                                      std::string_view team) {
  detail::database_file file{database, detail::database_access::change};
  const std::int64_t id = file.id_of(name);
  if (!file.prepare("SELECT 1 FROM stored_workload WHERE id = ? AND ? IN ('', team)", id, team).step()) {
    throw file.fault(fmt::format("the workload {} does not belong to the team {}", name, team));
  }
  file.erase(id);
  file.execute("COMMIT");
}

}  // namespace wavemeter
