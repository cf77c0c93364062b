#pragma once

// The shape of configs/roofline.txt.

#include <span>
#include <string_view>

namespace wavemeter::detail {

/// Where a ceiling comes from, and what runs against it.
struct roofline_resource {
  std::string_view name;
  /// The key of a dispatch's bytes or operations.
  std::string_view work;
  /// The column of roofline.csv.
  std::string_view measured;
  /// The metric whose peak is the theoretical ceiling, or a let that is.
  std::string_view theoretical;
};

struct memory_level {
  roofline_resource resource;
  std::string_view mark;
};

struct arithmetic_pipeline {
  roofline_resource resource;
  std::string_view unit;
  bool is_integer;
  /// The data types that name it, with spaces between.
  std::string_view types;
};

struct roofline_facts {
  std::string_view family;
  /// The keys of a dispatch's floating-point operations and of its time.
  std::string_view flops;
  std::string_view duration;
  std::span<const memory_level> levels;
  std::span<const arithmetic_pipeline> pipelines;
};

}  // namespace wavemeter::detail
