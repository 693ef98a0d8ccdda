#pragma once

#include <fmt/format.h>

#include "quia/results.hpp"

namespace quia::json {

std::string json_string(const std::string& text);

/// An object written as text. A trace can hold millions of values, too many to build as a tree first.
class Object {
 public:
  Object& raw(std::string_view key, std::string_view json) {
    fmt::format_to(std::back_inserter(text_), "{}\"{}\": {}", text_.size() > 1 ? ", " : "", key, json);
    return *this;
  }
  Object& text(std::string_view key, const std::string& value) { return raw(key, json_string(value)); }
  Object& text_if_any(std::string_view key, const std::string& value) {
    return value.empty() ? *this : text(key, value);
  }
  template <class Plain>
  Object& plain(std::string_view key, Plain value) {
    return raw(key, fmt::to_string(value));
  }
  template <class Plain>
  Object& plain(std::string_view key, const std::optional<Plain>& value) {
    return value ? plain(key, *value) : *this;
  }

  template <class Item, class Write>
  Object& array(std::string_view key, const std::vector<Item>& items, const Write& write,
                std::string_view separator = ",\n  ") {
    raw(key, "[");
    for (const Item& item : items) text_.append(&item == items.data() ? "" : separator).append(write(item));
    text_ += ']';
    return *this;
  }
  template <class Item, class Write>
  Object& array_if_any(std::string_view key, const std::vector<Item>& items, const Write& write) {
    return items.empty() ? *this : array(key, items, write, ", ");
  }

  template <class Item, class Write>
  Object& if_any(std::string_view key, const std::optional<Item>& item, const Write& write) {
    return item ? raw(key, write(*item)) : *this;
  }

  std::string close() { return std::move(text_ += '}'); }

 private:
  std::string text_ = "{";
};

Object with_messages(const Messages& messages);
Object verdict_object(const Verdict& verdict);
std::string set_json(const StateSet& set);
std::string trace_json(const Trace& trace);

}  // namespace quia::json
