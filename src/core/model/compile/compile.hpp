#pragma once

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// Validates a scene as a whole and compiles it to a Model. Throws InputError.
Model compile(const Scene& scene);

/// The scene with generated values, such as a random matrix, written out as numbers, and with
/// absolute paths. Scenes are saved in this form.
Scene resolved(Scene scene);

}  // namespace shoal::core
