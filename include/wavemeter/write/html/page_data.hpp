#pragma once

// The JSON that the page's script reads; page/script/data.js has its types. Beside the values stands what the
// library decides about them, so that the script only draws and subtracts.

#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/catalog/survey.hpp>
#include <wavemeter/write/html/number_packer.hpp>
#include <wavemeter/write/html/page_pool.hpp>

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// What the parts of a page write to.
struct page_store {
  int decimals = 0;
  page_pool shared{};
  number_packer numbers{};

  /// For what is only shown, and for what a baseline is subtracted from too.
  [[nodiscard]] precision shown() const { return {decimals, 0}; }
  [[nodiscard]] precision compared() const { return {decimals, 10}; }
  /// For the spread that a change has to exceed.
  static constexpr precision noise{0, 4};
};

// page_tables.ipp

/// The indices of the titles and rows of the report's tables: those that have values by group, or the others.
std::vector<std::size_t> share_table_shapes(page_store& store, const report& found, bool grouped);
/// The values of the tables that are not by group.
std::string pack_lists(page_store& store, const report& found);
/// A group's values, with only the main columns of the tables by channel, and then what that leaves out.
std::string pack_panels(page_store& store, const report& found, std::size_t group);
std::string pack_channel_details(page_store& store, const report& found, std::size_t group);
std::size_t share_charts(page_store& store, const report& found);
std::size_t share_definitions(page_store& store, std::span<const explanation> definitions);

// page_kernels.ipp

/// The members of a run that are about its kernels. `predecessors` has the first run's timings, under the
/// names that they have in the others.
void write_page_kernels(json_writer& json, page_store& store, const survey& run,
                        const std::map<std::string, kernel_timing>& predecessors);

/// Takes the runs one by one.
class page_data {
 public:
  page_data(std::size_t runs, unsigned decimals, std::span<const kernel_pair> pairs);

  void add(const survey& run);
  /// The first run's name.
  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] std::string finish() &&;

 private:
  void write_groups(json_writer& json, const report& groups, std::size_t bytes_before);
  [[nodiscard]] std::size_t bytes_with(const json_writer& json);

  std::size_t run_count_;
  std::span<const kernel_pair> pairs_;
  page_store store_;
  std::vector<std::string> runs_;
  std::string title_;
  std::map<std::string, kernel_timing> predecessors_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/html/page_data.ipp>
#include <wavemeter/write/html/page_kernels.ipp>
#include <wavemeter/write/html/page_tables.ipp>
#endif
