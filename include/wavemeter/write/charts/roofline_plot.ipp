#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/charts/roofline_plot.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/terminal/canvas.hpp>

#include <array>
#include <vector>

namespace wavemeter::detail {

inline double highest_rate(const std::vector<ceiling>& ceilings) {
  double highest = 0;
  for (const ceiling& limit : ceilings) highest = std::max(highest, limit.rate.value_or(0));
  return highest;
}

/// Whole decades around the values, but none so far from `middle` that the rest is squeezed.
inline log_axis axis_around(const std::vector<double>& values, double middle, int most_decades) {
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const double centre = std::round(std::clamp(std::log10(middle), -30.0, 30.0));
  const auto within = [&](double decade) {
    return static_cast<int>(std::clamp(decade, centre - most_decades, centre + most_decades));
  };
  const int first = within(std::floor(std::log10(*least)));
  return {first, std::max(first + 1, within(std::ceil(std::log10(*most))))};
}

WAVEMETER_INLINE std::optional<roofline_frame> frame_for(const roofline_model& model) {
  const double top = highest_rate(model.compute);
  const double steepest = highest_rate(model.memory);
  if (top <= 0 || steepest <= 0) return std::nullopt;
  std::vector<double> intensities{top / steepest / 10};
  std::vector<double> performances{top / 100, top * 1.2};
  for (const ceiling& level : model.memory) {
    if (level.rate.value_or(0) > 0) intensities.push_back(2 * top / *level.rate);
  }
  for (const roofline_kernel& kernel : model.kernels) {
    for (const roofline_point& point : kernel.points) {
      if (!is_plotted(kernel, point)) continue;
      intensities.push_back(*point.intensity);
      performances.push_back(*kernel.performance);
    }
  }
  return roofline_frame{axis_around(intensities, top / steepest, 4), axis_around(performances, top, 6), top,
                        steepest};
}

WAVEMETER_INLINE std::string ceiling_label(const ceiling& limit, std::string_view unit) {
  return concat(limit.name, ' ', grouped_number(*limit.rate, 0), ' ', unit,
                limit.measured ? " (measured)" : " (theoretical)");
}

inline std::string mark_of(const ceiling& level) {
  return level.mark.empty() ? level.name.substr(0, 1) : level.mark;
}

WAVEMETER_INLINE std::string roofline_legend(const roofline_model& model) {
  std::vector<std::string> marks;
  marks.reserve(model.memory.size());
  for (const ceiling& level : model.memory)
    marks.push_back(fmt::format("{} is {}", mark_of(level), level.name));
  return fmt::format("{}. A kernel without arithmetic has no points.", fmt::join(marks, ", "));
}

/// Draws a roofline with characters.
class roofline_sketch {
 public:
  roofline_sketch(const roofline_model& model, const roofline_frame& frame, std::size_t width)
      : model_{&model},
        frame_{frame},
        width_{width - margin - (names_kernels() ? name_room : 0)},
        page_{width, height + 3} {}

  std::string draw(const text_style& style) {
    draw_axes();
    for (const ceiling& limit : model_->compute) draw_flat(limit);
    for (std::size_t level = 0; level < model_->memory.size(); ++level) draw_slope(level);
    for (const ceiling& limit : model_->compute) name_flat(limit);
    if (names_kernels()) name_kernels();
    // Main memory comes last, so that it stays on top.
    for (std::size_t level = model_->memory.size(); level-- > 0;) {
      for (const roofline_kernel& kernel : model_->kernels) draw_point(kernel, level);
    }
    return page_.render(style);
  }

 private:
  static constexpr std::size_t margin = 7;
  static constexpr std::size_t name_room = 9;
  static constexpr std::size_t height = 21;
  /// In the order of the memory levels.
  static constexpr std::array<tone, 4> tones{tone::caution, tone::good, tone::accent, tone::strong};

  [[nodiscard]] bool names_kernels() const { return model_->kernels.size() <= 10; }

  static std::size_t step(double position, std::size_t steps) {
    return static_cast<std::size_t>(std::lround(position * static_cast<double>(steps - 1)));
  }
  [[nodiscard]] std::size_t x_of(double value) const {
    return margin + step(frame_.intensity.position(value), width_);
  }
  [[nodiscard]] std::size_t y_of(double value) const {
    return height - step(frame_.performance.position(value), height);
  }

  void draw_axes() {
    page_.put(0, 0, concat('G', model_->operation, "/s against ", model_->operation, "/byte"), tone::faint);
    for (std::size_t y = 1; y <= height; ++y) page_.put(margin - 1, y, "│", tone::faint);
    page_.put(margin - 1, height + 1, "└" + repeated("─", width_), tone::faint);
    for (int decade = frame_.performance.first; decade <= frame_.performance.last; ++decade) {
      const double value = std::pow(10.0, decade);
      page_.put_before(margin, y_of(value), compact_number(value) + "┤", tone::faint);
    }
    for (int decade = frame_.intensity.first; decade <= frame_.intensity.last; ++decade) {
      const double value = std::pow(10.0, decade);
      const std::string label = compact_number(value);
      page_.put(x_of(value), height + 1, "┬", tone::faint);
      page_.put_before(std::min(x_of(value) + label.size() / 2 + 1, margin + width_), height + 2, label,
                       tone::faint);
    }
  }

  void draw_flat(const ceiling& limit) {
    const std::size_t from = x_of(*limit.rate / frame_.steepest);
    page_.put(from, y_of(*limit.rate), repeated("─", margin + width_ - from), tone::faint);
  }

  /// Ceilings that share a line share a label.
  void name_flat(const ceiling& limit) {
    std::vector<std::string> names;
    double lowest = *limit.rate;
    for (const ceiling& other : model_->compute) {
      if (y_of(*other.rate) != y_of(*limit.rate)) continue;
      names.push_back(other.name);
      lowest = std::min(lowest, *other.rate);
    }
    if (*limit.rate != lowest) return;
    // No point can lie to the left of the steepest slope, so the label hides none there.
    const std::string label = join(names, ", ") + " ──";
    page_.put_before(std::max(x_of(lowest / frame_.steepest) - 2, margin + display_width(label)),
                     y_of(lowest), label, tone::faint);
  }

  void draw_slope(std::size_t level) {
    const double rate = model_->memory[level].rate.value_or(0);
    bool named = false;
    for (std::size_t x = 0; rate > 0 && x < width_; ++x) {
      const double reach =
          rate * frame_.intensity.value_at(static_cast<double>(x) / static_cast<double>(width_ - 1));
      if (reach > frame_.top) break;
      if (reach < frame_.performance.value_at(0)) continue;
      const std::string_view name = model_->memory[level].name;
      const bool names = !named && !has_point_near(margin + x, y_of(reach), name.size());
      page_.put(margin + x, y_of(reach), names ? name : "·", tone::faint);
      if (names) x += name.size();
      named = named || names;
    }
  }

  /// Whether a point would fall on, or touch, a label of this length.
  [[nodiscard]] bool has_point_near(std::size_t x, std::size_t y, std::size_t length) const {
    for (const roofline_kernel& kernel : model_->kernels) {
      for (const roofline_point& point : kernel.points) {
        if (!is_plotted(kernel, point) || y_of(*kernel.performance) != y) continue;
        if (x_of(*point.intensity) + 1 >= x && x_of(*point.intensity) <= x + length) return true;
      }
    }
    return false;
  }

  /// In the right margin, on the line of the kernel's points.
  void name_kernels() {
    std::vector<std::string> lines(height + 1);
    for (const roofline_kernel& kernel : model_->kernels) {
      if (kernel.performance.value_or(0) > 0)
        lines[y_of(*kernel.performance)] += concat(" #", kernel.id.value);
    }
    for (std::size_t y = 0; y < lines.size(); ++y) page_.put(margin + width_, y, cut_to(lines[y], name_room));
  }

  void draw_point(const roofline_kernel& kernel, std::size_t level) {
    if (level >= kernel.points.size() || !is_plotted(kernel, kernel.points[level])) return;
    page_.put(x_of(*kernel.points[level].intensity), y_of(*kernel.performance),
              mark_of(model_->memory[level]), tones.at(level % tones.size()));
  }

  const roofline_model* model_;
  roofline_frame frame_;
  std::size_t width_;
  canvas page_;
};

WAVEMETER_INLINE std::string draw_roofline(const roofline_model& model, const text_style& style) {
  const auto has_point = [](const roofline_kernel& kernel) {
    return std::any_of(kernel.points.begin(), kernel.points.end(),
                       [&](const roofline_point& point) { return is_plotted(kernel, point); });
  };
  const std::optional<roofline_frame> frame = frame_for(model);
  if (!frame || std::none_of(model.kernels.begin(), model.kernels.end(), has_point)) return {};
  return roofline_sketch{model, *frame, std::clamp<std::size_t>(style.width, 40, 100)}.draw(style);
}

}  // namespace wavemeter::detail
