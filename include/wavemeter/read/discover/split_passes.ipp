#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/discover/file_names.hpp>
#include <wavemeter/read/discover/split_passes.hpp>
#include <wavemeter/read/formats/split_tables.hpp>
#include <wavemeter/read/formats/system_files.hpp>

#include <array>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace wavemeter::detail {

WAVEMETER_INLINE bool is_same_split_pass(const std::filesystem::path& a, const std::filesystem::path& b) {
  const auto first = split_table_name_of(a);
  const auto second = split_table_name_of(b);
  return first && second && first->pass == second->pass && first->process == second->process;
}

/// The files whose names make them one pass. Their headers have the last word.
class split_pass {
 public:
  split_pass(found_folder& folder, std::string name) : folder_{&folder}, name_{std::move(name)} {}

  /// Of a table that is there both packed and unpacked, the first is read.
  void add(split_part part, found_file& file) { files_[part].push_back(&file); }

  void read(const load_options& options) {
    if (!files_.contains(split_part::dispatch)) return;
    const std::optional<csv_file> dispatches = open(split_part::dispatch, options);
    if (!dispatches) return;
    const std::optional<csv_file> counters = open(split_part::counters, options);
    const std::optional<csv_file> symbols = open(split_part::kernel_symbols, options);
    const std::optional<csv_file> agents = open(split_part::agents, options);
    holder_ = files_[counters ? split_part::counters : split_part::dispatch].front();
    identified_content& content = holder_->content;
    holder_->is_read = true;
    if (!counters) {
      content.refusal = "no counters table of the same pass and process is beside it";
      return;
    }
    content = {read_split_tables(*counters, *dispatches, symbols), file_promise::counters};
    for (pass_data& pass : content.passes) {
      pass.path = holder_->path;
      if (const auto name = split_table_name_of(pass.path)) pass.processes = {{.pid = name->process}};
    }
    if (agents) content.agents = read_agent_info(*agents).agents;
  }

  [[nodiscard]] found_folder* folder() const { return folder_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool has_counters() const { return holder_ != nullptr && !holder_->content.passes.empty(); }

  /// Adds the files whose content is now in another.
  void list_absorbed(std::set<std::filesystem::path>& into) const {
    for (const found_file* file : opened_) {
      if (file != holder_) into.insert(file->path);
    }
  }

 private:
  std::optional<csv_file> open(split_part part, const load_options& options) {
    const auto found = files_.find(part);
    if (found == files_.end()) return std::nullopt;
    const std::vector<found_file*>& copies = found->second;
    auto file = open_split_part(unpacked(input_text::of_file(copies.front()->path, false), options), part);
    if (file) opened_.insert(opened_.end(), copies.begin(), copies.end());
    return file;
  }

  found_folder* folder_;
  std::string name_;
  std::map<split_part, std::vector<found_file*>> files_;
  std::vector<const found_file*> opened_;
  found_file* holder_ = nullptr;
};

inline std::vector<split_pass> group_split_passes(found_folder& folder) {
  std::vector<split_pass> passes;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (found_file& file : folder.files) {
    const auto name = split_table_name_of(file.path);
    if (!name) continue;
    const auto [place, is_new] = places.try_emplace({name->pass, name->process}, passes.size());
    if (is_new) passes.emplace_back(folder, name->pass);
    passes[place->second].add(name->part, file);
  }
  return passes;
}

/// `results_PASS` is made from the tables of that pass, so only one of another pass deserves a word.
inline void drop_joined_results(found_folder& folder, const std::set<std::string>& passes,
                                std::set<std::filesystem::path>& dropped) {
  constexpr std::string_view prefix = "RESULTS_";
  for (found_file& file : folder.files) {
    const std::string stem = to_upper(file_stem(file.path));
    if (!stem.starts_with(prefix)) continue;
    if (passes.contains(stem.substr(prefix.size()))) dropped.insert(file.path);
    file.is_read = true;
    file.content.warnings = {fmt::format(
        "{} is left out: the counters_* tables beside it are read instead, though none is of its pass",
        file.path.string())};
  }
}

WAVEMETER_INLINE void read_split_passes(std::span<found_folder* const> folders, const load_options& options) {
  std::vector<split_pass> passes;
  for (found_folder* folder : folders) {
    for (split_pass& pass : group_split_passes(*folder)) passes.push_back(std::move(pass));
  }
  if (passes.empty()) return;
  parallel_for(passes.size(), options.run.threads, [&](std::size_t i, unsigned) { passes[i].read(options); });

  std::set<std::filesystem::path> dropped;
  std::map<found_folder*, std::set<std::string>> names;
  for (const split_pass& pass : passes) {
    pass.list_absorbed(dropped);
    if (pass.has_counters()) names[pass.folder()].insert(pass.name());
  }
  for (const auto& [folder, of_passes] : names) drop_joined_results(*folder, of_passes, dropped);
  for (found_folder* folder : folders)
    std::erase_if(folder->files, [&](const found_file& file) { return dropped.contains(file.path); });
}

}  // namespace wavemeter::detail
