#pragma once

#include <wavemeter/arch/generated/rooflines.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/csv/csv_scan.hpp>
#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/formats/system_files.hpp>
#include <wavemeter/read/system.hpp>

#include <algorithm>
#include <charconv>
#include <utility>

namespace wavemeter::detail {

inline const spec_field* spec_field_of_key(std::string_view key) {
  for (const spec_field& field : spec_fields) {
    if (equal_ignoring_case(key, field.name) || equal_ignoring_case(key, field.other_name)) return &field;
  }
  return nullptr;
}

WAVEMETER_INLINE bool is_sysinfo_header(std::span<const std::string> names) {
  const auto is_spec = [](const std::string& name) { return spec_field_of_key(header_key(name)) != nullptr; };
  return field_named(names, "GPU_ARCH") || field_named(names, "GPU_SOC") || field_named(names, "GPU_MODEL") ||
         std::ranges::count_if(names, is_spec) >= 2;
}

WAVEMETER_INLINE bool is_agent_header(std::span<const std::string> names) {
  const bool has_logical_id = field_named(names, "LOGICAL_NODE_ID").has_value();
  // rocprof-compute's own table lists only GPUs, and so has no types.
  if (!field_named(names, "AGENT_TYPE")) return has_logical_id && field_named(names, "NAME");
  return has_logical_id || field_named(names, "NODE_ID");
}

WAVEMETER_INLINE bool is_roofline_header(std::span<const std::string> names) {
  return field_named(names, "DEVICE") && (field_named(names, "HBMBW") || field_named(names, "FP32FLOPS"));
}

/// Chip ids come in either base.
inline cell read_spec_cell(std::string_view text, number_style style) {
  std::uint32_t value = 0;
  const char* const end = text.data() + text.size();
  if (text.size() > 2 && text.starts_with("0x") && std::from_chars(&text[2], end, value, 16).ptr == end)
    return {.kind = cell_kind::number, .value = static_cast<double>(value)};
  return read_cell(text, style);
}

inline void take_sysinfo_field(const csv_file& file, const csv_row& row, std::size_t field,
                               system_info& system, std::vector<std::string>& warnings) {
  const std::string key = header_key(file.names[field]);
  const std::string text = field_text(row.field(field));
  const cell read = read_spec_cell(text, file.style);
  if (key.empty() || read.kind == cell_kind::blank) return;
  if (const spec_field* spec = spec_field_of_key(key)) {
    if (read.kind != cell_kind::number) {
      warnings.push_back(fmt::format("{}: {} is {}, which is {}, so it is unknown", file.text.name(),
                                     spec->name, shown_field(text),
                                     read.kind == cell_kind::text ? "not a number" : "ambiguous"));
    }
    if (!(system.*spec->member)) system.*spec->member = if_positive(read.value);
  } else if (key == "GPU_ARCH" || key == "GPU_SOC") {
    system.gpu_arch = plain_arch(text);
  } else if (key == "GPU_MODEL" || (key == "NAME" && system.gpu_model.empty())) {
    system.gpu_model = key == "NAME" ? to_upper(text) : text;
  } else {
    system.details.emplace_back(file.names[field], text);
  }
}

WAVEMETER_INLINE file_content read_sysinfo(const csv_file& file) {
  file_content content;
  std::size_t rows = 0;
  scan_rows(file, [&](const csv_row& row) {
    if (++rows == 2)
      content.warnings.push_back(fmt::format("{}: only its first row is used", file.text.name()));
    if (content.system) return;
    system_info system;
    for (std::size_t i = 0; i < file.named_columns; ++i)
      take_sysinfo_field(file, row, i, system, content.warnings);
    content.system = std::make_shared<system_info>(std::move(system));
  });
  if (!content.system) content.refusal = "it has a header and no row";
  return content;
}

WAVEMETER_INLINE void take_agent_field(system_info& system, std::string_view name, std::string_view value,
                                       number_style style) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 10> specs{{
      {"CU_COUNT", "cu_per_gpu"},
      {"NUM_SHADER_BANKS", "se_per_gpu"},
      {"SIMD_ARRAYS_PER_ENGINE", "sa_per_se"},
      {"SIMD_PER_CU", "simd_per_cu"},
      {"WAVE_FRONT_SIZE", "wave_size"},
      {"WORKGROUP_MAX_SIZE", "workgroup_max_size"},
      {"MAX_WAVES_PER_CU", "max_waves_per_cu"},
      {"MAX_ENGINE_CLK_FCOMPUTE", "max_sclk"},
      {"NUM_XCC", "num_xcd"},
      {"DEVICE_ID", "gpu_chip_id"},
  }};
  const std::string key = header_key(name);
  if (key == "NAME" && !value.empty()) system.gpu_arch = plain_arch(value);
  if (key == "PRODUCT_NAME" && !value.empty()) {
    // Some drivers call every GPU "AMD Radeon Graphics", so only a known model is taken as one.
    if (const gpu_model* row = find_gpu_model(value)) system.gpu_model = row->model;
  }
  for (const auto& [agent_name, spec_name] : specs) {
    if (key == agent_name)
      system.*find_spec_field(spec_name)->member = if_positive(read_cell(value, style).value);
  }
}

WAVEMETER_INLINE file_content read_agent_info(const csv_file& file) {
  const auto type = field_named(file.names, "AGENT_TYPE");
  const auto node = field_named(file.names, "NODE_ID");
  const auto logical = field_named(file.names, "LOGICAL_NODE_ID");
  const auto guid = field_named(file.names, "GUID");
  file_content content;
  scan_rows(file, [&](const csv_row& row) {
    if (type && !equal_ignoring_case(bare_field(row.field(*type)), "GPU")) return;
    const auto id_in = [&](std::size_t field) {
      const double number = file.number(row, field);
      if (is_missing(number) || number < 0 || number > 1e9)
        throw row_fault{row, field, "the agent has no id"};
      return static_cast<std::uint32_t>(number);
    };
    system_info system;
    for (std::size_t i = 0; i < file.named_columns; ++i)
      take_agent_field(system, file.names[i], bare_field(row.field(i)), file.style);
    gpu_agent agent{id_in(logical ? *logical : *node), std::make_shared<system_info>(std::move(system))};
    if (node && !is_missing(file.number(row, *node))) agent.node_id = id_in(*node);
    if (guid) agent.guid = bare_field(row.field(*guid));
    content.agents.push_back(std::move(agent));
  });
  return content;
}

inline bool is_ceiling_column(std::string_view name) {
  const auto measures = [&](const auto& each) { return equal_ignoring_case(each.resource.measured, name); };
  return std::ranges::any_of(rooflines, [&](const roofline_facts& family) {
    return std::ranges::any_of(family.levels, measures) || std::ranges::any_of(family.pipelines, measures);
  });
}

WAVEMETER_INLINE file_content read_roofline(const csv_file& file) {
  const std::size_t device = *field_named(file.names, "DEVICE");
  file_content content;
  scan_rows(file, [&](const csv_row& row) {
    const double number = file.number(row, device);
    if (is_missing(number) || number < 0 || number > 1e9)
      throw row_fault{row, device, "the device has no id"};
    measured_ceilings& ceilings = content.ceilings.emplace_back();
    ceilings.device = static_cast<std::uint32_t>(number);
    for (std::size_t i = 0; i < file.named_columns; ++i) {
      if (i == device || file.names[i].empty()) continue;
      // Text is a fault only where the roofline needs a number; elsewhere it is a label.
      const double read =
          is_ceiling_column(file.names[i]) ? file.number(row, i) : read_cell(row.field(i), file.style).value;
      if (const auto value = if_positive(read)) ceilings.values.emplace(file.names[i], *value);
    }
  });
  if (content.ceilings.empty()) content.refusal = "it has a header and no row";
  return content;
}

}  // namespace wavemeter::detail
