#pragma once

#include <wavemeter/ext/formats/json_process.hpp>
#include <wavemeter/ext/rocprofv3_json.hpp>
#include <wavemeter/read/formats/any_file.hpp>
#include <wavemeter/read/formats/system_files.hpp>
#include <wavemeter/read/io/limits.hpp>

#include <simdjson.h>

#include <memory>
#include <new>
#include <utility>

namespace wavemeter {
namespace detail {

/// Walks through the text once. What it does not know it skips, without checking more than the brackets.
class json_results_parser {
 public:
  explicit json_results_parser(std::string_view padded_text) : text_{padded_text} {}

  std::vector<json_process> parse() {
    std::vector<json_process> processes;
    try {
      document_ = parser_.iterate(text_.data(), text_.size(), text_.size() + simdjson::SIMDJSON_PADDING);
      is_open_ = true;
      each_member(document_.get_value(), [&](key name, value list) {
        if (name != rocprofv3_json_key) return;
        each_item(list, [&](value item) { read_process(item, processes.emplace_back()); });
      });
    } catch (const simdjson::simdjson_error& fault) {
      throw explained(fault.error());
    }
    if (const std::uint64_t end = offset(); end < text_.size())
      throw json_fault{end, "more follows the end of the JSON"};
    return processes;
  }

 private:
  using value = simdjson::ondemand::value;
  using key = std::string_view;

  [[nodiscard]] std::uint64_t offset() {
    const char* at = nullptr;
    const bool is_inside = is_open_ && document_.current_location().get(at) == simdjson::SUCCESS;
    return is_inside ? static_cast<std::uint64_t>(at - text_.data()) : text_.size();
  }

  [[nodiscard]] json_fault explained(simdjson::error_code code) {
    if (code == simdjson::MEMALLOC) throw std::bad_alloc{};
    const std::uint64_t at = offset();
    const bool is_cut =
        !trim(text_).ends_with('}') || at >= text_.size() || code == simdjson::INCOMPLETE_ARRAY_OR_OBJECT;
    if (code == simdjson::UTF8_ERROR || code == simdjson::UNESCAPED_CHARS)
      return {0, concat("somewhere after here: ", simdjson::error_message(code))};
    if (is_cut) return {text_.size() - 1, "the JSON is cut short, or lacks a quote or a bracket"};
    return {at, concat(code == simdjson::INCORRECT_TYPE ? "rocprofv3 writes another kind of value"
                                                        : "the JSON is malformed",
                       " near ", shown_field(text_.substr(at, 40)))};
  }

  static void each_member(value object, const auto& take) {
    for (simdjson::ondemand::field member : object.get_object()) {
      const key name = member.unescaped_key();
      take(name, member.value());
    }
  }

  static void each_item(value array, const auto& take) {
    for (const value item : array.get_array()) take(item);
  }

  static std::uint64_t member_named(value object, key name) {
    return object.find_field_unordered(name).get_uint64();
  }

  /// `{"handle": N}`, or bare.
  static std::uint64_t id_in(value id) {
    return id.type() == simdjson::ondemand::json_type::object ? member_named(id, "handle")
                                                              : id.get_uint64().value();
  }

  static std::string text_in(value text) { return std::string{text.get_string().value()}; }

  static double work_items_in(value sizes) {
    double product = 1;
    each_member(sizes, [&](key, value size) { product *= static_cast<double>(size.get_uint64().value()); });
    return product;
  }

  void read_process(value item, json_process& into) {
    each_member(item, [&](key name, value part) {
      if (name == "metadata") {
        each_member(part, [&](key field, value pid) {
          if (field == "pid") into.pid = concat(id_in(pid));
        });
      }
      if (name == "agents") each_item(part, [&](value agent) { read_agent(agent, into); });
      if (name == "counters") each_item(part, [&](value counter) { read_counter(counter, into); });
      if (name == "kernel_symbols") each_item(part, [&](value symbol) { read_kernel(symbol, into); });
      if (name == "strings" || name == "callback_records" || name == "buffer_records")
        each_member(part, [&](key list_name, value list) { read_list(list_name, list, into); });
    });
  }

  void read_list(key name, value list, json_process& into) {
    if (name == "pc_sample_instructions" || name == "pc_sample_comments") {
      auto& texts = name == "pc_sample_comments" ? into.comments : into.instructions;
      each_item(list, [&](value text) { texts.push_back(text_in(text)); });
    } else if (name == "kernel_dispatch" || name == "counter_collection") {
      auto& dispatches = name == "kernel_dispatch" ? into.traced : into.counted;
      each_item(list,
                [&](value item) { read_dispatch(item, dispatches.emplace_back(json_dispatch{offset()})); });
    } else if (name == "pc_sample_host_trap" || name == "pc_sample_stochastic") {
      each_item(list, [&](value item) { read_sample(item, name == "pc_sample_stochastic", into); });
    }
  }

  static void read_agent(value item, json_process& into) {
    constexpr std::uint64_t gpu_type = 2;
    const auto system = std::make_shared<system_info>();
    gpu_agent agent{.system = system};
    std::uint64_t handle = 0;
    std::uint64_t type = 0;
    std::optional<std::uint32_t> logical_id;
    each_member(item, [&](key name, value field) {
      const simdjson::ondemand::json_type kind = field.type();
      if (name == "id")
        handle = id_in(field);
      else if (name == "type")
        type = id_in(field);
      else if (name == "node_id")
        agent.node_id = static_cast<std::uint32_t>(id_in(field));
      else if (name == "logical_node_id")
        logical_id = static_cast<std::uint32_t>(field.get_int64().value());
      else if (kind == simdjson::ondemand::json_type::string)
        take_agent_field(*system, name, text_in(field), {});
      else if (kind == simdjson::ondemand::json_type::number)
        take_agent_field(*system, name, trim(field.raw_json_token()), {});
    });
    agent.id = logical_id.value_or(agent.node_id.value_or(0));
    if (type == gpu_type) into.agents.emplace(handle, std::move(agent));
  }

  static void read_counter(value item, json_process& into) {
    json_counter counter;
    std::array<std::uint64_t, 2> ids{};
    each_member(item, [&](key name, value field) {
      if (name == "id") ids[0] = id_in(field);
      if (name == "agent_id") ids[1] = id_in(field);
      if (name == "name") counter.name = text_in(field);
      if (name != "dimensions") return;
      each_item(field, [&](value dimension) {
        auto& added = counter.dimensions.emplace_back();
        each_member(dimension, [&](key part, value said) {
          if (part == "name") added.first = text_in(said);
          if (part == "instance_size") added.second = id_in(said);
        });
      });
    });
    into.counters.emplace(ids, std::move(counter));
  }

  static void read_kernel(value item, json_process& into) {
    constexpr std::array<key, 3> registers{"arch_vgpr_count", "accum_vgpr_count", "sgpr_count"};
    json_kernel kernel;
    std::string symbol;
    std::uint64_t id = 0;
    each_member(item, [&](key name, value field) {
      if (name == "kernel_id") id = id_in(field);
      if (name == "kernel_name") symbol = text_in(field);
      if (name == "formatted_kernel_name") kernel.name = text_in(field);
      for (std::size_t i = 0; i < registers.size(); ++i) {
        if (name == registers.at(i)) kernel.registers.at(i) = static_cast<double>(id_in(field));
      }
    });
    if (kernel.name.empty()) kernel.name = std::move(symbol);
    // The list has blanks for the ids that are unused.
    if (!kernel.name.empty()) into.kernels.emplace(id, std::move(kernel));
  }

  static void read_launch_shape(value info, json_dispatch& into) {
    each_member(info, [&](key name, value field) {
      if (name == "dispatch_id")
        into.id = id_in(field);
      else if (name == "kernel_id")
        into.kernel = id_in(field);
      else if (name == "agent_id")
        into.agent = id_in(field);
      else if (name == "group_segment_size")
        into.lds = static_cast<double>(id_in(field));
      else if (name == "private_segment_size")
        into.scratch = static_cast<double>(id_in(field));
      else if (name == "grid_size")
        into.grid = work_items_in(field);
      else if (name == "workgroup_size")
        into.workgroup = work_items_in(field);
    });
  }

  /// False if the member is none of those that traces and counter records share.
  static bool read_launch_member(key name, value field, json_dispatch& into) {
    if (name == "start_timestamp")
      into.start = field.get_uint64();
    else if (name == "end_timestamp")
      into.end = field.get_uint64();
    else if (name == "correlation_id")
      into.correlation = member_named(field, "internal");
    else if (name == "dispatch_info")
      read_launch_shape(field, into);
    else
      return false;
    return true;
  }

  void read_dispatch(value item, json_dispatch& into) {
    each_member(item, [&](key name, value field) {
      if (read_launch_member(name, field, into)) return;
      if (name == "dispatch_data")
        each_member(field, [&](key inner, value part) { read_launch_member(inner, part, into); });
      if (name != "records") return;
      records_.clear();
      for (simdjson::ondemand::object record : field.get_array()) {
        const std::uint64_t id = id_in(record["counter_id"]);
        records_.emplace_back(id, record["value"].get_double());
      }
      into.records = records_;
    });
  }

  void read_sample(value item, bool is_stochastic, json_process& into) {
    const std::uint64_t at = offset();
    json_site site;
    std::uint64_t dispatch = 0;
    std::uint64_t mask = 0;
    std::uint64_t issued = 0;
    std::uint64_t waves = 0;
    std::string_view reason;
    each_member(item, [&](key part, value content) {
      if (part == "inst_index") site.index = content.get_int64();
      if (part != "record") return;
      each_member(content, [&](key name, value field) {
        if (name == "dispatch_id")
          dispatch = id_in(field);
        else if (name == "exec_mask")
          mask = field.get_uint64();
        else if (name == "wave_issued")
          issued = field.get_uint64();
        else if (name == "wave_cnt")
          waves = field.get_uint64();
        else if (name == "snapshot")
          reason = field.find_field_unordered("stall_reason").get_string();
        else if (name == "pc")
          site.address = {member_named(field, "code_object_id"), member_named(field, "code_object_offset")};
      });
    });
    auto& by_dispatch =
        into.samples.try_emplace(site, at, std::map<std::uint64_t, sample_tally>{}).first->second.second;
    by_dispatch[dispatch].add(is_stochastic ? stochastic_sample(mask, issued != 0, reason, waves)
                                            : host_trap_sample(mask));
  }

  std::string_view text_;
  simdjson::ondemand::parser parser_;
  simdjson::ondemand::document document_;
  bool is_open_ = false;
  /// Reused, so that each dispatch's own list is allocated once and no larger than it needs to be.
  std::vector<std::pair<std::uint64_t, double>> records_;
};

inline std::vector<json_process> parse_rocprofv3_json(const input_text& text) {
  const auto size = static_cast<std::size_t>(text.size());
  simdjson::padded_string bytes{size};
  if (bytes.data() == nullptr) throw std::bad_alloc{};
  input_text::reader{text}.read(0, {bytes.data(), size});
  // Editors add a byte order mark, which JSON does not allow.
  std::fill(bytes.data(), std::find(bytes.data(), bytes.data() + size, '{'), ' ');
  return json_results_parser{{bytes.data(), size}}.parse();
}

inline file_content read_rocprofv3_json(const input_text& text) {
  if (text.size() > max_json_bytes) {
    throw error{{.file = text.name()},
                concat("it is over the limit of ", max_json_bytes / 1'000'000'000,
                       " GB for JSON; have rocprofv3 write CSV or rocpd")};
  }
  try {
    std::vector<json_process> processes = parse_rocprofv3_json(text);
    return content_of(processes, text.name());
  } catch (const json_fault& fault) {
    throw fault.located_in(text);
  } catch (const error& fault) {
    throw error{{.file = text.name()}, fault.cause()};
  }
}

}  // namespace detail

WAVEMETER_INLINE input_format rocprofv3_json_format() {
  static constexpr detail::format_adapter adapter{.read_json = &detail::read_rocprofv3_json};
  return {&adapter};
}

}  // namespace wavemeter
