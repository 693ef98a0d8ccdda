#include "convert.hpp"

namespace quia::python {
namespace {

py::object owned(PyObject* made) {
  if (made == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(made);
}

/// Python refuses to turn more than 4,300 digits into an int or back, but not by way of a Decimal.
py::object decimal(const py::handle& number) { return py::module_::import("decimal").attr("Decimal")(number); }

}  // namespace

py::str text_object(std::string_view text) {
  return owned(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

py::object count_object(const std::string& digits) {
  if (digits.empty()) return py::none();
  constexpr std::size_t always_allowed = 640;
  return py::int_(digits.size() <= always_allowed ? py::object(py::str(digits)) : decimal(py::str(digits)));
}

std::string count_text(py::handle count) {
  return count.is_none() ? std::string() : std::string(py::str(decimal(count)));
}

py::object boolean_setting(std::size_t signal, bool value) {
  static std::vector<py::handle> made;
  const std::size_t place = 2 * signal + (value ? 1 : 0);
  if (place >= made.size()) made.resize(place + 1);
  if (!made[place]) made[place] = py::make_tuple(signal, value).release();
  return py::reinterpret_borrow<py::object>(made[place]);
}

py::handle field_name(const char* name) {
  return owned(PyUnicode_InternFromString(std::string_view(name) == "from" ? "from_" : name)).release();
}

std::string choice_name(const char* enumerator) {
  std::string name;
  for (const char letter : std::string_view(enumerator)) {
    const bool is_capital = letter >= 'A' && letter <= 'Z';
    if (is_capital && !name.empty()) name += '_';
    name += is_capital ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return name;
}

py::handle result_class(const char* name) {
  return py::object(py::module_::import("quia.results").attr(name)).release();
}

py::object make_result(py::handle type, const py::dict& fields) {
  py::object result = owned(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(type.ptr()), 0));
  if (PyObject_GenericSetDict(result.ptr(), fields.ptr(), nullptr) != 0) throw py::error_already_set();
  return result;
}

void refuse(py::handle value, py::handle field) {
  throw py::value_error(py::str("`{}` cannot be {!r}").format(field, value));
}

}  // namespace quia::python
