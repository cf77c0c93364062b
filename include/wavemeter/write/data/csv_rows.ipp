#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/write/data/report_files.hpp>
#include <wavemeter/write/data/write_pieces.hpp>
#include <wavemeter/write/escape.hpp>

#include <algorithm>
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

/// The field that tells why a value is missing, or what is to be said beside it.
class note_fields {
 public:
  /// Valid as long as `value`, and until the next call.
  std::string_view operator()(const result& value) {
    if (const auto launches = value.launches()) {
      counted_note_ = concat(value.note(), value.note().empty() ? "" : "; ", "rests on ",
                             counted(*launches, "launch", "launches"));
      return fields_(counted_note_);
    }
    const std::string_view note = value ? value.note() : value.why();
    return note.empty() ? note : fields_(note);
  }

 private:
  field_cache fields_;
  std::string counted_note_;
};

/// What a table's lines have besides their values. It repeats from group to group, and is escaped once.
class csv_frames {
 public:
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

  /// The lines of the values from `first` up to `end`. `starts` are those of the table's groups.
  void add_lines(const report_table& table, std::size_t first, std::size_t end,
                 std::span<const std::string> starts, part_buffer& out) const {
    if (first == end) return;
    note_fields notes;
    std::size_t group = first / frames_.size();
    std::size_t cell = first % frames_.size();
    for (const result& value : std::span{table.values}.subspan(first, end - first)) {
      const std::string_view start = starts[group];
      const cell_frame& frame = frames_[cell];
      const std::string_view note = frame.is_text ? std::string_view{} : notes(value);
      if (value && !frame.is_text) {
        out.add(start, fields_.between(frame.before, frame.after), *value,
                fields_.between(frame.after, frame.end), note, '\n');
      } else {
        out.add(start, fields_.between(frame.before, frame.end), note, '\n');
      }
      if (++cell < frames_.size()) continue;
      cell = 0;
      ++group;
    }
  }

 private:
  /// Where a cell's fields stand in `fields_`: those before its value, and those after it.
  struct cell_frame {
    std::size_t before;
    std::size_t after;
    std::size_t end;
    bool is_text;
  };

  part_buffer fields_;
  std::vector<cell_frame> frames_;
  field_cache ids_;
  field_cache keys_;
  field_cache names_;
  field_cache texts_;
  field_cache units_;
};

/// Writes a report's lines: short tables side by side, and a long one in pieces.
class csv_writer {
 public:
  csv_writer(const report& found, const spooled_cells* spooled, const text_sink& write, unsigned threads)
      : found_{&found}, spooled_{spooled}, write_{&write}, frames_(worker_count(threads)) {
    const std::string run = csv_field(found.run);
    ungrouped_start_ = run + ",,";
    std::size_t longest = ungrouped_start_.size();
    starts_.reserve(found.groups.size());
    for (const report_group& group : found.groups)
      longest = std::max(longest, starts_.emplace_back(concat(run, ',', csv_field(group.name), ',')).size());
    // A kernel's name may be long, and stands in each line.
    constexpr std::size_t most_bytes = std::size_t{4} << 20U;
    piece_lines_ = std::clamp<std::size_t>(most_bytes / longest, 1, 1024);
  }

  void write() {
    const auto is_long = [&](const report_table& table) {
      return (table.grouped && spooled_ != nullptr) || lines_of(table) > piece_lines_;
    };
    for (auto first = found_->tables.begin(), end = found_->tables.end(); first != end;) {
      const auto next_long = std::find_if(first, end, is_long);
      write_short({first, next_long});
      if (next_long == end) return;
      write_long(*next_long);
      first = next_long + 1;
    }
  }

 private:
  [[nodiscard]] std::span<const std::string> starts_of(const report_table& table) const {
    return table.grouped ? std::span{starts_} : std::span{&ungrouped_start_, 1};
  }
  [[nodiscard]] std::size_t lines_of(const report_table& table) const {
    return starts_of(table).size() * table.rows.size() * table.columns.size();
  }
  [[nodiscard]] unsigned workers_for(std::size_t lines) const {
    return lines > 2 * piece_lines_ ? static_cast<unsigned>(frames_.size()) : 1;
  }

  void write_short(std::span<const report_table> tables) {
    std::size_t lines = 0;
    for (const report_table& table : tables) lines += lines_of(table);
    write_pieces(tables.size(), 1, workers_for(lines), *write_,
                 [&](std::size_t index, std::size_t, unsigned worker, part_buffer& out) {
                   const report_table& table = tables[index];
                   frames_[worker].prepare(table);
                   frames_[worker].add_lines(table, 0, lines_of(table), starts_of(table), out);
                 });
  }

  void write_long(const report_table& table) {
    csv_frames& frames = frames_.front();
    frames.prepare(table);
    const auto write_batch = [&](const report_table& batch, std::size_t first_group, std::size_t groups) {
      const std::size_t lines = groups * table.rows.size() * table.columns.size();
      write_pieces(lines, piece_lines_, workers_for(lines), *write_,
                   [&](std::size_t first, std::size_t end, unsigned, part_buffer& out) {
                     frames.add_lines(batch, first, end, starts_of(table).subspan(first_group), out);
                   });
      return true;
    };
    if (table.grouped) return for_each_batch(*found_, spooled_, table, write_batch);
    write_batch(table, 0, 1);
  }

  const report* found_;
  const spooled_cells* spooled_;
  const text_sink* write_;
  /// By worker.
  std::vector<csv_frames> frames_;
  /// The first two fields of the lines, by group.
  std::vector<std::string> starts_;
  std::string ungrouped_start_;
  std::size_t piece_lines_ = 0;
};

WAVEMETER_INLINE void stream_csv(std::span<const report> runs, const comparison& compared,
                                 const spooled_cells* spooled, const text_sink& write, unsigned threads) {
  write("run,group,metric_id,key,metric,column,value,unit,note\n");
  for (const report& found : runs) csv_writer{found, spooled, write, threads}.write();
  for (std::size_t run = 1; run < compared.runs.size(); ++run)
    csv_writer{changes_of(compared, run), nullptr, write, threads}.write();
}

}  // namespace wavemeter::detail
