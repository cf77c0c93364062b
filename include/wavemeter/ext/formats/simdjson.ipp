#pragma once

#include <wavemeter/ext/formats/json_process.hpp>
#include <wavemeter/ext/rocprofv3_json.hpp>
#include <wavemeter/read/formats/any_file.hpp>
#include <wavemeter/read/formats/system_files.hpp>
#include <wavemeter/read/io/limits.hpp>

#include <simdjson.h>

#include <cstring>
#include <deque>
#include <memory>
#include <new>
#include <utility>

namespace wavemeter {
namespace detail {

/// A member's name as it is written. The text is padded, so any name can be compared with it.
struct json_key {
  const char* raw;

  [[gnu::always_inline]] bool operator==(std::string_view name) const {
    return std::memcmp(raw, name.data(), name.size()) == 0 && raw[name.size()] == '"';
  }
  [[nodiscard]] std::string_view text() const { return {raw, std::strchr(raw, '"')}; }
};

/// Walks through the text once. What it does not know it skips, without checking more than the brackets.
class json_results_parser {
 public:
  explicit json_results_parser(const input_text& file) : file_{&file} {}

  std::deque<json_process> parse() && {
    frame_ = json_list_cutter{[this](const json_piece& piece) { read_piece(piece); }}.cut(*file_);
    text_ = std::move(frame_->text);
    // Editors add a byte order mark, which JSON does not allow.
    std::fill(text_.begin(), std::ranges::find(text_, '{'), ' ');
    read_text([&](value root) {
      std::size_t count = 0;
      each_member(root, [&](key name, value list) {
        if (name == rocprofv3_json_key)
          each_item(list, [&](value item) { read_process(item, process_at(count++)); });
      });
    });
    if (const std::size_t end = place(); end < size_)
      throw json_fault{offset(), "more follows the end of the JSON"};
    return std::move(processes_);
  }

 private:
  using value = simdjson::ondemand::value;
  using key = json_key;

  json_process& process_at(std::size_t index) {
    if (index >= processes_.size()) processes_.resize(index + 1);
    return processes_[index];
  }

  /// Parses `text_`.
  void read_text(const auto& read) {
    size_ = text_.size();
    text_.append(simdjson::SIMDJSON_PADDING + longest_name, '\0');
    is_open_ = false;
    try {
      document_ = parser_.iterate(text_.data(), size_, text_.size());
      is_open_ = true;
      read(document_.get_value());
    } catch (const simdjson::simdjson_error& fault) {
      throw explained(fault.error());
    }
  }

  void read_piece(const json_piece& piece) {
    const bool is_stochastic = piece.list == "pc_sample_stochastic";
    const bool is_of_samples = is_stochastic || piece.list == "pc_sample_host_trap";
    const bool is_traced = piece.list == "kernel_dispatch";
    if (!is_of_samples && !is_traced && piece.list != "counter_collection") return;
    // A stand-in for the records before, so that the comma after them is checked too.
    text_ = piece.is_first ? "[" : "[0";
    piece_offset_ = piece.offset - text_.size();
    text_.append(piece.text) += ']';
    json_process& into = process_at(piece.process);
    bool is_record = piece.is_first;
    read_text([&](value list) {
      each_item(list, [&](value item) {
        if (!std::exchange(is_record, true)) return;
        if (is_of_samples) return read_sample(item, is_stochastic, into);
        read_dispatch(item, (is_traced ? into.traced : into.counted).emplace_back(json_dispatch{offset()}),
                      is_traced ? nullptr : &into);
      });
    });
  }

  /// In `text_`.
  [[nodiscard]] std::size_t place() {
    const char* at = nullptr;
    const bool is_inside = is_open_ && document_.current_location().get(at) == simdjson::SUCCESS;
    return is_inside ? static_cast<std::size_t>(at - text_.data()) : size_;
  }

  [[nodiscard]] std::uint64_t in_file(std::size_t at) const {
    return frame_ ? frame_->offset_in_file(at) : piece_offset_ + at;
  }
  [[nodiscard]] std::uint64_t offset() { return in_file(place()); }

  [[nodiscard]] json_fault explained(simdjson::error_code code) {
    if (code == simdjson::MEMALLOC) throw std::bad_alloc{};
    if (code == simdjson::UTF8_ERROR || code == simdjson::UNESCAPED_CHARS)
      return {in_file(0), concat("somewhere after here: ", simdjson::error_message(code))};
    const std::string_view text{text_.data(), size_};
    const std::size_t at = std::min(place(), size_ - 1);
    if (frame_ &&
        (!trim(text).ends_with('}') || place() >= size_ || code == simdjson::INCOMPLETE_ARRAY_OR_OBJECT))
      return json_cut_short(*file_);
    return {in_file(at), concat(code == simdjson::INCORRECT_TYPE ? "rocprofv3 writes another kind of value"
                                                                 : "the JSON is malformed",
                                " near ", shown_field(text.substr(at, 40)))};
  }

  static void each_member(value object, const auto& take) {
    for (simdjson::ondemand::field member : object.get_object())
      take(key{member.key().raw()}, member.value());
  }

  static void each_item(value array, const auto& take) {
    for (const value item : array.get_array()) take(item);
  }

  [[gnu::always_inline]] static std::uint64_t member_named(value object, std::string_view name) {
    for (simdjson::ondemand::field member : object.get_object()) {
      if (key{member.key().raw()} == name) return member.value().get_uint64();
    }
    throw simdjson::simdjson_error{simdjson::NO_SUCH_FIELD};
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
      if (name == "strings")
        each_member(part, [&](key list_name, value list) { read_strings(list_name, list, into); });
      if (name == "callback_records" || name == "buffer_records") each_member(part, require_list);
    });
  }

  /// The pieces had the records of a list, but anything else in its place is still here.
  static void require_list(key name, value list) {
    for (const std::string_view known :
         {"kernel_dispatch", "counter_collection", "pc_sample_host_trap", "pc_sample_stochastic"}) {
      if (name == known) each_item(list, [](value) { throw simdjson::simdjson_error{simdjson::TAPE_ERROR}; });
    }
  }

  static void read_strings(key name, value list, json_process& into) {
    if (name != "pc_sample_instructions" && name != "pc_sample_comments") return;
    auto& texts = name == "pc_sample_comments" ? into.comments : into.instructions;
    each_item(list, [&](value text) { texts.push_back(text_in(text)); });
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
        take_agent_field(*system, name.text(), text_in(field), {});
      else if (kind == simdjson::ondemand::json_type::number)
        take_agent_field(*system, name.text(), trim(field.raw_json_token()), {});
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
    constexpr std::array<std::string_view, 3> registers{"arch_vgpr_count", "accum_vgpr_count", "sgpr_count"};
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

  /// `counted` takes its records, unless it is null.
  [[gnu::flatten]] static void read_dispatch(value item, json_dispatch& into, json_process* counted) {
    each_member(item, [&](key name, value field) {
      if (read_launch_member(name, field, into)) return;
      if (name == "dispatch_data")
        each_member(field, [&](key inner, value part) { read_launch_member(inner, part, into); });
      if (name == "records" && counted != nullptr) read_records(field, *counted);
    });
    if (counted != nullptr) into.runs_end = counted->runs.size();
  }

  static void read_records(value records, json_process& into) {
    json_run run{.first = into.values.size()};
    each_item(records, [&](value record) {
      std::optional<std::uint64_t> counter;
      std::optional<double> count;
      each_member(record, [&](key name, value field) {
        if (name == "counter_id") counter = id_in(field);
        if (name == "value") count = field.get_double().value();
      });
      if (!counter || !count) throw simdjson::simdjson_error{simdjson::NO_SUCH_FIELD};
      if (run.count != 0 && run.counter != *counter)
        into.runs.push_back(std::exchange(run, {.first = into.values.size()}));
      run.counter = *counter;
      ++run.count;
      into.values.push_back(*count);
    });
    if (run.count != 0) into.runs.push_back(run);
  }

  static std::array<std::uint64_t, 2> address_in(value pc) {
    return {pc.find_field_unordered("code_object_id").get_uint64(),
            pc.find_field_unordered("code_object_offset").get_uint64()};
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
          site.address = address_in(field);
      });
    });
    auto& by_dispatch =
        into.samples.try_emplace(site, at, std::map<std::uint64_t, sample_tally>{}).first->second.second;
    by_dispatch[dispatch].add(is_stochastic ? stochastic_sample(mask, issued != 0, reason, waves)
                                            : host_trap_sample(mask));
  }

  static constexpr std::size_t longest_name = 32;

  const input_text* file_;
  std::deque<json_process> processes_;
  /// Set once the pieces have all been read.
  std::optional<json_frame> frame_;
  std::uint64_t piece_offset_ = 0;
  /// A piece or the frame, of `size_` bytes, and padding.
  std::string text_;
  std::size_t size_ = 0;
  simdjson::ondemand::parser parser_;
  simdjson::ondemand::document document_;
  bool is_open_ = false;
};

inline file_content read_rocprofv3_json(const input_text& text) {
  if (text.size() > max_json_bytes) {
    throw error{{.file = text.name()},
                concat("it is over the limit of ", max_json_bytes / 1'000'000'000,
                       " GB for JSON; have rocprofv3 write CSV or rocpd")};
  }
  try {
    std::deque<json_process> processes = json_results_parser{text}.parse();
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
