#pragma once

#include <fake_sdk.hpp>

#include <span>
#include <vector>

namespace fake_sdk {

/// Calls the tool's two callbacks on this thread, with records that are made once per configuration. What
/// that costs is then the tool's own.
class direct_calls {
 public:
  explicit direct_calls(std::vector<launch> kernels) : kernels_{std::move(kernels)} {
    for (const launch& kernel : kernels_) described_.push_back(describe(kernel));
  }

  /// Returns the records that were delivered.
  std::span<const record> run(std::size_t kernel) {
    dispatch_data data = described_[kernel];
    config_id config{};
    rocprofiler_user_data_t user{};
    to_.on_dispatch(data, &config, &user, to_.dispatch_argument);
    if (config.handle >= records_.size()) records_.resize(config.handle + 1);
    std::vector<record>& records = records_[config.handle];
    if (records.empty()) records = records_of(kernels_[kernel], config);
    data.start_timestamp = 1;
    data.end_timestamp = 1 + kernels_[kernel].nanoseconds;
    to_.on_records(data, records.data(), records.size(), user, to_.records_argument);
    return records;
  }

 private:
  service to_ = counting_service();
  std::vector<launch> kernels_;
  std::vector<dispatch_data> described_;
  std::vector<std::vector<record>> records_;
};

}  // namespace fake_sdk
