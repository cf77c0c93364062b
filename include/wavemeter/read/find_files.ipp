#pragma once

#include <wavemeter/core/sort.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/any_file.hpp>
#include <wavemeter/read/file_names.hpp>
#include <wavemeter/read/find_files.hpp>
#include <wavemeter/read/limits.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <system_error>
#include <utility>

namespace wavemeter::detail {

struct found_file {
  std::filesystem::path path{};
  std::uintmax_t size = 0;
  file_content content{};
};

struct found_folder {
  std::vector<found_file> files{};
  std::vector<std::filesystem::path> subfolders{};
};

using found_folders = std::map<std::filesystem::path, found_folder>;

/// The visible files that `wanted` accepts, in natural order.
inline found_folder list_folder(const std::filesystem::path& folder,
                                const std::function<bool(const std::filesystem::path&)>& wanted) {
  found_folder found;
  std::error_code failure;
  std::filesystem::directory_iterator entry{folder.empty() ? "." : folder, failure};
  for (; !failure && entry != std::filesystem::directory_iterator{}; entry.increment(failure)) {
    const std::filesystem::path name = entry->path().filename();
    std::error_code ignored;
    if (name.native().starts_with('.') || name.native().starts_with("~$") || name == "__MACOSX") continue;
    if (entry->is_directory(ignored)) found.subfolders.push_back(folder / name);
    if (entry->is_regular_file(ignored) && wanted(name))
      found.files.push_back({folder / name, entry->file_size(ignored)});
  }
  if (failure) throw error{{.file = folder.string()}, concat("cannot list the folder: ", failure.message())};
  // rocprof-compute may keep the databases that it made pmc_perf.csv from.
  if (std::ranges::any_of(found.files, is_main_table, &found_file::path))
    std::erase_if(found.files, [](const found_file& file) { return has_database_extension(file.path); });
  std::ranges::sort(found.files, natural_less,
                    [](const found_file& file) -> auto& { return file.path.native(); });
  std::ranges::sort(found.subfolders);
  return found;
}

/// A large text file is shared among the workers; other files get one each.
inline void read_files(const std::vector<found_file*>& files, file_origin origin,
                       const load_options& options) {
  constexpr std::uintmax_t kept_bytes = 16 * mebibyte;
  constexpr std::uintmax_t shared_bytes = 8 * mebibyte;
  std::uintmax_t total = 0;
  for (const found_file* file : files) total += file->size;
  const auto read = [&](found_file& file, const execution& run) {
    load_options own = options;
    own.run = run;
    file.content = read_any_file(input_text::of_file(file.path, total <= kept_bytes), origin, own);
  };

  std::vector<found_file*> others;
  double done = 0;
  for (found_file* file : files) {
    const bool packed = file->path.extension() == ".gz" || has_database_extension(file->path);
    if (files.size() > 1 && (file->size < shared_bytes || packed)) {
      others.push_back(file);
      continue;
    }
    const double share = static_cast<double>(file->size) / static_cast<double>(total + 1);
    read(*file, {options.run.threads, [&](double part) {
                   if (options.run.progress) options.run.progress(done + part * share);
                 }});
    done += share;
  }
  parallel_for(others.size(), options.run.threads, [&](std::size_t i, unsigned) { read(*others[i], {}); });
}

inline bool has_counters(const found_folder& folder) {
  return std::ranges::any_of(folder.files, [](const found_file& file) {
    return is_main_table(file.path) || std::ranges::any_of(file.content.passes, [](const pass_data& pass) {
             return pass.counter_set != 0;
           });
  });
}

inline void read_folders(const std::vector<found_folder*>& folders, const load_options& options) {
  std::vector<found_file*> files;
  for (found_folder* folder : folders) {
    for (found_file& file : folder->files) files.push_back(&file);
  }
  read_files(files, file_origin::found_in_folder, options);
}

/// A level at a time, so that the files of many ranks are read in parallel.
inline found_folders search_folders(const std::filesystem::path& root, const load_options& options) {
  found_folders found;
  std::set<std::filesystem::path> visited;
  std::vector<std::filesystem::path> level{root};
  for (std::size_t depth = 0; depth <= max_folder_depth && !level.empty(); ++depth) {
    std::vector<found_folder*> listed;
    for (const std::filesystem::path& path : std::exchange(level, {})) {
      std::error_code ignored;
      if (visited.insert(std::filesystem::canonical(path, ignored)).second)
        listed.push_back(&(found[path] = list_folder(path, has_table_extension)));
      if (found.size() > max_folders)
        throw error{{.file = root.string()}, concat("it has more folders than the limit of ", max_folders)};
    }
    read_folders(listed, options);
    for (const found_folder* folder : listed) {
      if (!has_counters(*folder))
        level.insert(level.end(), folder->subfolders.begin(), folder->subfolders.end());
    }
  }
  return found;
}

/// Names that promise something, so that finding nothing in the file deserves a word.
inline bool belongs_to_profile(const std::filesystem::path& file) {
  const std::string stem = to_upper(file_stem(file));
  return is_workload_pass(file) || stem == "SYSINFO" || stem == "ROOFLINE" ||
         process_prefix(file) != file_stem(file);
}

inline found_folders read_one_file(const std::filesystem::path& path, const load_options& options) {
  std::error_code failure;
  const bool is_regular = std::filesystem::is_regular_file(path, failure);
  found_file file{path, is_regular ? std::filesystem::file_size(path, failure) : 0};
  read_files({&file}, file_origin::named_by_user, options);
  if (file.content.passes.empty()) {
    const std::string& refusal = file.content.refusal;
    throw error{
        {.file = path.string()},
        refusal.empty() ? "it describes the machine and has no dispatches; open its folder" : refusal};
  }

  found_folder folder;
  const auto describes_machine = [&](const std::filesystem::path& name) {
    const std::string stem = to_upper(file_stem(name));
    return has_table_extension(name) && name != path.filename() &&
           (stem == "SYSINFO" || stem == "ROOFLINE" ||
            (stem.ends_with("AGENT_INFO") && process_prefix(name) == process_prefix(path)));
  };
  if (is_regular) folder = list_folder(path.parent_path(), describes_machine);
  read_folders({&folder}, options);
  folder.files.push_back(std::move(file));
  found_folders found;
  found[path.parent_path()] = std::move(folder);
  return found;
}

inline bool same_kind_of_gpu(const system_info& a, const system_info& b) {
  return a.gpu_arch == b.gpu_arch && a.cu_per_gpu == b.cu_per_gpu;
}

/// That of the GPU that ran the first dispatch; failing a match, of the first GPU.
inline std::shared_ptr<const system_info> system_of_agents(const std::vector<gpu_agent>& agents,
                                                           const pass_data& pass,
                                                           std::vector<std::string>& warnings) {
  std::set<std::uint32_t> seen;
  const gpu_agent* first = nullptr;
  for (const launch& each : pass.launches) {
    if (!seen.insert(each.gpu).second) continue;
    const auto agent = std::ranges::find(agents, each.gpu, &gpu_agent::id);
    if (agent == agents.end()) continue;
    if (first == nullptr) first = &*agent;
    if (same_kind_of_gpu(*agent->system, *first->system)) continue;
    warnings.push_back(
        concat(pass.path.string(), ": GPU ", agent->id, " is of another kind than GPU ", first->id,
               ", whose figures are used; select one with --gpu-id and correct them if need be"));
  }
  return (first != nullptr ? *first : agents.front()).system;
}

/// The best description of the machine that a folder has for `file`: sysinfo.csv, else the agents of the
/// file itself, else those of its process, else any.
inline const file_content* describing_file(const found_folder& folder, const found_file& file) {
  const std::string prefix = process_prefix(file.path);
  const auto merit = [&](const found_file& other) {
    if (other.content.system) return equal_ignoring_case(file_stem(other.path), "sysinfo") ? 5 : 1;
    if (other.content.agents.empty()) return 0;
    if (&other == &file) return 4;
    return other.path.filename().native().starts_with(prefix + '_') ? 3 : 2;
  };
  const auto best = std::ranges::max_element(folder.files, {}, merit);
  return best != folder.files.end() && merit(*best) > 0 ? &best->content : nullptr;
}

inline void take_file(const found_folders& found, found_file& file, profile_files& into) {
  file_content& content = file.content;
  if (!content.refusal.empty() && is_main_table(file.path))
    throw error{{.file = file.path.string()}, content.refusal};
  if (!content.refusal.empty() && belongs_to_profile(file.path))
    into.warnings.push_back(concat(file.path.string(), " is left out: ", content.refusal));
  into.warnings.insert(into.warnings.end(), content.warnings.begin(), content.warnings.end());
  if (into.ceilings.empty()) into.ceilings = content.ceilings;
  if (content.passes.empty()) return;

  const file_content* machine = nullptr;
  for (auto folder = found.find(file.path.parent_path()); folder != found.end() && machine == nullptr;) {
    machine = describing_file(folder->second, file);
    folder = folder->first == into.root ? found.end() : found.find(folder->first.parent_path());
  }
  for (pass_data& pass : content.passes) {
    if (machine != nullptr)
      pass.system =
          machine->system ? machine->system : system_of_agents(machine->agents, pass, into.warnings);
    into.passes.push_back(std::move(pass));
  }
}

inline error no_profile_in(const std::filesystem::path& root, const found_folders& found) {
  for (const auto& [path, folder] : found) {
    for (const found_file& file : folder.files) {
      if (!file.content.refusal.empty() && has_table_extension(file.path)) {
        return {{.file = root.string()},
                concat("the folder holds no counter file; ", file.path.string(), ": ", file.content.refusal)};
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
  if (failure) throw error{{.file = path.string()}, concat("cannot open: ", failure.message())};
  // Spelt as its files' parent_path() is: without a slash at the end.
  profile_files files{.root = (is_folder ? path / "file" : path).parent_path()};
  found_folders found = is_folder ? search_folders(files.root, options) : read_one_file(path, options);
  for (auto& [name, folder] : found) {
    for (found_file& file : folder.files) take_file(found, file, files);
  }
  if (files.passes.empty()) throw no_profile_in(files.root, found);
  sort_stably(files.passes, [](const pass_data& a, const pass_data& b) {
    return natural_less(a.path.native(), b.path.native());
  });
  return files;
}

}  // namespace wavemeter::detail
