#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/result.hpp>
#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/ext/database.hpp>
#include <wavemeter/ext/database/database_file.hpp>
#include <wavemeter/ext/database/first_release.hpp>
#include <wavemeter/read/machine/register_counts.hpp>
#include <wavemeter/read/system.hpp>

#include <mutex>

namespace wavemeter {
namespace detail {

/// Tells whether `text` is an array of numbers and nulls.
inline bool append_json_numbers(std::string_view text, std::vector<double>& out) {
  if (!text.starts_with('[') || !text.ends_with(']')) return false;
  for (const std::string_view item : split(text.substr(1, text.size() - 2), ',')) {
    const auto number = item == "null" ? missing_value : parse_number(item);
    if (!number) return false;
    out.push_back(*number);
  }
  return true;
}

/// One stored workload. Its counters are read on first use and then kept; no lock is held in between.
class stored_source final : public column_source {
 public:
  stored_source(const std::filesystem::path& database, std::string_view name)
      : file_{database, database_access::read}, name_{name}, id_{file_.id_of(name)} {}

  /// All but the source. Ends the transaction that the file was opened in.
  table_parts read_parts() {
    table_parts parts{.name = name_, .warnings = texts("stored_warning")};
    read_system(parts);
    read_ceilings(parts.ceilings);
    read_launches(parts.launches);
    for (auto row = rows("name, pass", "stored_counter"); row.step();) {
      parts.columns.push_back({std::string{row.text(0)}, static_cast<pass_id>(row.integer(1))});
    }
    kept_.resize(parts.columns.size());
    file_.execute("COMMIT");
    return parts;
  }

  [[nodiscard]] bool is_of_first_release() const { return is_of_first_release_; }

  [[nodiscard]] std::unique_ptr<block_reader> open(std::span<const column_id> columns) const override {
    const std::lock_guard guard{lock_};
    std::vector<column_id> in_memory;
    in_memory.reserve(columns.size());
    for (const column_id column : columns) {
      if (!kept_.at(column)) {
        memory_.own(read_counter(column));
        kept_[column] = kept_count_++;
      }
      in_memory.push_back(*kept_[column]);
    }
    return memory_.open(in_memory);
  }

 private:
  [[nodiscard]] error damaged() const {
    return file_.fault(fmt::format("the workload {} is damaged", name_));
  }

  sqlite_statement rows(std::string_view columns, std::string_view table_name) {
    return file_.prepare(
        fmt::format("SELECT {} FROM {} WHERE workload = ? ORDER BY position", columns, table_name), id_);
  }

  std::vector<std::string> texts(std::string_view table_name) {
    std::vector<std::string> all;
    for (auto row = rows("text", table_name); row.step();) all.emplace_back(row.text(0));
    return all;
  }

  void read_system(table_parts& parts) {
    system_info& system = parts.system;
    for (auto row = file_.prepare(
             "SELECT gpu_arch, gpu_model, schema, dispatches, imported_by FROM stored_workload WHERE id = ?",
             id_);
         row.step();) {
      system.gpu_arch = row.text(0);
      system.gpu_model = row.text(1);
      parts.schema = find_schema(row.text(2));
      size_ = static_cast<std::size_t>(row.integer(3));
      is_of_first_release_ = row.text(4) == first_release_importer;
    }
    for (auto row = rows("field, value", "stored_system"); row.step();) {
      const spec_field* field = row.is_number(1) ? find_spec_field(row.text(0)) : nullptr;
      if (field != nullptr) {
        system.*field->member = row.real(1);
      } else {
        system.details.emplace_back(row.text(0), row.text(1));
      }
    }
  }

  void read_ceilings(std::vector<measured_ceilings>& ceilings) {
    std::int64_t position = 0;
    for (auto row = rows("position, device, name, value", "stored_ceiling"); row.step();) {
      if (ceilings.empty() || row.integer(0) != position) {
        ceilings.push_back({.device = static_cast<std::uint32_t>(row.integer(1))});
      }
      position = row.integer(0);
      ceilings.back().values.emplace(row.text(2), row.real(3));
    }
  }

  void read_launches(launch_list& launches) {
    launches.kernel_names = texts("stored_kernel");
    launches.node_names = texts("stored_node");
    for (auto row = rows("id, kernel, gpu, node", "stored_dispatch"); row.step(); ++launches.count) {
      const auto index = [&](int column) { return static_cast<std::uint32_t>(row.integer(column)); };
      if (index(1) >= launches.kernel_names.size() || index(3) >= launches.node_names.size()) throw damaged();
      launches.ids.push_back(static_cast<std::uint64_t>(row.integer(0)));
      launches.kernels.push_back(index(1));
      launches.gpus.push_back(index(2));
      launches.nodes.push_back(index(3));
    }
    if (launches.count != size_) throw damaged();
  }

  std::vector<double> read_counter(column_id column) const {
    std::vector<double> values;
    values.reserve(size_);
    sqlite_statement row = file_.prepare(
        "SELECT numbers FROM stored_values WHERE workload = ? AND counter = ? ORDER BY first_dispatch", id_,
        column);
    while (row.step()) {
      if (!append_json_numbers(row.text(0), values)) throw damaged();
    }
    if (values.size() == size_) return values;
    if (file_.find(name_) == id_) throw damaged();
    throw file_.fault(fmt::format("the workload {} was removed or replaced while it was in use", name_));
  }

  mutable std::mutex lock_;
  mutable database_file file_;
  std::string name_;
  std::int64_t id_;
  std::size_t size_ = 0;
  bool is_of_first_release_ = false;
  mutable memory_source memory_;
  /// Where each column is in `memory_`, once it has been read.
  mutable std::vector<std::optional<column_id>> kept_;
  mutable column_id kept_count_ = 0;
};

}  // namespace detail

WAVEMETER_INLINE any_profile load_workload(const std::filesystem::path& database, std::string_view name,
                                           const load_options& options) {
  auto source = std::make_shared<detail::stored_source>(database, name);
  detail::table_parts parts = source->read_parts();
  parts.source = source;
  if (!options.arch.empty() || !options.gpu.empty() || !options.specs_correction.empty()) {
    detail::complete_system(parts.system, {options.arch, options.gpu, options.specs_correction},
                            parts.warnings);
    parts.schema = find_schema(parts.system.gpu_arch);
  } else if (source->is_of_first_release()) {
    detail::doubt_stored_peak(parts);
  }
  if (source->is_of_first_release()) detail::doubt_stored_join(parts);
  detail::detect_halved_registers(parts);
  return any_profile{std::make_shared<const detail::table>(std::move(parts))};
}

}  // namespace wavemeter
