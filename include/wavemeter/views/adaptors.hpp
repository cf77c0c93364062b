#pragma once

#include <wavemeter/views/dispatch_range.hpp>

#include <range/v3/view/filter.hpp>
#include <range/v3/view/interface.hpp>
#include <range/v3/view/view.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter {
namespace detail {

/// Searches each of a table's kernel names once, not once per dispatch: names reach thousands of characters.
class kernel_name_test {
 public:
  /// `data` may be null.
  kernel_name_test(std::string part, const table* data) : part_{std::move(part)}, data_{data} {
    if (data == nullptr) return;
    for (const std::string& name : data->kernel_names()) passes_.push_back(has_part(name));
  }

  template <class Schema>
  bool operator()(const dispatch<Schema>& launch) const {
    return row_of(launch).data == data_ ? passes_[launch.kernel().value] : has_part(launch.kernel_name());
  }

 private:
  [[nodiscard]] bool has_part(std::string_view name) const {
    return name.find(part_) != std::string_view::npos;
  }

  std::string part_;
  const table* data_;
  std::vector<bool> passes_;
};

/// Matches each of a table's operators once.
class operator_test {
 public:
  /// `data` may be null.
  operator_test(std::string glob, const table* data) : glob_{std::move(glob)}, data_{data} {
    if (data != nullptr) passes_ = data->annotated().operators.within(glob_, {});
  }

  template <class Schema>
  bool operator()(const dispatch<Schema>& launch) const {
    const auto [data, row] = row_of(launch);
    const std::uint32_t node = data->annotated().operator_of(row);
    if (node == no_operator) return false;
    return data == data_ ? passes_[node] : data->annotated().operators.within(glob_, {})[node];
  }

 private:
  std::string glob_;
  const table* data_;
  std::vector<bool> passes_;
};

/// A view of elements that it shares with its copies, and which keeps their table alive.
template <class Derived, class Element>
class shared_view : public ranges::view_interface<Derived> {
 public:
  shared_view() = default;
  shared_view(std::shared_ptr<const table> data, std::vector<Element> elements)
      : data_{std::move(data)},
        elements_{std::make_shared<const std::vector<Element>>(std::move(elements))} {}

  [[nodiscard]] const Element* begin() const { return elements_ ? elements_->data() : nullptr; }
  [[nodiscard]] const Element* end() const { return elements_ ? begin() + elements_->size() : nullptr; }

  friend const table* table_under(const shared_view& view) { return view.data_.get(); }

 private:
  std::shared_ptr<const table> data_;
  std::shared_ptr<const std::vector<Element>> elements_;
};

}  // namespace detail

/// One kernel's dispatches, as a view. It is never empty.
template <class Schema>
class kernel_group : public detail::shared_view<kernel_group<Schema>, dispatch<Schema>> {
 public:
  using detail::shared_view<kernel_group, dispatch<Schema>>::shared_view;

  [[nodiscard]] kernel_id id() const { return this->begin()->kernel(); }
  [[nodiscard]] std::string_view name() const { return this->begin()->kernel_name(); }
};

namespace detail {

template <class Schema>
struct kernel_groups_view : shared_view<kernel_groups_view<Schema>, kernel_group<Schema>> {
  using shared_view<kernel_groups_view, kernel_group<Schema>>::shared_view;
};

struct group_by_kernel {
  template <dispatch_range Range, class Schema = schema_of_range<Range>>
  kernel_groups_view<Schema> operator()(Range&& dispatches) const {
    const selection chosen = select(dispatches);
    const auto data = table_of(chosen.profile()).shared_from_this();
    std::vector<std::vector<dispatch<Schema>>> by_id(data->kernel_names().size());
    rows_of(chosen).for_each(
        [&](row_index row) { by_id[data->kernel(row).value].emplace_back(table_row{data.get(), row}); });
    std::vector<kernel_group<Schema>> groups;
    for (auto& members : by_id) {
      if (!members.empty()) groups.emplace_back(data, std::move(members));
    }
    return {data, std::move(groups)};
  }
};

template <class Test>
auto filter_by(std::string_view text) {
  return ranges::make_view_closure([text = std::string{text}]<dispatch_range Range>(Range&& dispatches) {
    // Shared, so that copying the view stays cheap.
    const auto test = std::make_shared<const Test>(text, find_table(dispatches));
    return ranges::views::filter(std::forward<Range>(dispatches),
                                 [test](const auto& launch) { return (*test)(launch); });
  });
}

}  // namespace detail

/// Adaptors for ranges of dispatches. They compose with range-v3's own.
namespace views {

/// The dispatches whose kernel has `part` anywhere in its name.
inline auto kernel_named(std::string_view part) { return detail::filter_by<detail::kernel_name_test>(part); }

/// The dispatches that an operator or a ROCTx range launched, itself or through those within it. The glob is
/// for its whole path, as in `dispatch_filter::operators`.
inline auto in_operator(std::string_view glob) { return detail::filter_by<detail::operator_test>(glob); }

/// The dispatches of one kernel.
inline auto kernel(kernel_id wanted) {
  return ranges::views::filter([wanted](const auto& launch) { return launch.kernel() == wanted; });
}

/// The dispatches that ran on one GPU.
inline auto on(gpu_id wanted) {
  return ranges::views::filter([wanted](const auto& launch) { return launch.gpu() == wanted; });
}

/// The dispatches with ids from `first` to `last`, both included.
inline auto ids(dispatch_id first, dispatch_id last) {
  return ranges::views::filter(
      [first, last](const auto& launch) { return first <= launch.id() && launch.id() <= last; });
}

/// Each kernel's launches from `first` to `last`, both included, counted from 1 over the whole profile.
inline auto launches(std::uint32_t first, std::uint32_t last) {
  return ranges::views::filter(
      [first, last](const auto& launch) { return first <= launch.launch() && launch.launch() <= last; });
}

/// Each kernel's `n`-th launch.
inline auto launch(std::uint32_t n) { return launches(n, n); }

/// A `kernel_group` for each kernel, the hottest of the profile first. It walks the range at once.
inline constexpr ranges::views::view_closure<detail::group_by_kernel> by_kernel{};

}  // namespace views
}  // namespace wavemeter
