#pragma once

#include <wavemeter/ext/rocprofiler/collection.hpp>

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace wavemeter::detail::sdk {

/// The reason for whatever `work` throws, or nothing.
std::optional<std::string> failure_of(auto&& work) noexcept {
  try {
    work();
    return std::nullopt;
  } catch (const std::exception& fault) {
    return fault.what();
  } catch (...) {
    return "unknown error";
  }
}

/// One registration with the SDK: its contexts, the kernels' symbols, and the collection that launches go to.
/// The SDK calls it from any thread, even after statics are gone, so it lives on the heap and is never freed.
class client {
 public:
  /// From `rocprofiler_configure`, the last moment to define counters. With no request, all are defined.
  void configure(const request* asked) {
    std::map<std::string, std::set<std::string>> counters;
    for (const rocprofiler_agent_v0_t& agent : gpu_agents()) {
      const schema_info* const schema = find_schema(gpus_.emplace_back(agent).arch);
      if (schema != nullptr && !counters.contains(gpus_.back().arch))
        counters[gpus_.back().arch] = counters_for(asked, *schema);
    }
    if (gpus_.empty()) throw error{"rocprofiler-sdk found no GPU"};
    const std::string text = own_definitions(counters, release());
    // It fails if another tool has made the SDK load its definitions; the plan then says what is lost.
    if (!text.empty())
      rocprofiler_load_counter_definition(text.c_str(), text.size(),
                                          ROCPROFILER_COUNTER_FLAG_APPEND_DEFINITION);
  }

  /// From the tool's initialiser. Symbols get a context of their own, which stays on when counting is off.
  void initialize() {
    rocprofiler_context_id_t loading{};
    check(rocprofiler_create_context(&loading), "make a context");
    check(rocprofiler_configure_callback_tracing_service(loading, ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT,
                                                         nullptr, 0, on_code_object, this),
          "follow the kernels' names");
    check(rocprofiler_start_context(loading), "follow the kernels' names");
    check(rocprofiler_create_context(&counting_), "make a context");
    check(rocprofiler_configure_callback_dispatch_counting_service(counting_, on_dispatch, this, on_records,
                                                                   this),
          "count launches");
  }

  void start(request asked) {
    {
      const std::lock_guard guard{lock_};
      current_.emplace(std::move(asked), gpus_, symbols_);
      ++generation_;
      is_open_ = true;
    }
    const rocprofiler_status_t status = rocprofiler_start_context(counting_);
    if (status == ROCPROFILER_STATUS_SUCCESS) return;
    take_collection();
    check(status, status == ROCPROFILER_STATUS_ERROR_CONTEXT_CONFLICT ? "count while another tool does"
                                                                      : "start counting");
  }

  bool start_next_run() {
    const std::lock_guard guard{lock_};
    return current_ && current_->start_next_run();
  }

  /// Counts no more launches, and waits for the records of the others until none has come for so long.
  void stop(std::chrono::milliseconds patience) {
    std::unique_lock guard{lock_};
    is_open_ = false;
    while (current_ && current_->outstanding() > 0) {
      const std::size_t before = current_->outstanding();
      if (!arrived_.wait_for(guard, patience, [&] { return !current_ || current_->outstanding() < before; }))
        break;
    }
    guard.unlock();
    rocprofiler_stop_context(counting_);
  }

  /// Records that come later are dropped.
  std::optional<collection> take_collection() {
    const std::lock_guard guard{lock_};
    return std::exchange(current_, std::nullopt);
  }

 private:
  static release_number release() { return parse_release(ROCPROFILER_VERSION_MAJOR >= 1 ? "7.0" : "6.4"); }

  static std::set<std::string> counters_for(const request* asked, const schema_info& schema) {
    std::set<std::string> names;
    if (asked == nullptr) {
      for (const counter_info& counter : schema.counters) names.emplace(counter.name);
      return names;
    }
    const auto can_collect = [&](std::string_view counter) {
      return can_define(schema.name, counter, release());
    };
    for (const std::vector<planned_counter>& pass : asked->plan(schema, can_collect).passes) {
      for (const planned_counter& counter : pass) names.insert(counter.name);
    }
    return names;
  }

  /// Runs a callback's work under the lock. A failure becomes a warning, and never reaches the SDK.
  static void locked(void* data, auto work) noexcept {
    client& self = *static_cast<client*>(data);
    const std::lock_guard guard{self.lock_};
    const auto failure = failure_of([&] { work(self); });
    if (failure && self.current_)
      failure_of([&] { self.current_->warn("some launches are not counted: " + *failure); });
  }

  static void on_code_object(rocprofiler_callback_tracing_record_t record, rocprofiler_user_data_t* /*user*/,
                             void* data) noexcept {
    if (record.kind != ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT ||
        record.operation != ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER)
      return;
    const auto& symbol = *static_cast<const symbol_data*>(record.payload);
    locked(data, [&](client& self) {
      self.symbols_.erase(symbol.kernel_id);
      if (record.phase != ROCPROFILER_CALLBACK_PHASE_LOAD) return;
      self.symbols_[symbol.kernel_id] = {
          std::string{text_of(symbol.kernel_name)}, static_cast<double>(symbol.arch_vgpr_count),
          static_cast<double>(symbol.accum_vgpr_count), static_cast<double>(symbol.sgpr_count)};
    });
  }

  static void on_dispatch(dispatch_data launch, config_id* config, rocprofiler_user_data_t* user,
                          void* data) noexcept {
    locked(data, [&](client& self) {
      if (!self.current_ || !self.is_open_) return;
      if (const auto ticket = self.current_->start(launch.dispatch_info, *config))
        user->value = std::uint64_t{self.generation_} << 32U | *ticket;
    });
  }

  static void on_records(dispatch_data launch, counter_record* records, std::size_t count,
                         rocprofiler_user_data_t user, void* data) noexcept {
    locked(data, [&](client& self) {
      if (!self.current_ || user.value >> 32U != self.generation_) return;
      if (!self.is_open_) self.arrived_.notify_all();
      self.current_->take(static_cast<std::uint32_t>(user.value), launch, {records, count});
    });
  }

  std::vector<gpu> gpus_;
  rocprofiler_context_id_t counting_{};

  std::mutex lock_;
  std::condition_variable arrived_;
  kernel_symbols symbols_;
  std::optional<collection> current_;
  /// Tells the records of an earlier collection from those of the current one.
  std::uint32_t generation_ = 0;
  bool is_open_ = false;
};

}  // namespace wavemeter::detail::sdk
