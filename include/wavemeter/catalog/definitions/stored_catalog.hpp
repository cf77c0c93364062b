#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/arch/generated/stored_catalog.hpp>
#include <wavemeter/catalog/definitions/builtin.hpp>
#include <wavemeter/catalog/definitions/stored_members.hpp>

#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// Reads what configs/catalog_writer.hpp has written. That text is generated, so nothing is checked.
class stored_catalog_reader {
 public:
  stored_catalog_reader() {
    for (const embedded_file& file : catalog_files) sources_.push_back(source_of(file));
  }

  void operator()(auto&... members) { (read(members), ...); }

  template <class Number>
  void offset(Number& place) {
    place = static_cast<Number>(last_offset_ += next_number());
  }

  void start_line() {
    if (*++next_ == '\0') next_ = stored_catalog.at(++part_);
  }

 private:
  int next_number() {
    const char* at = next_;
    const bool is_negative = *at == '-';
    at += is_negative ? 1 : 0;
    int number = *at - '0';
    while (*++at != ' ') number = 10 * number + (*at - '0');
    next_ = at + 1;
    return is_negative ? -number : number;
  }

  std::size_t next_size() { return static_cast<std::size_t>(next_number()); }

  std::string_view next_text() {
    const std::size_t size = next_size();
    return {std::exchange(next_, next_ + size), size};
  }

  void read(std::string& text) { text = next_text(); }
  void read(double& number) { number = parse_number(next_text()).value(); }
  void read(std::shared_ptr<const source_text>& source) { source = sources_[next_size()]; }

  template <class Item>
  void read(std::vector<Item>& items) {
    const std::size_t size = next_size();
    if (size == 0) return;
    items = std::vector<Item>(size);
    for (Item& item : items) read(item);
  }

  template <class Value>
  void read(Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      value = static_cast<Value>(next_number());
    } else if constexpr (requires { typename Value::mapped_type; }) {
      for (std::size_t left = next_size(); left > 0; --left) {
        typename Value::key_type key{};
        start_line();
        read(key);
        read(value.emplace_hint(value.end(), std::move(key), typename Value::mapped_type{})->second);
      }
    } else {
      visit_members(value, *this);
    }
  }

  /// The first stands for none.
  std::vector<std::shared_ptr<const source_text>> sources_{1};
  std::size_t part_ = 0;
  const char* next_ = stored_catalog.front();
  int last_offset_ = 0;
};

/// The same as `read_builtin_catalog()`.
inline catalog_model read_stored_catalog() {
  catalog_model model{{}};
  model.schemas.assign(gpu_schemas().begin(), gpu_schemas().end());
  model.lineage = builtin_lineage(catalog_edition);
  stored_catalog_reader{}(model);
  return model;
}

}  // namespace wavemeter::detail
