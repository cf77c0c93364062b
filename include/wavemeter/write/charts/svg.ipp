#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/write/charts/memory_chart.hpp>
#include <wavemeter/write/charts/roofline_plot.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/svg.hpp>
#include <wavemeter/write/text_table.hpp>

#include <algorithm>
#include <array>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter {
namespace detail {

/// Collects the elements of an image. The text is escaped; attributes come from the code.
class svg_image {
 public:
  svg_image(double width, double height, std::string_view title)
      : out_{fmt::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" role="img" )"
            R"(aria-label="{2}" font-family="system-ui, sans-serif" font-size="13" fill="#1f2937">)"
            R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
            "\n",
            width, height, title)} {}

  void add(std::string_view element) { out_.append(element).append(1, '\n'); }

  void line(double x1, double y1, double x2, double y2, std::string_view color, double width = 1) {
    add(fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}" stroke-width="{}"/>)", x1, y1, x2,
                    y2, color, width));
  }

  void text(double x, double y, std::string_view content, std::string_view attributes = {}) {
    add(fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", x, y, attributes, xml_escaped(content)));
  }

  [[nodiscard]] std::string finish() const { return out_ + "</svg>\n"; }

 private:
  std::string out_;
};

inline constexpr std::string_view svg_faint = R"(fill="#6b7280")";
inline constexpr std::string_view svg_at_end = R"(text-anchor="end" fill="#6b7280")";
inline constexpr std::string_view svg_centred = R"(text-anchor="middle" fill="#6b7280")";

class roofline_image {
 public:
  roofline_image(const roofline_model& model, const roofline_frame& frame)
      : model_{&model},
        frame_{frame},
        image_{right + 20,
               legend_top +
                   line_height * static_cast<double>(std::max(model.memory.size(), model.compute.size())),
               "Roofline"} {}

  std::string draw() {
    draw_axes();
    for (std::size_t i = 0; i < model_->compute.size(); ++i) draw_flat(i);
    for (std::size_t level = 0; level < model_->memory.size(); ++level) draw_slope(level);
    // From the top down, so that each name can step below the one before.
    std::vector<const roofline_kernel*> kernels;
    kernels.reserve(model_->kernels.size());
    for (const roofline_kernel& kernel : model_->kernels) kernels.push_back(&kernel);
    std::sort(kernels.begin(), kernels.end(), [](const roofline_kernel* a, const roofline_kernel* b) {
      return std::pair{-a->performance.value_or(0), a->id} < std::pair{-b->performance.value_or(0), b->id};
    });
    for (const roofline_kernel* kernel : kernels) draw_kernel(*kernel);
    return image_.finish();
  }

 private:
  static constexpr double left = 62;
  static constexpr double right = 700;
  static constexpr double top = 14;
  static constexpr double bottom = 524;
  static constexpr double legend_top = bottom + 66;
  static constexpr double line_height = 19;

  /// By memory level, from a palette that colour-blind readers can tell apart.
  static std::string_view color_of(std::size_t level) {
    constexpr std::array<std::string_view, 4> colors{"#d55e00", "#009e73", "#0072b2", "#cc79a7"};
    return colors.at(level % colors.size());
  }
  [[nodiscard]] double x_of(double value) const {
    return left + frame_.intensity.position(value) * (right - left);
  }
  [[nodiscard]] double y_of(double value) const {
    return bottom - frame_.performance.position(value) * (bottom - top);
  }

  void draw_axes() {
    for (int decade = frame_.intensity.first; decade <= frame_.intensity.last; ++decade) {
      const double value = std::pow(10.0, decade);
      image_.line(x_of(value), top, x_of(value), bottom, "#e5e7eb");
      image_.text(x_of(value), bottom + 17, compact_number(value), svg_centred);
    }
    for (int decade = frame_.performance.first; decade <= frame_.performance.last; ++decade) {
      const double value = std::pow(10.0, decade);
      image_.line(left, y_of(value), right, y_of(value), "#e5e7eb");
      image_.text(left - 6, y_of(value) + 4, compact_number(value), svg_at_end);
    }
    image_.text((left + right) / 2, bottom + 37,
                fmt::format("Arithmetic intensity ({}/byte)", model_->operation), svg_centred);
    image_.text(-(top + bottom) / 2, 16, fmt::format("Performance (G{}/s)", model_->operation),
                fmt::format(R"svg(transform="rotate(-90)" {})svg", svg_centred));
  }

  void add_legend(double x, std::size_t line, std::string_view color, std::string_view label) {
    const double y = legend_top + line_height * static_cast<double>(line);
    image_.line(x, y - 4, x + 18, y - 4, color, 2);
    image_.text(x + 24, y, label);
  }

  void draw_flat(std::size_t index) {
    const ceiling& limit = model_->compute[index];
    const double y = y_of(*limit.rate);
    image_.line(x_of(*limit.rate / frame_.steepest), y, right, y, "#374151", 1.5);
    add_legend((left + right) / 2 - 30, index, "#374151",
               ceiling_label(limit, fmt::format("G{}/s", model_->operation)));
    // Ceilings that lie close together share the highest one's label.
    std::vector<std::string> names;
    for (std::size_t i = 0; i < model_->compute.size(); ++i) {
      const double other = y_of(*model_->compute[i].rate);
      if (std::abs(other - y) > 16) continue;
      if (std::pair{other, i} < std::pair{y, index}) return;
      names.push_back(model_->compute[i].name);
    }
    image_.text(right - 4, y - 5, join(names, ", "), svg_at_end);
  }

  void draw_slope(std::size_t level) {
    const ceiling& limit = model_->memory[level];
    const double rate = limit.rate.value_or(0);
    if (rate <= 0) return;
    const double from = std::max(frame_.intensity.value_at(0), frame_.performance.value_at(0) / rate);
    const double to = std::min(frame_.intensity.value_at(1), frame_.top / rate);
    image_.line(x_of(from), y_of(from * rate), x_of(to), y_of(to * rate), color_of(level), 1.5);
    add_legend(left, level, color_of(level), ceiling_label(limit, "GB/s"));
  }

  void draw_kernel(const roofline_kernel& kernel) {
    constexpr std::size_t most_named = 8;
    image_.add(fmt::format(R"(<g data-kernel="{}">)", kernel.id.value));
    double rightmost = 0;
    for (std::size_t level = std::min(kernel.points.size(), model_->memory.size()); level-- > 0;) {
      const roofline_point& point = kernel.points[level];
      if (!is_plotted(kernel, point)) continue;
      rightmost = std::max(rightmost, x_of(*point.intensity));
      image_.add(fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4.5" fill="{}" stroke="#fff">)"
                             "<title>#{} {}\n{}: {} {}/byte at {} G{}/s</title></circle>",
                             x_of(*point.intensity), y_of(*kernel.performance), color_of(level),
                             kernel.id.value, xml_escaped(fitting_kernel_name(kernel.name, 120)),
                             xml_escaped(model_->memory[level].name), compact_number(*point.intensity),
                             xml_escaped(model_->operation), compact_number(*kernel.performance),
                             xml_escaped(model_->operation)));
    }
    if (rightmost > 0 && model_->kernels.size() <= most_named) name_kernel(kernel, rightmost);
    image_.add("</g>");
  }

  /// At the right edge, with a leader from the kernel's rightmost point.
  void name_kernel(const roofline_kernel& kernel, double rightmost) {
    const std::string label = fmt::format("#{} {}", kernel.id.value,
                                          fitting_kernel_name(shortened_kernel_name(kernel.name, 1), 24));
    const double y = y_of(*kernel.performance);
    const double start = right - 8 - 7.0 * static_cast<double>(display_width(label));
    const bool is_beside = rightmost + 12 < start;
    last_name_y_ = std::max(y + (is_beside ? 4 : 19), last_name_y_ + 14);
    if (is_beside) image_.line(rightmost + 6, y, start, last_name_y_ - 4, "#cbd5e1");
    image_.text(right - 4, last_name_y_, label, R"(font-size="12" text-anchor="end")");
  }

  const roofline_model* model_;
  roofline_frame frame_;
  svg_image image_;
  double last_name_y_ = 0;
};

inline constexpr double chart_lane_width = 170;
inline constexpr double chart_line_height = 18;

inline void draw_chart_part(svg_image& image, const chart_part& part) {
  const auto x_of = [](std::size_t lane) { return 6 + chart_lane_width * static_cast<double>(lane); };
  const auto y_of = [&](std::size_t line) {
    return 4 + chart_line_height * static_cast<double>(part.top + line) + 6 * static_cast<double>(part.level);
  };
  const bool is_link = part.title.empty();
  const double x = x_of(part.lane);
  if (is_link) {
    const double end = y_of(part.lines) + 6;
    image.line(x + 16, y_of(0) - 6, x + 16, end - 6, "#94a3b8", 2);
    image.add(fmt::format(R"(<path d="M{} {}l-5 -9h10z" fill="#94a3b8"/>)", x + 16, end));
  } else {
    image.add(
        fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" rx="6" fill="#f1f5f9" stroke="#94a3b8"/>)",
                    x, y_of(0), x_of(part.lanes) - 16, y_of(part.lines) - y_of(0)));
    image.text(x + 10, y_of(1) + 2, part.title, R"(font-weight="600" fill="#0072b2")");
  }
  for (const chart_entry& entry : part.entries) {
    const double y = y_of(entry.line + 1) + (is_link ? -5 : 5);
    image.text(x_of(entry.lane) + (is_link ? 28 : 10), y, entry.label, svg_faint);
    image.text(x_of(entry.lane + 1) - 20, y, entry.value.value_or("n/a"),
               fmt::format(R"(text-anchor="end" font-weight="600" data-key="{}")", entry.key));
  }
}

}  // namespace detail

WAVEMETER_INLINE std::string roofline_svg(const roofline_model& model) {
  const auto frame = detail::frame_for(model);
  return frame ? detail::roofline_image{model, *frame}.draw() : std::string{};
}

WAVEMETER_INLINE std::string memory_chart_svg(const report& found, std::size_t group) {
  if (group >= found.groups.size()) throw error{"the report has no such group", error_kind::usage};
  for (const report_table& table : found.tables) {
    if (table.style != table_style::memory_chart || table.rows.empty() || table.rows[0].key_in(0).empty())
      continue;
    const std::vector<detail::chart_part> parts = detail::memory_chart_parts(found, table, group);
    constexpr std::size_t line_length = 104;
    std::vector<std::string> footer{detail::memory_chart_caption(found)};
    for (const std::string& note : detail::memory_chart_notes(table, group))
      std::ranges::move(detail::wrap_text(note, line_length), std::back_inserter(footer));
    const auto bottom_of = [&](std::size_t lines) {
      return detail::chart_line_height *
             static_cast<double>(parts.back().top + parts.back().lines + 4 + lines);
    };
    detail::svg_image image{detail::chart_lane_width * detail::chart_lanes + 2, bottom_of(footer.size()),
                            "Memory chart"};
    for (const detail::chart_part& part : parts) detail::draw_chart_part(image, part);
    for (std::size_t line = 0; line < footer.size(); ++line)
      image.text(6, bottom_of(line + 1) - 12, footer[line], detail::svg_faint);
    return image.finish();
  }
  return {};
}

}  // namespace wavemeter
