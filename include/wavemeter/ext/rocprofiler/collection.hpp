#pragma once

#include <wavemeter/core/add_once.hpp>
#include <wavemeter/ext/rocprofiler/gpu_group.hpp>
#include <wavemeter/ext/rocprofiler/record_reader.hpp>
#include <wavemeter/read/formats/kernel_names.hpp>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace wavemeter::detail::sdk {

/// The launches of one request, from the SDK's two callbacks to summaries. One thread uses it at a time.
class collection {
 public:
  /// `gpus` and `symbols` must outlive it.
  collection(request asked, std::span<gpu> gpus, const kernel_symbols& symbols)
      : asked_{std::move(asked)}, symbols_{&symbols} {
    for (gpu& device : gpus) gpus_.push_back({&device});
  }

  /// If the launch is to be counted, sets `config` and returns a ticket for its records.
  std::optional<std::uint32_t> start(const rocprofiler_kernel_dispatch_info_t& launch, config_id& config) {
    const auto on = std::ranges::find(gpus_, launch.agent_id.handle,
                                      [](const counted_gpu& each) { return each.device->agent.id.handle; });
    if (on == gpus_.end()) throw error{"a kernel ran on a GPU that rocprofiler-sdk did not list"};
    known_kernel& kernel = kernel_on(*on, launch.kernel_id);
    if (!kernel.is_wanted || !is_ready(*on) || run_ >= on->configs.size()) return std::nullopt;
    multiplexer& launches = *on->group->launches;
    if (!kernel.number) kernel.number = launches.kernel(kernel.name);
    launches.start_run(run_);

    const auto size = [](const rocprofiler_dim3_t& of) { return std::uint64_t{of.x} * of.y * of.z; };
    const likeness shape{launch.agent_id.handle, *kernel.number, size(launch.grid_size),
                         size(launch.workgroup_size), launch.group_segment_size};
    multiplexer::turn& turn = launches.next(shape);
    set<set_layout::place_of_field("Dispatch_ID")>(turn, launch.dispatch_id);
    set<set_layout::place_of_field("GPU_ID")>(turn, on->device->agent.logical_node_id);
    set<set_layout::place_of_field("Grid_Size")>(turn, shape.grid);
    set<set_layout::place_of_field("Workgroup_Size")>(turn, shape.workgroup);
    set<set_layout::place_of_field("LDS_Per_Workgroup")>(turn, shape.lds);
    set<set_layout::place_of_field("Scratch_Per_Workitem")>(turn, launch.private_segment_size);
    set<set_layout::place_of_field("Arch_VGPR")>(turn, kernel.symbol.arch_vgprs);
    set<set_layout::place_of_field("Accum_VGPR")>(turn, kernel.symbol.accum_vgprs);
    set<set_layout::place_of_field("SGPR")>(turn, kernel.symbol.sgprs);

    if (spare_tickets_.empty()) {
      spare_tickets_.push_back(static_cast<std::uint32_t>(tickets_.size()));
      tickets_.emplace_back();
    }
    const std::uint32_t number = spare_tickets_.back();
    spare_tickets_.pop_back();
    tickets_[number] = {&*on, &turn};
    config = on->configs[turn.set];
    return number;
  }

  void take(std::uint32_t number, const dispatch_data& launch, std::span<const counter_record> records) {
    const auto [on, turn] = std::exchange(tickets_.at(number), {});
    if (turn == nullptr) throw error{"rocprofiler-sdk delivered a launch's counters twice"};
    spare_tickets_.push_back(number);
    on->readers[turn->set].read(records, turn->values);
    if (launch.end_timestamp > launch.start_timestamp) {
      set<set_layout::place_of_field("Duration")>(*turn, launch.end_timestamp - launch.start_timestamp);
      set<set_layout::place_of_field("Start_Timestamp")>(*turn, launch.start_timestamp);
      set<set_layout::place_of_field("End_Timestamp")>(*turn, launch.end_timestamp);
    } else {
      ++untimed_;
    }
    on->group->launches->commit(*turn);
  }

  /// The launches whose records are still to come.
  [[nodiscard]] std::size_t outstanding() const { return tickets_.size() - spare_tickets_.size(); }

  /// When the work is run once per set: goes on to the next, if there is one.
  bool start_next_run() { return !groups_.empty() && ++run_ < groups_.front().sets.size(); }

  /// Says it once, in every summary.
  void warn(std::string_view text) { add_once(warnings_, text); }

  /// Why there is no summary, if there is none.
  [[nodiscard]] std::string cause() const {
    if (!warnings_.empty()) return join(warnings_, "; ");
    return asked_.kernels ? "no kernel that the filter accepts was launched" : "no kernel was launched";
  }

  /// A summary for each group of like GPUs that counted something.
  [[nodiscard]] std::vector<summary> finish() {
    if (untimed_ > 0)
      warn(concat("rocprofiler-sdk gave no times for ", counted(untimed_, "launch", "launches")));
    std::vector<summary> found;
    found.reserve(groups_.size());
    for (gpu_group& group : groups_) found.push_back(std::move(group).finish(warnings_));
    return found;
  }

 private:
  struct known_kernel {
    kernel_symbol symbol{};
    std::string name{};
    bool is_wanted = false;
    std::optional<std::uint32_t> number{};
  };
  struct counted_gpu {
    gpu* device = nullptr;
    bool was_tried = false;
    gpu_group* group = nullptr;
    /// By set.
    std::vector<config_id> configs{};
    std::vector<record_reader> readers{};
    std::unordered_map<std::uint64_t, known_kernel> kernels{};
  };
  struct ticket {
    counted_gpu* on = nullptr;
    multiplexer::turn* turn = nullptr;
  };

  template <std::size_t Field>
  static void set(multiplexer::turn& turn, auto value) {
    turn.values[Field] = static_cast<double>(value);
  }

  known_kernel& kernel_on(counted_gpu& on, std::uint64_t id) {
    const auto [entry, is_new] = on.kernels.try_emplace(id);
    known_kernel& kernel = entry->second;
    if (!is_new) return kernel;
    const auto symbol = symbols_->find(id);
    if (symbol != symbols_->end()) kernel.symbol = symbol->second;
    kernel.name =
        kernel.symbol.mangled.empty() ? concat("kernel ", id) : clean_kernel_name(kernel.symbol.mangled);
    kernel.is_wanted = !asked_.kernels || asked_.kernels(kernel.name);
    return kernel;
  }

  /// Plans at a GPU's first launch, so that an idle one costs nothing and needs no warning.
  bool is_ready(counted_gpu& on) {
    if (std::exchange(on.was_tried, true)) return on.group != nullptr;
    try {
      gpu_group& group = group_of(*on.device);
      for (std::size_t set = 0; set < group.sets.size(); ++set) {
        check(on.device->configure(group.sets[set], on.configs.emplace_back()), "set up the counters");
        on.readers.emplace_back(*on.device, group.sets[set], group.launches->layout().sets[set]);
      }
      on.group = &group;
    } catch (const error& fault) {
      warn(concat("the launches on ", on.device->title(), " are not counted: ", fault.what()));
    }
    return on.group != nullptr;
  }

  gpu_group& group_of(gpu& device) {
    for (gpu_group& group : groups_) {
      if (group.model->is_like(device)) return group;
    }
    if (asked_.only_on != nullptr && asked_.only_on->name != device.arch)
      throw error{concat("the metrics are for ", asked_.only_on->name)};
    if (find_schema(device.arch) == nullptr) throw error{"wavemeter has no metrics for its arch"};
    if (!asked_.alike && !groups_.empty())
      throw error{concat("it is unlike ", groups_.front().model->title(), ", which came first")};
    return groups_.emplace_back(device, asked_, *symbols_);
  }

  request asked_;
  const kernel_symbols* symbols_;
  std::vector<counted_gpu> gpus_;
  std::deque<gpu_group> groups_;
  std::vector<ticket> tickets_;
  std::vector<std::uint32_t> spare_tickets_;
  set_id run_ = 0;
  std::size_t untimed_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace wavemeter::detail::sdk
