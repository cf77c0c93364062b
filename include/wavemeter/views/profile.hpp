#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/data/any_profile.hpp>
#include <wavemeter/schema/schema.hpp>
#include <wavemeter/views/dispatch.hpp>

#include <range/v3/iterator/basic_iterator.hpp>
#include <range/v3/view/interface.hpp>

#include <cstddef>
#include <memory>
#include <utility>

namespace wavemeter {
namespace detail {

template <class Schema>
struct dispatch_cursor {
  table_row at{};

  [[nodiscard]] dispatch<Schema> read() const { return dispatch<Schema>{at}; }
  [[nodiscard]] bool equal(const dispatch_cursor& other) const { return at == other.at; }
  [[nodiscard]] std::ptrdiff_t distance_to(const dispatch_cursor& other) const {
    return std::ptrdiff_t{other.at.row} - std::ptrdiff_t{at.row};
  }
  void next() { ++at.row; }
  void prev() { --at.row; }
  void advance(std::ptrdiff_t rows) { at.row = static_cast<row_index>(at.row + rows); }
};

template <class Schema>
using dispatch_iterator = ranges::basic_iterator<dispatch_cursor<Schema>>;

inline void require_schema(const any_profile& profile, const schema_info& wanted) {
  const schema_info* found = profile.schema();
  if (found != nullptr && found->name == wanted.name) return;
  const std::string_view arch = found != nullptr ? found->name : std::string_view{profile.system().gpu_arch};
  throw error{source_position{.file = profile.name()},
              arch.empty() ? concat("the profile does not say that it is of ", wanted.name,
                                    "; name the arch when loading it")
                           : concat("the profile is of ", arch, ", not ", wanted.name)};
}

}  // namespace detail

/// All of a profile's dispatches in launch order: a random-access range-v3 view that keeps the data alive.
template <class Schema>
class dispatch_view : public ranges::view_interface<dispatch_view<Schema>> {
 public:
  dispatch_view() = default;
  explicit dispatch_view(std::shared_ptr<const detail::table> data) : data_{std::move(data)} {}

  [[nodiscard]] detail::dispatch_iterator<Schema> begin() const { return iterator_at(0); }
  [[nodiscard]] detail::dispatch_iterator<Schema> end() const {
    return iterator_at(data_ ? data_->size() : 0);
  }

  friend const detail::table* table_under(const dispatch_view& view) { return view.data_.get(); }

 private:
  [[nodiscard]] detail::dispatch_iterator<Schema> iterator_at(std::size_t row) const {
    return detail::dispatch_iterator<Schema>{
        detail::dispatch_cursor<Schema>{{data_.get(), static_cast<detail::row_index>(row)}}};
  }

  std::shared_ptr<const detail::table> data_;
};

/// A profile whose arch, or other schema, is known while compiling. Copies share the data.
template <counter_schema Schema>
class profile : public any_profile {
 public:
  using schema_type = typename Schema::schema_type;

  /// A profile of another arch is an error.
  explicit profile(any_profile untyped) : any_profile{std::move(untyped)} {
    detail::require_schema(*this, Schema::info);
  }

  [[nodiscard]] dispatch_view<schema_type> dispatches() const {
    return dispatch_view<schema_type>{table_of(*this).shared_from_this()};
  }
};

}  // namespace wavemeter
