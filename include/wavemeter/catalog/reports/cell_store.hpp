#pragma once

#include <wavemeter/core/result.hpp>
#include <wavemeter/data/column_source.hpp>

#include <map>
#include <span>
#include <string>

namespace wavemeter::detail {

/// Where a table's values lie among those of a group: from `first` on, by row and then by column.
struct table_cells {
  std::size_t first = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;
};

/// Takes the values of a report's grouped tables, in place of those tables.
class cell_store : public interface {
 public:
  /// Starts afresh, for tables with these ids. False if the report is to hold its values itself.
  virtual bool take_on(std::size_t groups, std::map<std::string, table_cells> tables) = 0;
  /// Threads may put different groups at the same time.
  virtual void put(std::size_t group, std::span<const result> cells) = 0;
};

}  // namespace wavemeter::detail
