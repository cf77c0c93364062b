#include "print.hpp"

#include <command_line/console.hpp>

#include <wavemeter/write/escape.hpp>

#include <fmt/ranges.h>

#include <cmath>
#include <set>

namespace gemm {
namespace {

using fit = wavemeter::column_fit;

std::string digits(total count) { return fmt::format("{}", count); }

std::string grouped(total count) {
  std::string number = digits(count);
  for (std::size_t at = number.size(); at > 3; at -= 3) number.insert(at - 3, 1, ',');
  return number;
}

std::string counted(total count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

/// "1.72 T".
std::string abbreviated(total count) {
  constexpr std::string_view prefixes = " kMGTPEZY";
  auto value = static_cast<double>(count);
  std::size_t prefix = 0;
  for (; value >= 999.995 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
  return fmt::format("{} {}", wavemeter::grouped_number(value, 2), prefixes[prefix]);
}

/// The distinct things that `describe` says of the shape's variants.
template <class Describe>
std::string described(const ranked_shape& row, Describe describe) {
  std::vector<std::string> words;
  for (const variant& calls : *row.variants) logs::add_distinct(words, describe(calls));
  return fmt::to_string(fmt::join(words, " "));
}

/// "bf16", "f8>bf16" or "f8*bf8>bf16": the inputs, and the output if it differs.
std::string short_types(const variant& calls) {
  const auto name = [&](std::size_t matrix) {
    const std::string& type = calls.types.at(matrix);
    return type.substr(0, type.size() - (type.ends_with("_r") ? 2 : 0));
  };
  const std::string inputs = name(0) == name(1) ? name(0) : fmt::format("{}*{}", name(0), name(1));
  return inputs == name(3) ? inputs : fmt::format("{}>{}", inputs, name(3));
}

double least_us_per_call(const cost& sum) { return sum.least_us / static_cast<double>(sum.calls); }

std::string totals_line(const library_report& report) {
  total calls = 0;
  for (const auto& function : report.functions) calls += function.second;
  cost sum;
  for (const ranked_shape& row : report.shapes) sum += row.sum;
  return fmt::format("{}: {}, {}, {}, {}{}", report.name, counted(calls, "call"),
                     counted(report.shapes.size(), "distinct shape"), counted(sum.flops, "FLOP"),
                     sum.has_all_bytes ? "" : "at least ", counted(sum.bytes, "byte"));
}

std::string bounds_line(const library_report& report, std::string_view gpu) {
  cost known;
  std::size_t memory_bound = 0;
  std::size_t unknown = 0;
  for (const ranked_shape& row : report.shapes) {
    if (std::isnan(row.sum.least_us)) {
      ++unknown;
    } else {
      known += row.sum;
      memory_bound += row.sum.bound() == "memory" ? 1U : 0U;
    }
  }
  return fmt::format(
      "On {}: at least {} ms; {}{}\n", gpu, logs::text_number(known.least_us / 1000, 3),
      counted(memory_bound, "memory-bound shape"),
      unknown == 0 ? "" : fmt::format("; {} left out for want of a peak rate", counted(unknown, "shape")));
}

std::string functions_table(const library_report& report, const wavemeter::text_style& style) {
  wavemeter::text_table table{{{"Function", fit::left}, {"Calls", fit::right}}};
  for (const auto& [function, calls] : report.functions) table.add_row({function, grouped(calls)});
  return table.render(style);
}

std::string shapes_table(std::span<const ranked_shape> rows, bool with_times,
                         const wavemeter::text_style& style) {
  std::vector<wavemeter::text_column> columns{
      {"Op", fit::left},     {"M", fit::right},     {"N", fit::right},     {"K", fit::right},
      {"Batch", fit::right}, {"Types", fit::left},  {"Calls", fit::right}, {"FLOPs", fit::right},
      {"Bytes", fit::right}, {"FLOP/B", fit::right}};
  if (with_times) columns.insert(columns.end(), {{"Bound", fit::left}, {"Least us/call", fit::right}});
  wavemeter::text_table table{std::move(columns)};
  for (const ranked_shape& row : rows) {
    const auto& [trans_a, trans_b, m, n, k, batch] = row.size;
    const cost& sum = row.sum;
    std::vector<wavemeter::text_cell> cells{fmt::format("{}{}", trans_a, trans_b),
                                            fmt::to_string(m),
                                            fmt::to_string(n),
                                            fmt::to_string(k),
                                            fmt::to_string(batch),
                                            described(row, short_types),
                                            grouped(sum.calls),
                                            abbreviated(sum.flops),
                                            sum.has_all_bytes ? abbreviated(sum.bytes) : "n/a",
                                            logs::text_number(sum.intensity(), 1)};
    if (with_times) {
      cells.emplace_back(sum.bound().empty() ? "n/a" : std::string{sum.bound()});
      cells.emplace_back(logs::text_number(least_us_per_call(sum), 2));
    }
    table.add_row(std::move(cells));
  }
  return table.render(style);
}

std::string csv_row(std::string_view library_name, const ranked_shape& row, bool with_times) {
  const auto& [trans_a, trans_b, m, n, k, batch] = row.size;
  const cost& sum = row.sum;
  std::vector<std::string> fields{
      std::string{library_name},
      wavemeter::csv_field(described(row, [](const variant& calls) { return calls.function; })),
      fmt::format("{},{},{},{},{},{}", trans_a, trans_b, m, n, k, batch)};
  for (std::size_t i = 0; i < row.variants->front().types.size(); ++i) {
    fields.push_back(
        wavemeter::csv_field(described(row, [i](const variant& calls) { return calls.types.at(i); })));
  }
  fields.insert(fields.end(),
                {digits(sum.calls), digits(sum.flops), sum.has_all_bytes ? digits(sum.bytes) : "",
                 logs::csv_number(sum.intensity())});
  if (with_times) {
    fields.insert(fields.end(), {std::string{sum.bound()}, logs::csv_number(least_us_per_call(sum)),
                                 logs::csv_number(sum.least_us)});
  }
  return logs::csv_line(fields);
}

}  // namespace

std::string as_text(const library_report& report, const logs::output_flags& output, std::string_view gpu,
                    bool with_shapes) {
  const wavemeter::text_style style = cli::stdout_style();
  std::string out = logs::heading(totals_line(report), style);
  if (!gpu.empty()) out += bounds_line(report, gpu);
  out += fmt::format("\n{}", functions_table(report, style));
  if (!with_shapes || report.shapes.empty()) return out;
  return fmt::format("{}\n{}{}", out, shapes_table(output.listed(report.shapes), !gpu.empty(), style),
                     output.remainder(report.shapes));
}

std::string shapes_as_csv(std::span<const library_report> reports, const logs::output_flags& output,
                          bool with_times) {
  std::string out =
      "library,function,trans_a,trans_b,m,n,k,batch,a_type,b_type,c_type,d_type,compute_type,calls,flops,"
      "bytes,intensity";
  out += with_times ? ",bound,least_us_per_call,least_us\n" : "\n";
  for (const library_report& report : reports) {
    for (const ranked_shape& row : output.listed(report.shapes)) out += csv_row(report.name, row, with_times);
  }
  return out;
}

std::string functions_as_csv(std::span<const library_report> reports) {
  std::string out = "library,function,calls\n";
  for (const library_report& report : reports) {
    for (const auto& [function, calls] : report.functions) {
      out += logs::csv_line({std::string{report.name}, wavemeter::csv_field(function), digits(calls)});
    }
  }
  return out;
}

std::string as_commands(std::span<const library_report> reports, const logs::output_flags& output) {
  const logs::output_flags uncut{.top = output.top.value_or(0)};
  std::string out;
  // The members of a grouped GEMM share one command.
  std::set<std::string_view> printed;
  for (const library_report& report : reports) {
    for (const ranked_shape& row : uncut.listed(report.shapes)) {
      for (const variant& calls : *row.variants) {
        if (printed.insert(calls.command).second) out += fmt::format("{}\n", calls.command);
      }
    }
  }
  return out;
}

}  // namespace gemm
