#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/csv/csv_scan.hpp>
#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/formats/launch_parser.hpp>
#include <wavemeter/read/formats/long_form.hpp>
#include <wavemeter/read/formats/split_tables.hpp>
#include <wavemeter/read/formats/system_files.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

namespace wavemeter::detail {

WAVEMETER_INLINE std::optional<csv_file> open_split_part(const input_text& text, split_part part) {
  return open_csv(text, [&](std::span<const std::string> names) {
    const column_roles roles{names};
    const bool has_id = roles.has(column_role::id);
    const bool has_name = roles.has(column_role::kernel);
    const bool has_kernel_id = field_named(names, "KERNEL_ID").has_value();
    switch (part) {
      case split_part::counters: return has_id && !has_name && roles.is_long_form();
      case split_part::dispatch: return has_id && !has_name && has_kernel_id && !roles.is_long_form();
      case split_part::kernel_symbols: return !has_id && has_name && has_kernel_id;
      default: return is_agent_header(names);
    }
  });
}

class split_table_joiner {
 public:
  void read_symbols(const csv_file& file) {
    const column_roles roles{file.names};
    const launch_parser parser{file, roles};
    const std::size_t id_field = *field_named(file.names, "KERNEL_ID");
    scan_rows(file, [&](const csv_row& row) {
      symbols_.try_emplace(kernel_id_in(file, row, id_field),
                           symbol{field_text(row.field(*roles[column_role::kernel])), parser.resources(row)});
    });
  }

  void read_dispatches(const csv_file& file) {
    const column_roles roles{file.names};
    launch_parser parser{file, roles};
    const std::size_t id_field = *field_named(file.names, "KERNEL_ID");
    scan_rows(file, [&](const csv_row& row) {
      const dispatch_row read{parser.parse(row), parser.resources(row), kernel_id_in(file, row, id_field)};
      if (!dispatches_.try_emplace(read.fields.id, read).second) {
        throw row_fault{
            row, *roles[column_role::id],
            fmt::format("dispatch id {} repeats, so its counters have no one dispatch", read.fields.id)};
      }
    });
  }

  void read_counters(const csv_file& file) {
    const column_roles roles{file.names};
    const launch_parser parser{file, roles};
    const std::size_t name_field = *roles[column_role::counter_name];
    scan_rows(file, [&](const csv_row& row) {
      const std::uint64_t id = parser.id(row, column_role::id);
      const auto dispatch = dispatches_.find(id);
      if (dispatch == dispatches_.end()) {
        unlisted_.insert(id);
        return;
      }
      const std::string_view name = bare_field(row.field(name_field));
      if (name.empty()) throw row_fault{row, name_field, "the counter has no name"};
      add(dispatch->second, builder_.counter_number(name),
          file.number(row, *roles[column_role::counter_value]));
    });
  }

  file_content finish(const std::string& counters, const std::string& dispatches) {
    std::set<std::uint64_t> unnamed;
    for (auto& [id, dispatch] : dispatches_) {
      if (dispatch.values.empty()) continue;
      if (!take_symbol(dispatch)) unnamed.insert(dispatch.kernel_id);
      builder_.begin({}, dispatch.fields, dispatch.resources);
      for (const auto& [counter, value] : std::exchange(dispatch.values, {})) builder_.add(counter, value);
    }
    file_content content{.passes = builder_.finish()};
    if (!unlisted_.empty()) {
      content.warnings.push_back(
          fmt::format("{}: the counters of {} are left out, which {} lacks; is it cut short?", counters,
                      counted(unlisted_.size(), "dispatch", "dispatches"), dispatches));
    }
    if (!unnamed.empty()) {
      content.warnings.push_back(
          fmt::format("{}: no kernel_symbols table beside it names {}, so ids stand for names", dispatches,
                      counted(unnamed.size(), "kernel", "kernels")));
    }
    if (has_instances_) {
      content.warnings.emplace_back(
          "where a counters table has several rows for one dispatch and counter, they are added up as its "
          "instances");
    }
    return content;
  }

 private:
  struct symbol {
    std::string name;
    launch_resources resources;
  };
  struct dispatch_row {
    launch fields{};
    launch_resources resources{};
    std::uint64_t kernel_id = 0;
    std::vector<std::pair<std::uint32_t, double>> values{};
  };

  static std::uint64_t kernel_id_in(const csv_file& file, const csv_row& row, std::size_t field) {
    const cell read = file.checked_cell(row, field);
    if (read.exact) return *read.exact;
    if (is_missing(read.value) || read.value < 0 || read.value >= 1e18)
      throw row_fault{row, field, "the kernel has no id"};
    return static_cast<std::uint64_t>(read.value);
  }

  void add(dispatch_row& dispatch, std::uint32_t counter, double value) {
    auto& values = dispatch.values;
    const auto place =
        std::ranges::lower_bound(values, counter, {}, &std::pair<std::uint32_t, double>::first);
    if (place == values.end() || place->first != counter) {
      values.emplace(place, counter, value);
      return;
    }
    place->second += value;
    has_instances_ = true;
  }

  /// Gives a dispatch its kernel's name and registers; false if the kernel is not listed.
  bool take_symbol(dispatch_row& dispatch) {
    const auto found = symbols_.find(dispatch.kernel_id);
    if (found == symbols_.end()) {
      dispatch.fields.kernel = builder_.kernels().number_of(concat("kernel ", dispatch.kernel_id));
      return false;
    }
    dispatch.fields.kernel = builder_.kernels().number_of(found->second.name);
    for (std::size_t i = 0; i < dispatch.resources.size(); ++i) {
      if (is_missing(dispatch.resources.at(i))) dispatch.resources.at(i) = found->second.resources.at(i);
    }
    return true;
  }

  long_form_builder builder_;
  std::unordered_map<std::uint64_t, symbol> symbols_;
  std::map<std::uint64_t, dispatch_row> dispatches_;
  std::set<std::uint64_t> unlisted_;
  bool has_instances_ = false;
};

WAVEMETER_INLINE file_content read_split_tables(const csv_file& counters, const csv_file& dispatches,
                                                const std::optional<csv_file>& symbols) {
  split_table_joiner joiner;
  try {
    if (symbols) joiner.read_symbols(*symbols);
    joiner.read_dispatches(dispatches);
    joiner.read_counters(counters);
    return joiner.finish(counters.text.name(), dispatches.text.name());
  } catch (const error& fault) {
    // The builder's errors have no position.
    if (!fault.where().file.empty()) throw;
    throw error{{.file = counters.text.name()}, fault.cause()};
  }
}

}  // namespace wavemeter::detail
