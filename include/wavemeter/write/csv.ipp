#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/write/csv.hpp>
#include <wavemeter/write/escape.hpp>

#include <vector>

namespace wavemeter {
namespace detail {

/// Writes a report's rows. What repeats from group to group is escaped once.
class csv_writer {
 public:
  explicit csv_writer(const std::function<void(std::string_view)>& write) : write_{&write} {}

  void add(const report& found) {
    std::vector<std::string> starts;
    const std::string run = csv_field(found.run);
    for (const report_group& group : found.groups)
      starts.push_back(concat(run, ',', csv_field(group.name), ','));
    for (const report_table& table : found.tables) {
      prepare(table);
      if (!table.grouped) {
        add_group(table, 0, run + ",,");
        continue;
      }
      for (std::size_t group = 0; group < starts.size(); ++group) add_group(table, group, starts[group]);
    }
  }

  void flush() {
    (*write_)(pending_);
    pending_.clear();
  }

 private:
  /// The fields around a cell's value.
  struct cell_frame {
    std::string before;
    std::string after;
    bool is_text;
  };

  void prepare(const report_table& table) {
    frames_.clear();
    for (const report_row& row : table.rows) {
      const std::string id = csv_field(row.id);
      const std::string name = csv_field(row.name);
      for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const report_column& column = table.columns[i];
        frames_.push_back({concat(id, ',', csv_field(row.key_in(i)), ',', name, ',', csv_field(column.title),
                                  ',', csv_field(row.text_in(i))),
                           concat(',', csv_field(table.unit_of(row, i)), ','), !row.text_in(i).empty()});
      }
    }
  }

  void add_group(const report_table& table, std::size_t group, std::string_view start) {
    constexpr std::size_t piece_bytes = std::size_t{1} << 16U;
    for (std::size_t cell = 0; cell < frames_.size(); ++cell) {
      const cell_frame& frame = frames_[cell];
      const result& value = table.values[group * frames_.size() + cell];
      pending_.append(start).append(frame.before);
      if (value && !frame.is_text) pending_ += exact_number(*value);
      pending_ += frame.after;
      if (!frame.is_text) add_note(value ? value.note() : value.why());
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
  std::vector<cell_frame> frames_;
  std::string_view last_note_;
  std::string last_note_field_;
};

}  // namespace detail

WAVEMETER_INLINE void write_csv(std::span<const report> reports,
                                const std::function<void(std::string_view)>& write) {
  detail::csv_writer writer{write};
  for (const report& found : reports) writer.add(found);
  writer.flush();
}

WAVEMETER_INLINE std::string to_csv(const report& found) {
  std::string out;
  write_csv({&found, 1}, [&out](std::string_view piece) { out += piece; });
  return out;
}

}  // namespace wavemeter
