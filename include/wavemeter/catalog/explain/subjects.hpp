#pragma once

#include <wavemeter/catalog/definitions/model.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// Something to explain: a key, or a cell of an AMD panel file. It points into the catalogue.
struct subject {
  /// Empty for a cell, which has a name and a level instead.
  std::string key{};
  std::string name{};
  std::string_view level{};
  std::string unit{};
  std::string description{};
  /// Null when a key is not on the arch.
  const postfix* formula = nullptr;
  const postfix* peak = nullptr;
  bool per_channel = false;
  /// The one channel that was asked for, if any.
  int channel = no_subscript;
  /// The id and name of each row that shows it.
  std::vector<std::string> rows{};
};

/// `written` is `key` or `key[3]`; anything else is a usage error. The rows are left empty.
subject subject_of_key(const catalog_model& model, const schema_info* schema, std::string_view written);

/// What the blocks select, each key once.
std::vector<subject> subjects_of(const catalog_model& model, const schema_info* schema,
                                 std::span<const std::string> blocks, unsigned channels);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/explain/subjects.ipp>
#endif
