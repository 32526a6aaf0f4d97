#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "shoal/shoal.hpp"

/// The extension module `shoal._core`. It is thin, and uses only the public C++ interface. The
/// Python package checks types and shapes, and locks each simulation against other threads.
namespace shoal::python {

namespace nb = nanobind;

using Text = std::string_view;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

void bind_scene(nb::module_& module);
void bind_assets(nb::module_& module);
void bind_simulation(nb::module_& module);
void bind_agents(nb::class_<Simulation>& type);
void bind_looks(nb::class_<Simulation>& type);
void bind_outputs(nb::module_& module);

}  // namespace shoal::python
