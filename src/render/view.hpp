#pragma once

#include "render/camera.hpp"
#include "render/layout.hpp"

namespace shoal::core::render {

/// A shot of a frame, as the shaders read it.
View view_of(const Shot& shot, const Frame& frame, const Model& model, ImageSize size);

}  // namespace shoal::core::render
