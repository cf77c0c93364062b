#pragma once

#include <wavemeter/catalog/definitions/builtin.hpp>
#include <wavemeter/catalog/definitions/stored_members.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// Spells the built-in catalogue for `stored_catalog_reader`. A space ends each number, and texts, lists and
/// maps follow their sizes.
class catalog_writer {
 public:
  static std::string text_of(catalog_model model) {
    catalog_writer writer;
    writer(model);
    return std::move(writer.text_);
  }

  void operator()(auto&... members) { (write(members), ...); }

  /// As the step from the one before, so that an edit changes few lines.
  void offset(auto place) {
    add_number(static_cast<int>(place) - std::exchange(last_offset_, static_cast<int>(place)));
  }

  void start_line() { text_ += '\n'; }

 private:
  void add_number(auto number) { text_ += concat(static_cast<int>(number), ' '); }

  void add_text(std::string_view text) {
    add_number(text.size());
    text_ += text;
  }

  void write(std::string& text) { add_text(text); }
  void write(double& number) { add_text(exact_number(number)); }

  void write(std::shared_ptr<const source_text>& source) {
    if (!source) return add_number(0);
    add_number(std::ranges::find(catalog_files, source->name, &embedded_file::name) - catalog_files.begin() +
               1);
  }

  template <class Item>
  void write(std::vector<Item>& items) {
    add_number(items.size());
    for (Item& item : items) write(item);
  }

  template <class Value>
  void write(Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      add_number(value);
    } else if constexpr (requires { typename Value::mapped_type; }) {
      add_number(value.size());
      // In order, which a hash table's items are not.
      std::multimap<typename Value::key_type, typename Value::mapped_type> items{value.begin(), value.end()};
      for (auto& [key, item] : items) {
        auto own_key = key;
        start_line();
        (*this)(own_key, item);
      }
    } else {
      visit_members(value, *this);
    }
  }

  std::string text_;
  int last_offset_ = 0;
};

}  // namespace wavemeter::detail
