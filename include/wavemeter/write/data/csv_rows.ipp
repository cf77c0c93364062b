#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/write/data/part_buffer.hpp>
#include <wavemeter/write/data/report_files.hpp>
#include <wavemeter/write/escape.hpp>

#include <vector>

namespace wavemeter::detail {

/// Escapes a text only if it needs that, and is not the one before.
class field_cache {
 public:
  /// Valid as long as `text`, and until the next call.
  std::string_view operator()(std::string_view text) {
    if (text == text_) return field_;
    if (is_its_own_csv_field(text)) return text;
    text_ = text;
    return field_ = csv_field(text);
  }

 private:
  std::string text_;
  std::string field_;
};

/// Writes a report's rows. What repeats from group to group is escaped once.
class csv_writer {
 public:
  explicit csv_writer(const std::function<void(std::string_view)>& write) : write_{&write} {
    pending_.add(std::string_view{"run,group,metric_id,key,metric,column,value,unit,note\n"});
  }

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
    (*write_)(pending_.between(0, pending_.size()));
    pending_.clear();
  }

 private:
  /// Where a cell's fields stand in `fields_`: those before its value, and those after it.
  struct cell_frame {
    std::size_t before;
    std::size_t after;
    std::size_t end;
    bool is_text;
  };

  void prepare(const report_table& table) {
    frames_.clear();
    fields_.clear();
    frames_.reserve(table.rows.size() * table.columns.size());
    std::vector<std::string> titles;
    titles.reserve(table.columns.size());
    for (const report_column& column : table.columns) titles.push_back(csv_field(column.title));
    for (const report_row& row : table.rows) {
      const std::string_view id = ids_(row.id);
      const std::string_view name = names_(row.name);
      std::string_view key;
      std::string_view unit;
      for (std::size_t i = 0; i < table.columns.size(); ++i) {
        if (i == 0 || row.key_in(i) != row.key_in(i - 1)) key = keys_(row.key_in(i));
        if (i == 0 || &table.unit_of(row, i) != &table.unit_of(row, i - 1))
          unit = units_(table.unit_of(row, i));
        const std::size_t before = fields_.size();
        fields_.add(id, ',', key, ',', name, ',', std::string_view{titles[i]}, ',');
        if (!row.text_in(i).empty()) fields_.add(texts_(row.text_in(i)));
        const std::size_t after = fields_.size();
        fields_.add(',', unit, ',');
        frames_.push_back({before, after, fields_.size(), !row.text_in(i).empty()});
      }
    }
  }

  void add_group(const report_table& table, std::size_t group, std::string_view start) {
    constexpr std::size_t piece_bytes = std::size_t{1} << 16U;
    for (std::size_t cell = 0; cell < frames_.size(); ++cell) {
      const cell_frame& frame = frames_[cell];
      const result& value = table.values[group * frames_.size() + cell];
      const std::string_view note = frame.is_text ? std::string_view{} : note_of(value);
      if (value && !frame.is_text) {
        pending_.add(start, fields_.between(frame.before, frame.after), *value,
                     fields_.between(frame.after, frame.end), note, '\n');
      } else {
        pending_.add(start, fields_.between(frame.before, frame.end), note, '\n');
      }
      if (pending_.size() >= piece_bytes) flush();
    }
  }

  std::string_view note_of(const result& value) {
    if (const auto launches = value.launches()) {
      counted_note_ = concat(value.note(), value.note().empty() ? "" : "; ", "rests on ",
                             counted(*launches, "launch", "launches"));
      return notes_(counted_note_);
    }
    const std::string_view note = value ? value.note() : value.why();
    return note.empty() ? note : notes_(note);
  }

  const std::function<void(std::string_view)>* write_;
  part_buffer pending_;
  part_buffer fields_;
  std::vector<cell_frame> frames_;
  field_cache ids_;
  field_cache keys_;
  field_cache names_;
  field_cache texts_;
  field_cache units_;
  field_cache notes_;
  std::string counted_note_;
};

WAVEMETER_INLINE void stream_csv(std::span<const report> runs, const comparison& compared,
                                 const spooled_cells* spooled, const text_sink& write) {
  csv_writer writer{write};
  for (const report& found : runs) writer.add(found, spooled);
  for (std::size_t run = 1; run < compared.runs.size(); ++run) writer.add(changes_of(compared, run));
  writer.flush();
}

}  // namespace wavemeter::detail
