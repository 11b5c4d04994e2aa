// In place of nanobind's conversion of std::string, which insists on UTF-8: neither a file's name nor an octet need be.
// A byte that is not UTF-8 travels as Python's own file functions have it, and `bytes` is taken too.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>

namespace cyk::v1 {

inline PyObject* new_python_text(std::string_view bytes) {
  return PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "surrogateescape");
}

}  // namespace cyk::v1

template <>
struct nanobind::detail::type_caster<std::string> {
  NB_TYPE_CASTER(std::string, const_name("str"))

  bool from_python(handle source, std::uint8_t, cleanup_list*) noexcept {
    const object encoded = isinstance<bytes>(source)
                               ? borrow(source)
                               : steal(PyUnicode_AsEncodedString(source.ptr(), "utf-8", "surrogateescape"));
    if (!encoded.is_valid()) {
      PyErr_Clear();
      return false;
    }
    value.assign(borrow<bytes>(encoded).c_str(), borrow<bytes>(encoded).size());
    return true;
  }

  static handle from_cpp(const std::string& text, rv_policy, cleanup_list*) noexcept {
    return cyk::v1::new_python_text(text);
  }
};

template <>
struct nanobind::detail::type_caster<std::string_view> {
  NB_TYPE_CASTER(std::string_view, const_name("str"))

  static handle from_cpp(std::string_view text, rv_policy, cleanup_list*) noexcept {
    return cyk::v1::new_python_text(text);
  }
};
