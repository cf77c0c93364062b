#pragma once

#include <wavemeter/read/formats/kernel_names.hpp>
#include <wavemeter/read/formats/pass.hpp>
#include <wavemeter/read/formats/process_names.hpp>

#include <map>
#include <memory>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// Turns rows of (dispatch, counter, value), from a file or a database, into columns.
/// Its errors have no position: the caller knows where it is.
class long_form_builder {
 public:
  long_form_builder();
  long_form_builder(const long_form_builder&) = delete;
  long_form_builder(long_form_builder&&) = delete;
  long_form_builder& operator=(const long_form_builder&) = delete;
  long_form_builder& operator=(long_form_builder&&) = delete;
  ~long_form_builder();

  [[nodiscard]] kernel_pool& kernels() { return kernels_; }
  [[nodiscard]] process_pool& processes() { return process_names_; }
  std::uint32_t counter_number(std::string_view name);

  /// Says which dispatch the next values belong to. Other timestamps than last time mean another pass.
  /// `process` is a number from `processes()`, or 0 if the file names none.
  void begin(std::uint64_t process, const launch& dispatch, const launch_resources& resources);
  void add(std::uint32_t counter, double value);

  /// A pass for each process, or an empty one.
  [[nodiscard]] std::vector<pass_data> finish(unsigned threads = 1);

 private:
  struct process_table;

  void claim_cells(std::size_t count);
  void close_timing();
  /// For any value but a number at the end of its counter's first column.
  void add_elsewhere(std::uint32_t counter, double value);
  [[nodiscard]] pass_data finish(process_table& table, unsigned threads) const;

  kernel_pool kernels_;
  process_pool process_names_;
  name_pool counter_keys_;
  std::vector<std::string> counter_names_;
  std::map<std::uint64_t, std::unique_ptr<process_table>> processes_;
  process_table* current_ = nullptr;
  /// What the rows since the last `begin` say, and which pass of its dispatch that is.
  timing current_timing_{};
  std::uint64_t current_pass_ = 0;
  std::size_t values_ = 0;
  std::size_t cells_ = 0;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/formats/long_form.ipp>
#endif
