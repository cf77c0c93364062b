#pragma once

// What a profile may say about its dispatches besides counters: samples of the program counter, and the
// operators that launched them.

#include <wavemeter/core/config.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace wavemeter::detail {

/// As the SDK spells them after `..._NOT_ISSUED_REASON_`. The last stands for any that it may add.
inline constexpr std::array<std::string_view, 11> stall_reason_names{
    "NONE",         "NO_INSTRUCTION_AVAILABLE", "ALU_DEPENDENCY",       "WAITCNT",    "INTERNAL_INSTRUCTION",
    "BARRIER_WAIT", "ARBITER_NOT_WIN",          "ARBITER_WIN_EX_STALL", "OTHER_WAIT", "SLEEP_WAIT",
    "UNKNOWN"};

/// An instruction of a program.
struct code_site {
  std::string instruction{};
  std::string source_line{};
  /// Its code object and its offset there. CSV files have none.
  std::optional<std::array<std::uint64_t, 2>> address{};

  [[nodiscard]] auto key() const { return std::tie(address, instruction, source_line); }
  bool operator<(const code_site& other) const { return key() < other.key(); }
};

/// Sums over some samples.
struct sample_tally {
  std::uint64_t samples = 0;
  std::uint64_t lanes = 0;
  // Only stochastic samples have the rest.
  std::uint64_t stochastic = 0;
  std::uint64_t waves = 0;
  std::array<std::uint32_t, stall_reason_names.size()> stalls{};

  void add(const sample_tally& other);
  [[nodiscard]] std::uint64_t stalled() const;
};

/// Samples by dispatch and instruction.
struct sample_set {
  std::vector<code_site> sites{};
  /// By a dispatch, which is its id in a file and its row in a table, and an index into `sites`.
  std::map<std::pair<std::uint64_t, std::uint32_t>, sample_tally> tallies{};
};

inline constexpr std::uint32_t no_operator = ~std::uint32_t{0};

/// The ranges that have one path.
struct operator_node {
  /// With `%2F` for a slash, as in a path.
  std::string name{};
  /// It comes before its children.
  std::uint32_t parent = no_operator;
  /// "torch" or "triton"; empty for a user's range.
  std::string backend{};
  /// 0 for a level that is only named in the paths below it.
  std::size_t calls = 0;
};

class operator_tree {
 public:
  [[nodiscard]] std::span<const operator_node> nodes() const { return nodes_; }
  /// Empty for `no_operator`.
  [[nodiscard]] std::string path(std::uint32_t node) const;
  /// By node: whether its path, or that of one above it, matches the glob. With a backend, only its operators
  /// match.
  [[nodiscard]] std::vector<bool> within(const std::string& glob, std::string_view backend) const;

  /// The node of that name, which is added if it is new.
  std::uint32_t child(std::uint32_t parent, std::string_view name);
  void count_calls(std::uint32_t node, std::string_view backend, std::size_t calls);

 private:
  std::vector<operator_node> nodes_;
  std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> children_;
};

struct annotations {
  sample_set samples{};
  operator_tree operators{};
  /// The innermost operator of each row; empty for a profile without any.
  std::vector<std::uint32_t> operator_of_row{};

  [[nodiscard]] std::uint32_t operator_of(std::size_t row) const {
    return row < operator_of_row.size() ? operator_of_row[row] : no_operator;
  }
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/data/annotations.ipp>
#endif
