#pragma once

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// Checks a scene as a whole and works it into numbers. Throws `InputError`.
Model compile(const Scene& scene);

/// The same scene with all that it generates, such as a random matrix, written out as numbers,
/// and with paths that hold from any folder. This is the form in which scenes are saved.
Scene spelled_out(Scene scene);

}  // namespace shoal::core
