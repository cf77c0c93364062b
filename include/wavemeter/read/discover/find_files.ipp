#pragma once

#include <wavemeter/core/drop_repeats.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/discover/annotation_files.hpp>
#include <wavemeter/read/discover/file_names.hpp>
#include <wavemeter/read/discover/find_files.hpp>
#include <wavemeter/read/discover/list_folder.hpp>
#include <wavemeter/read/discover/machine.hpp>
#include <wavemeter/read/discover/split_passes.hpp>
#include <wavemeter/read/discover/users_tables.hpp>
#include <wavemeter/read/formats/any_file.hpp>
#include <wavemeter/read/io/limits.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <set>
#include <system_error>
#include <utility>

namespace wavemeter::detail {

inline bool is_named_for_machine(const std::filesystem::path& file) {
  const std::string stem = to_upper(file_stem(file));
  return stem == "SYSINFO" || stem.ends_with("AGENT_INFO");
}

/// Each worker takes a file, and those that find none left help with the large text files.
inline void read_files(std::vector<found_file*> files, file_origin origin, const load_options& options,
                       column_keeper& keeper) {
  constexpr std::uintmax_t kept_bytes = 16 * mebibyte;
  constexpr std::uintmax_t shared_bytes = 8 * mebibyte;
  std::uintmax_t total = 0;
  for (const found_file* file : files) total += file->size;
  const auto read = [&](found_file& file, const execution& run) {
    const load_options own{.formats = options.formats, .run = run};
    const auto has_header = [&](const input_text& start) { return starts_as_profile(start, options); };
    file.content =
        read_any_file(input_text::of_file(file.path, total <= kept_bytes, has_header), origin, own, keeper);
    file.is_read = true;
  };

  // Which counters a job needs depends on the arch.
  const auto machine = std::ranges::find_if(files, is_named_for_machine, &found_file::path);
  if (machine != files.end() && origin == file_origin::found_in_folder) {
    read(**machine, {});
    keeper.meet((*machine)->content);
    files.erase(machine);
  }

  const auto is_packed = [](const found_file* file) {
    return file->path.extension() == ".gz" || has_database_extension(file->path);
  };
  const auto is_shared = [&](const found_file* file) {
    return files.size() == 1 || (file->size >= shared_bytes && !is_packed(file));
  };
  std::mutex progress_lock;
  double done = 0;
  constexpr std::size_t few_files = 16;
  const bool is_worth_threads =
      total > mebibyte / 4 || files.size() > few_files || std::ranges::any_of(files, is_packed);
  parallel_for(files.size(), is_worth_threads ? options.run.threads : 1, [&](std::size_t i, unsigned) {
    found_file& file = *files[i];
    if (!is_shared(&file)) return read(file, {});
    double told = 0;
    read(file, {options.run.threads, [&](double part) {
                  if (!options.run.progress || part <= told) return;
                  const std::lock_guard guard{progress_lock};
                  done += (part - std::exchange(told, part)) * static_cast<double>(file.size) /
                          static_cast<double>(total + 1);
                  options.run.progress(done);
                }});
  });
}

/// The file for which the folder's subfolders are not searched, or null.
inline const found_file* completing_file(const found_folder& folder) {
  const auto found = std::ranges::find_if(folder.files, [&](const found_file& file) {
    return completes_folder(folder, file.path, file.content.promise);
  });
  return found != folder.files.end() ? &*found : nullptr;
}

inline void read_folders(const std::vector<found_folder*>& folders, const load_options& options,
                         column_keeper& keeper) {
  read_split_passes(folders, options);
  std::vector<found_file*> files;
  for (found_folder* folder : folders) {
    for (found_file& file : folder->files) {
      if (!file.is_read) files.push_back(&file);
    }
  }
  read_files(files, file_origin::found_in_folder, options, keeper);
}

/// A level at a time, so that the files of many ranks are read in parallel.
inline found_folders search_folders(const std::filesystem::path& root, const load_options& options) {
  found_folders found;
  column_keeper keeper{options};
  std::set<std::filesystem::path> visited;
  std::vector<std::filesystem::path> level{root};
  for (std::size_t depth = 0; depth <= max_folder_depth && !level.empty(); ++depth) {
    std::vector<found_folder*> listed;
    for (const std::filesystem::path& path : std::exchange(level, {})) {
      std::error_code ignored;
      if (visited.insert(std::filesystem::canonical(path, ignored)).second)
        listed.push_back(&(found[path] = list_folder(path, has_table_extension)));
      if (found.size() > max_folders)
        throw error{{.file = root.string()},
                    fmt::format("it has more folders than the limit of {}", max_folders)};
    }
    read_folders(listed, options, keeper);
    for (const found_folder* folder : listed) {
      if (completing_file(*folder) == nullptr)
        level.insert(level.end(), folder->subfolders.begin(), folder->subfolders.end());
    }
  }
  return found;
}

/// Names that promise something, so that finding nothing in the file deserves a word.
inline bool belongs_to_profile(const std::filesystem::path& file) {
  const std::string stem = to_upper(file_stem(file));
  return is_workload_pass(file) || stem == "SYSINFO" || stem == "ROOFLINE" || is_named_by_profiler(file) ||
         split_table_name_of(file) || process_prefix(file) != file_stem(file);
}

/// Reads a file that the user named. One of the tables of a pass brings the others.
inline found_file read_named_file(const std::filesystem::path& path, bool is_regular,
                                  const load_options& options, column_keeper& keeper) {
  if (is_regular && split_table_name_of(path)) {
    found_folder tables = list_folder(path.parent_path(), [&](const std::filesystem::path& name) {
      return has_table_extension(name) && is_same_split_pass(name, path);
    });
    read_split_passes(std::array{&tables}, options);
    for (found_file& file : tables.files) {
      if (!file.content.passes.empty()) return std::move(file);
    }
  }
  std::error_code ignored;
  found_file file{path, is_regular ? std::filesystem::file_size(path, ignored) : 0};
  read_files({&file}, file_origin::named_by_user, options, keeper);
  return file;
}

inline found_folders read_one_file(const std::filesystem::path& path, const load_options& options) {
  std::error_code failure;
  const bool is_regular = std::filesystem::is_regular_file(path, failure);
  column_keeper keeper{options};
  found_file file = read_named_file(path, is_regular, options, keeper);
  const bool is_of_samples = file.content.passes.empty() && file.content.samples;
  if (file.content.passes.empty() && !(is_of_samples && options.samples_alone)) {
    const std::string refusal = is_of_samples ? std::string{refusal_of_samples} : file.content.refusal;
    throw error{
        {.file = path.string()},
        refusal.empty() ? "it describes the machine and has no dispatches; open its folder" : refusal};
  }

  found_folder folder;
  const auto completes_it = [&](const std::filesystem::path& name) {
    if (!has_table_extension(name) || name == path.filename()) return false;
    const std::string stem = to_upper(file_stem(name));
    // Samples need the dispatches of their run.
    const bool is_of_its_run = stem.ends_with("AGENT_INFO") || is_named_for_ranges(name) ||
                               is_named_for_samples(name) ||
                               (is_of_samples && (is_named_by_profiler(name) || is_json_results(name)));
    return stem == "SYSINFO" || stem == "ROOFLINE" ||
           (is_of_its_run && process_prefix(name) == process_prefix(path));
  };
  if (is_regular) folder = list_folder(path.parent_path(), completes_it);
  folder.subfolders.clear();
  std::erase_if(folder.broken_links, [&](const auto& link) { return !completes_it(link.filename()); });
  read_folders({&folder}, options, keeper);
  folder.files.push_back(std::move(file));
  found_folders found;
  found[path.parent_path()] = std::move(folder);
  return found;
}

inline void take_file(const std::map<std::filesystem::path, machine_files>& machines, found_file& file,
                      profile_files& into) {
  identified_content& content = file.content;
  if (!content.refusal.empty() && is_main_table(file.path))
    throw error{{.file = file.path.string()}, content.refusal};
  if (!content.refusal.empty() && !content.is_own_output && belongs_to_profile(file.path))
    into.warnings.push_back(fmt::format("{} is left out: {}", file.path.string(), content.refusal));
  into.warnings.insert(into.warnings.end(), content.warnings.begin(), content.warnings.end());
  into.labels.insert(content.labels.begin(), content.labels.end());
  if (into.ceilings.empty()) into.ceilings = content.ceilings;
  if (content.passes.empty()) return;

  const file_content* machine = nullptr;
  for (auto folder = machines.find(file.path.parent_path());
       folder != machines.end() && machine == nullptr;) {
    machine = folder->second.describing(file);
    folder = folder->first == into.root ? machines.end() : machines.find(folder->first.parent_path());
  }
  if (machine != nullptr) attach_machine(*machine, content.passes);
  for (pass_data& pass : content.passes) into.passes.push_back(std::move(pass));
}

inline std::string broken_link_cause(const std::filesystem::path& link) {
  std::error_code ignored;
  return fmt::format("it is a broken link to {}", std::filesystem::read_symlink(link, ignored).string());
}

/// Warns of what may be part of the profile, and is not read.
inline void note_unread(const found_folder& folder, std::vector<std::string>& warnings) {
  const found_file* const complete = completing_file(folder);
  for (const std::filesystem::path& link : folder.broken_links) {
    const bool is_table = has_table_extension(link);
    if (is_table && is_main_table(link)) throw error{{.file = link.string()}, broken_link_cause(link)};
    if (is_table || complete == nullptr)
      warnings.push_back(fmt::format("{} is left out: {}", link.string(), broken_link_cause(link)));
  }
  // rocprof-compute may keep the pass folders that it made a workload's files from.
  if (complete == nullptr || !folder.has_pass_folders() ||
      std::ranges::any_of(folder.files, is_workload_pass, &found_file::path))
    return;
  warnings.push_back(
      fmt::format("{} has counters, so the pass folders beside it are not read; move it to read them",
                  complete->path.string()));
}

inline error no_profile_in(const std::filesystem::path& root, const found_folders& found) {
  for (const auto& [path, folder] : found) {
    if (!folder.broken_links.empty()) {
      const std::filesystem::path& link = folder.broken_links.front();
      return {
          {.file = root.string()},
          fmt::format("the folder holds no counter file; {}: {}", link.string(), broken_link_cause(link))};
    }
    for (const found_file& file : folder.files) {
      if (file.content.fault_if_alone) return *file.content.fault_if_alone;
      if (!file.content.refusal.empty() && has_table_extension(file.path)) {
        return {{.file = root.string()},
                fmt::format("the folder holds no counter file; {}: {}", file.path.string(),
                            file.content.refusal)};
      }
    }
  }
  return {{.file = root.string()},
          "the folder holds no counter file, such as pmc_perf.csv, *counter_collection.csv or *_results.db"};
}

WAVEMETER_INLINE profile_files find_profile_files(const std::filesystem::path& path,
                                                  const load_options& options) {
  std::error_code failure;
  const bool is_folder = std::filesystem::is_directory(path, failure);
  if (failure) {
    std::error_code ignored;
    const bool is_link =
        std::filesystem::is_symlink(path, ignored) && failure != std::errc::permission_denied;
    throw error{{.file = path.string()},
                fmt::format("cannot open: {}", is_link ? broken_link_cause(path) : failure.message())};
  }
  // Spelt as its files' parent_path() is: without a slash at the end.
  profile_files files{.root = (is_folder ? path / "file" : path).parent_path()};
  found_folders found = is_folder ? search_folders(files.root, options) : read_one_file(path, options);
  attach_annotations(found, options.samples_alone);
  const std::set<std::filesystem::path> users_tables = sort_out_users_tables(found);
  std::map<std::filesystem::path, machine_files> machines;
  std::size_t passes = 0;
  for (const auto& [name, folder] : found) {
    machines.emplace(name, folder);
    for (const found_file& file : folder.files) passes += file.content.passes.size();
  }
  files.passes.reserve(passes);
  for (auto& [name, folder] : found) {
    note_unread(folder, files.warnings);
    for (found_file& file : folder.files) take_file(machines, file, files);
  }
  drop_repeats(files.warnings);
  if (files.passes.empty()) throw no_profile_in(files.root, found);
  sort_stably(files.passes, [&](const pass_data& a, const pass_data& b) {
    // The first pass decides which dispatches there are, which is not for a user's table to do.
    const bool a_is_users = users_tables.contains(a.path);
    if (a_is_users != users_tables.contains(b.path)) return !a_is_users;
    return natural_less(a.path.native(), b.path.native());
  });
  return files;
}

}  // namespace wavemeter::detail
