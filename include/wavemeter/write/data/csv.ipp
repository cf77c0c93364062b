#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/write/csv.hpp>
#include <wavemeter/write/data/report_files.hpp>
#include <wavemeter/write/escape.hpp>

#include <algorithm>
#include <vector>

namespace wavemeter {
namespace detail {

/// Writes a report's rows. What repeats from group to group is escaped once.
class csv_writer {
 public:
  explicit csv_writer(const std::function<void(std::string_view)>& write) : write_{&write} {}

  void add(const report& found, const spooled_cells* spooled = nullptr) {
    std::vector<std::string> starts;
    starts.reserve(found.groups.size());
    const std::string run = csv_field(found.run);
    for (const report_group& group : found.groups)
      starts.push_back(concat(run, ',', csv_field(group.name), ','));
    for (const report_table& table : found.tables) {
      prepare(table);
      if (!table.grouped) {
        add_group(table, 0, run + ",,");
        continue;
      }
      for_each_batch(found, spooled, table,
                     [&](const report_table& part, std::size_t first, std::size_t groups) {
                       for (std::size_t group = 0; group < groups; ++group)
                         add_group(part, group, starts[first + group]);
                       return true;
                     });
    }
  }

  void flush() {
    (*write_)(pending_);
    pending_.clear();
  }

 private:
  /// Where the fields before and after a cell's value stand in `fields_`.
  struct cell_frame {
    std::size_t before;
    std::size_t after;
    std::size_t end;
    bool is_text;
  };

  void add_field(std::string_view text) {
    append_csv_field(fields_, text);
    fields_ += ',';
  }

  void prepare(const report_table& table) {
    frames_.clear();
    fields_.clear();
    std::vector<std::string> titles;
    titles.reserve(table.columns.size());
    for (const report_column& column : table.columns) titles.push_back(csv_field(column.title) + ',');
    for (const report_row& row : table.rows) {
      std::size_t label_bytes = 0;
      for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const std::size_t before = fields_.size();
        if (i > 0 && row.key_in(i) == row.key_in(i - 1)) {
          fields_.append(fields_, frames_.back().before, label_bytes);
        } else {
          add_field(row.id);
          add_field(row.key_in(i));
          add_field(row.name);
          label_bytes = fields_.size() - before;
        }
        fields_ += titles[i];
        add_field(row.text_in(i));
        const std::size_t after = fields_.size() - 1;
        add_field(table.unit_of(row, i));
        frames_.push_back({before, after, fields_.size(), !row.text_in(i).empty()});
      }
    }
  }

  void add_group(const report_table& table, std::size_t group, std::string_view start) {
    constexpr std::size_t piece_bytes = std::size_t{1} << 16U;
    for (std::size_t cell = 0; cell < frames_.size(); ++cell) {
      const cell_frame& frame = frames_[cell];
      const result& value = table.values[group * frames_.size() + cell];
      pending_.append(start).append(fields_.data() + frame.before, frame.after - frame.before);
      if (value && !frame.is_text) pending_ += exact_number(*value);
      pending_.append(fields_.data() + frame.after, frame.end - frame.after);
      if (const auto launches = value.launches(); launches && !frame.is_text) {
        add_note(concat(value.note(), value.note().empty() ? "" : "; ", "rests on ",
                        counted(*launches, "launch", "launches")));
      } else if (!frame.is_text) {
        add_note(value ? value.note() : value.why());
      }
      pending_ += '\n';
      if (pending_.size() >= piece_bytes) flush();
    }
  }

  void add_note(std::string_view note) {
    if (note.empty()) return;
    if (note != last_note_) {
      last_note_ = note;
      last_note_field_ = csv_field(note);
    }
    pending_ += last_note_field_;
  }

  const std::function<void(std::string_view)>* write_;
  std::string pending_ = "run,group,metric_id,key,metric,column,value,unit,note\n";
  std::string fields_;
  std::vector<cell_frame> frames_;
  std::string last_note_;
  std::string last_note_field_;
};

inline std::string table_file_name(const report_table& table) {
  constexpr std::size_t longest = 160;
  std::string name;
  for (const char c : concat(table.id, ' ', table.title).substr(0, longest)) {
    const bool is_safe = is_name_part(c) || std::string_view{".-()"}.find(c) != std::string_view::npos;
    if (is_safe || !name.ends_with('_')) name += is_safe ? c : '_';
  }
  return name + ".csv";
}

inline std::string table_file_header(const report_table& table) {
  const bool lists_kernels = !table.grouped && table.style != table_style::system;
  std::string header = lists_kernels ? "Metric_ID,Kernel_Name" : "Metric_ID,Metric";
  if (table.style == table_style::operators) header = "Metric_ID,Operator";
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const report_column& column = table.columns[i];
    if (column.role == column_kind::aside) continue;
    const bool names_unit = !column.unit.empty() && !table.is_share({}, i);
    header += ',' + csv_field(names_unit ? concat(column.title, '(', column.unit, ')') : column.title);
  }
  return header + ",Unit\n";
}

inline void add_table_rows(std::string& out, const report_table& table, std::size_t group,
                           std::string_view start) {
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const report_row& shown = table.rows[row];
    out += concat(start, csv_field(shown.id), ',', csv_field(shown.name), ',');
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      if (table.columns[column].role == column_kind::aside) continue;
      const result& value = table.at(row, column, group);
      out += (value ? exact_number(*value) : csv_field(shown.text_in(column))) + ',';
    }
    out += csv_field(shown.unit) + '\n';
  }
}

/// The content of the table's file, which is started if need be. Another arch's table of the same name may
/// have other columns, and then gets a file of its own.
inline std::string& file_for(std::vector<named_file>& files, const report_table& table,
                             const std::string& header) {
  for (std::string name = table_file_name(table);; name.insert(name.rfind('.'), "_")) {
    const auto file =
        std::find_if(files.begin(), files.end(), [&](const named_file& each) { return each.name == name; });
    if (file == files.end()) return files.emplace_back(named_file{name, header}).content;
    if (file->content.starts_with(header)) return file->content;
  }
}

inline void add_table_files(std::vector<named_file>& files, const report& found, bool names_run) {
  const std::string run_title = names_run ? "Run," : "";
  const std::string run = names_run ? csv_field(found.run) + ',' : "";
  for (const report_table& table : found.tables) {
    if (!table.grouped || found.by == grouping::none) {
      add_table_rows(file_for(files, table, run_title + table_file_header(table)), table, 0, run);
      continue;
    }
    std::string& content = file_for(files, table, concat(run_title, "Group,", table_file_header(table)));
    for (std::size_t group = 0; group < found.groups.size(); ++group)
      add_table_rows(content, table, group, concat(run, csv_field(found.groups[group].name), ','));
  }
}

WAVEMETER_INLINE void stream_csv(std::span<const report> runs, const comparison& compared,
                                 const spooled_cells* spooled, const text_sink& write) {
  csv_writer writer{write};
  for (const report& found : runs) writer.add(found, spooled);
  for (std::size_t run = 1; run < compared.runs.size(); ++run) writer.add(changes_of(compared, run));
  writer.flush();
}

}  // namespace detail

WAVEMETER_INLINE std::vector<named_file> table_files(std::span<const report> reports) {
  std::vector<named_file> files;
  for (const report& found : reports) detail::add_table_files(files, found, reports.size() > 1);
  return files;
}

WAVEMETER_INLINE std::string to_csv(const comparison& compared) {
  std::string out;
  detail::stream_csv(compared.runs, compared, nullptr, [&out](std::string_view piece) { out += piece; });
  return out;
}

WAVEMETER_INLINE void write_csv(std::span<const report> reports,
                                const std::function<void(std::string_view)>& write) {
  detail::stream_csv(reports, {}, nullptr, write);
}

WAVEMETER_INLINE std::string to_csv(const report& found) {
  std::string out;
  write_csv({&found, 1}, [&out](std::string_view piece) { out += piece; });
  return out;
}

}  // namespace wavemeter
