#include "profile_flags.hpp"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <cstdint>
#include <limits>
#include <memory>

#include <sstream>

namespace cli {
namespace {

namespace wm = wavemeter;

/// The values of a flag that are meant for one of `count` profiles.
std::vector<std::string> values_for(const selection_flags::uses& uses, std::string_view flag_name,
                                    std::size_t index, std::size_t count) {
  if (count > 1 && uses.size() == count) return uses[index];
  if (count > 1 && uses.size() > 1) {
    throw usage_error("{} is given {} times for {} paths; give it once for all, or once for each", flag_name,
                      uses.size(), count);
  }
  std::vector<std::string> all;
  for (const auto& use : uses) all.insert(all.end(), use.begin(), use.end());
  return all;
}

template <class Id>
std::vector<Id> ids_from(const std::vector<std::string>& values, std::string_view flag_name) {
  std::vector<Id> ids;
  try {
    for (const std::string& value : values)
      ids.emplace_back(
          static_cast<std::uint32_t>(count_from(value, 0, std::numeric_limits<std::uint32_t>::max())));
  } catch (const wm::error& fault) {
    throw usage_error("{}: {}", flag_name, fault.what());
  }
  return ids;
}

/// AMD's flags take lists.
std::vector<std::string> split_at_commas(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    std::istringstream rest{list};
    for (std::string item; std::getline(rest, item, ',');) items.push_back(item);
  }
  return items;
}

}  // namespace

std::function<bool(std::string_view)> search_for_any(const std::vector<std::string>& patterns,
                                                     std::string_view flag_name) {
  if (patterns.empty()) return {};
  std::vector<std::shared_ptr<const RE2>> compiled;
  for (const std::string& pattern : patterns) {
    compiled.push_back(std::make_shared<const RE2>(pattern, RE2::Quiet));
    if (compiled.back()->ok()) continue;
    throw usage_error("{}: '{}' is not a regular expression: {}", flag_name, pattern,
                      compiled.back()->error());
  }
  return [compiled](std::string_view name) {
    return std::any_of(compiled.begin(), compiled.end(), [name](const auto& pattern) {
      return RE2::PartialMatch({name.data(), name.size()}, *pattern);
    });
  };
}

flag_group selection_flags::flags() {
  return {
      "Selection (the flags intersect)",
      {{"-k,--kernel", "ID", "Kernels, by their rank in total time over the whole profile, from 0.",
        each_into(kernels)},
       {"--kernel-name", "REGEX", "Kernels whose name holds a match.", each_into(kernel_names)},
       {"-d,--dispatch", "ID", "Dispatches, by the ids in the file: 2 5, 2-7 or \"> 2\".",
        each_into(dispatches)},
       {"--launch", "N[-M]", "Each kernel's n-th launches, from 1.", each_into(launches)},
       {"--gpu-id", "ID", "GPUs, by the ids in the file.", each_into(gpus)},
       {"--nodes", "NAME", "Ranks or nodes, in a folder of several profiles.", each_into(nodes)},
       {"--operator", "GLOB", "Operators or ROCTx ranges, by their path: '*/aten::mm'. A * crosses slashes.",
        each_into(operators)},
       {"--torch-operator", "GLOB", "The same, for PyTorch's operators alone.", each_into(torch_operators)},
       {"--triton-operator", "GLOB", "The same, for Triton's.", each_into(triton_operators)}}};
}

wm::selection selection_flags::select(const wm::any_profile& profile, std::size_t index,
                                      std::size_t count) const {
  const auto mine = [&](const uses& all, std::string_view name) {
    return values_for(all, name, index, count);
  };
  const std::vector<std::string> patterns = mine(kernel_names, "--kernel-name");
  wm::dispatch_filter filter{.dispatches = mine(dispatches, "--dispatch"),
                             .kernels = ids_from<wm::kernel_id>(mine(kernels, "--kernel"), "--kernel"),
                             .gpus = ids_from<wm::gpu_id>(mine(gpus, "--gpu-id"), "--gpu-id"),
                             .launches = mine(launches, "--launch"),
                             .nodes = mine(nodes, "--nodes"),
                             .kernel_name = search_for_any(patterns, "--kernel-name"),
                             .kernel_name_label = fmt::to_string(fmt::join(patterns, "|"))};
  for (const auto& [globs, backend] :
       {std::pair{&operators, ""}, {&torch_operators, "torch"}, {&triton_operators, "triton"}}) {
    if (globs->empty()) continue;
    if (!filter.operators.empty())
      throw usage_error("give only one of --operator, --torch-operator and --triton-operator");
    filter.operators = mine(*globs, "--operator");
    filter.operator_backend = backend;
    if (globs != &operators) filter.operators = split_at_commas(filter.operators);
  }
  try {
    return wm::select(profile, filter);
  } catch (const wm::error& fault) {
    if (count == 1) throw;
    throw wm::error{fmt::format("{}: {}", profile.name(), fault.what()), fault.kind()};
  }
}

}  // namespace cli
