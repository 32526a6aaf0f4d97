#pragma once

#include <nanobind/nanobind.h>

/// The extension module `shoal._core`. It is thin: the Python package checks types and shapes, and
/// locks each simulation against other threads.
namespace shoal::python {

namespace nb = nanobind;

void bind_scene(nb::module_& module);
void bind_simulation(nb::module_& module);
void bind_outputs(nb::module_& module);

}  // namespace shoal::python
