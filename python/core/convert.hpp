#pragma once

#include <pybind11/pybind11.h>

#include <boost/mp11.hpp>
#include <ranges>

#include "records.hpp"

/// Between quia's plain structs and plain Python objects, which therefore pickle and compare with no help.
namespace quia::python {

namespace py = pybind11;

template <class T>
concept Record = boost::describe::has_describe_members<T>::value;
template <class T>
using Fields = boost::describe::describe_members<T, boost::describe::mod_public>;
template <class T>
concept Sequence = std::ranges::range<T> && !std::same_as<T, std::string>;
template <class T>
concept Optional = boost::mp11::mp_similar<T, std::optional<int>>::value;
template <class T>
concept Pair = boost::mp11::mp_similar<T, std::pair<int, int>>::value || std::same_as<T, Step::Setting>;

/// Bytes that are not UTF-8 become U+FFFD, as in the JSON.
py::str text_object(std::string_view text);
py::object count_object(const std::string& digits);
std::string count_text(py::handle count);
/// The same pair each time: these are most of a wide trace.
py::object boolean_setting(std::size_t signal, bool value);
/// `from` is a keyword, and becomes `from_`.
py::handle field_name(const char* name);
/// `BadInput` becomes `bad_input`.
std::string choice_name(const char* enumerator);
py::handle result_class(const char* name);
py::object make_result(py::handle type, const py::dict& fields);
[[noreturn]] void refuse(py::handle value, py::handle field);

// Names and classes are looked up once, and kept for as long as the process lives.
template <class Field>
py::handle name_of() {
  static const py::handle name = field_name(Field::name);
  return name;
}

template <Record T>
py::handle class_of() {
  // Not a guarded initialiser: an import may hand the interpreter to a thread that would then wait for the guard.
  static py::handle type;
  if (!type) type = result_class(python_class<T>);
  return type;
}

template <class T>
py::object to_python(const T& value) {
  if constexpr (Record<T>) {
    const py::dict fields;
    boost::mp11::mp_for_each<Fields<T>>([&]<class Field>(Field) {
      if constexpr (is_count<Field::pointer>) {
        fields[name_of<Field>()] = count_object(value.*Field::pointer);
      } else {
        fields[name_of<Field>()] = to_python(value.*Field::pointer);
      }
    });
    if constexpr (requires { value.status(); }) fields["status"] = to_python(value.status());
    return make_result(class_of<T>(), fields);
  } else if constexpr (std::is_enum_v<T>) {
    return text_object(choice_name(boost::describe::enum_to_string(value, "")));
  } else if constexpr (std::same_as<T, std::string>) {
    return text_object(value);
  } else if constexpr (std::same_as<T, Value>) {
    return std::visit([](const auto& held) { return to_python(held); }, value);
  } else if constexpr (Optional<T>) {
    return value ? to_python(*value) : py::none();
  } else if constexpr (Pair<T>) {
    const auto& [first, second] = value;
    if constexpr (std::same_as<T, Step::Setting>) {
      if (const bool* truth = std::get_if<bool>(&second)) return boolean_setting(first, *truth);
    }
    return py::make_tuple(to_python(first), to_python(second));
  } else if constexpr (Sequence<T>) {
    py::tuple items(value.size());
    for (std::size_t place = 0; place < value.size(); ++place) items[place] = to_python(value[place]);
    return items;
  } else {
    return py::cast(value);
  }
}

/// A field that is left out keeps its default. `field` names the value in an error.
template <class T>
void from_python(py::handle source, T& value, py::handle field) {
  if constexpr (Record<T>) {
    if constexpr (python_class<T> != nullptr) {
      if (!py::isinstance(source, class_of<T>())) refuse(source, field);
    }
    const py::dict fields = python_class<T> != nullptr ? source.attr("__dict__") : source.cast<py::object>();
    boost::mp11::mp_for_each<Fields<T>>([&]<class Field>(Field) {
      const py::handle given = PyDict_GetItem(fields.ptr(), name_of<Field>().ptr());
      if (!given) return;
      if constexpr (is_count<Field::pointer>) {
        value.*Field::pointer = count_text(given);
      } else {
        from_python(given, value.*Field::pointer, name_of<Field>());
      }
    });
  } else if constexpr (std::is_enum_v<T>) {
    const std::string name = py::str(source);
    bool found = false;
    boost::mp11::mp_for_each<boost::describe::describe_enumerators<T>>([&](auto choice) {
      if (choice_name(choice.name) == name) std::tie(value, found) = std::pair(choice.value, true);
    });
    if (!found) refuse(source, field);
  } else if constexpr (std::same_as<T, Value>) {
    value = py::isinstance<py::bool_>(source)  ? Value(source.cast<bool>())
            : py::isinstance<py::int_>(source) ? Value(source.cast<std::int64_t>())
                                               : Value(source.cast<std::string>());
  } else if constexpr (Optional<T>) {
    if (!source.is_none()) from_python(source, value.emplace(), field);
  } else if constexpr (Pair<T>) {
    auto& [first, second] = value;
    from_python(source[py::int_(0)], first, field);
    from_python(source[py::int_(1)], second, field);
  } else if constexpr (Sequence<T>) {
    const py::tuple items = source.cast<py::object>();
    if constexpr (requires { value.resize(0); }) value.resize(items.size());
    for (std::size_t place = 0; place < value.size(); ++place) from_python(items[place], value[place], field);
  } else {
    py::detail::make_caster<T> caster;
    if (!caster.load(source, true)) refuse(source, field);
    value = py::detail::cast_op<T>(std::move(caster));
  }
}

}  // namespace quia::python

template <quia::python::Record T>
struct pybind11::detail::type_caster<T> {
  PYBIND11_TYPE_CASTER(T, const_name("object"));

  bool load(handle source, bool /*convert*/) {
    if constexpr (quia::python_class<T> != nullptr) {
      if (!isinstance(source, quia::python::class_of<T>())) return false;
    }
    quia::python::from_python(source, value, handle());
    return true;
  }

  static handle cast(const T& source, return_value_policy /*policy*/, handle /*parent*/) {
    // A result has no cycle, so the collector need not look for one again and again as a long trace grows.
    const std::shared_ptr<void> paused(nullptr, [was_on = PyGC_Disable() != 0](void*) {
      if (was_on) PyGC_Enable();
    });
    return quia::python::to_python(source).release();
  }
};
