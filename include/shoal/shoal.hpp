#pragma once

// All of the library `shoal::shoal`. docs/guides/cpp-library.md shows it in use.
#include "shoal/assets.hpp"
#include "shoal/error.hpp"
#include "shoal/options.hpp"
#include "shoal/quat.hpp"
#include "shoal/scene.hpp"
#include "shoal/simulation.hpp"
#include "shoal/vec3.hpp"
#include "shoal/version.hpp"
