#include <cstring>

#include "bindings/bindings.hpp"

namespace shoal::python {
namespace {

/// A message may quote a file that is not UTF-8.
void raise_as(const char* name, const Error& error) {
  const nb::object type = nb::module_::import_("shoal._errors").attr(name);
  const auto size = static_cast<Py_ssize_t>(std::strlen(error.what()));
  PyErr_SetObject(type.ptr(), nb::steal(PyUnicode_DecodeUTF8(error.what(), size, "replace")).ptr());
}

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const InputError& error) {
    raise_as("InputError", error);
  } catch (const Error& error) {
    raise_as("Error", error);
  }
}

}  // namespace
}  // namespace shoal::python

NB_MODULE(_core, module) {        // NOLINT: the macro's own names
  using namespace shoal::python;  // NOLINT(google-build-using-namespace)
  nb::set_leak_warnings(false);   // a notebook's objects outlive the interpreter
  nb::register_exception_translator(translate);
  module.attr("version") = shoal::kVersion;
  bind_scene(module);
  bind_assets(module);
  bind_simulation(module);
  bind_outputs(module);
}
