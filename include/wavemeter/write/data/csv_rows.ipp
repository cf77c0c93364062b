#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/write/data/report_files.hpp>
#include <wavemeter/write/escape.hpp>

#include <vector>

namespace wavemeter::detail {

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

  /// With the commas around it.
  const std::string& unit_field(const std::string& unit) {
    if (unit != last_unit_) {
      last_unit_ = unit;
      last_unit_field_ = concat(',', csv_field(unit), ',');
    }
    return last_unit_field_;
  }

  void prepare(const report_table& table) {
    frames_.clear();
    fields_.clear();
    frames_.reserve(table.rows.size() * table.columns.size());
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
        if (!row.text_in(i).empty()) append_csv_field(fields_, row.text_in(i));
        const std::size_t after = fields_.size();
        fields_ += unit_field(table.unit_of(row, i));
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
      if (value && !frame.is_text) append_exact_number(pending_, *value);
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
  std::string last_unit_;
  std::string last_unit_field_ = ",,";
  std::string last_note_;
  std::string last_note_field_;
};

WAVEMETER_INLINE void stream_csv(std::span<const report> runs, const comparison& compared,
                                 const spooled_cells* spooled, const text_sink& write) {
  csv_writer writer{write};
  for (const report& found : runs) writer.add(found, spooled);
  for (std::size_t run = 1; run < compared.runs.size(); ++run) writer.add(changes_of(compared, run));
  writer.flush();
}

}  // namespace wavemeter::detail
