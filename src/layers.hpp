#pragma once

// The namespaces of Shoal's layers. Every layer is written in the core's vocabulary (Vec3d, Scene,
// Frame), so it uses those names unqualified. Names of any other layer are qualified.
//
// `Scene` and `Simulation` are named outright, as the public interface has classes of those names.

namespace shoal::core {
class Scene;
class Simulation;
}  // namespace shoal::core

#define SHOAL_LAYER(name) \
  namespace shoal::name { \
  using namespace core;   \
  using core::Scene;      \
  using core::Simulation; \
  }

// NOLINTBEGIN(google-build-using-namespace)
SHOAL_LAYER(visual)    // what agents and obstacles look like, with no GPU and no files
SHOAL_LAYER(platform)  // files, locks and child processes
SHOAL_LAYER(io)        // readers and writers of file formats
SHOAL_LAYER(gpu)       // the Vulkan device, and the gpu back end
SHOAL_LAYER(render)    // frames to images
SHOAL_LAYER(api)       // what stands behind include/shoal
SHOAL_LAYER(run)       // a run from start to end, with its outputs
SHOAL_LAYER(cli)       // the program
SHOAL_LAYER(viewer)    // its window
// NOLINTEND(google-build-using-namespace)

#undef SHOAL_LAYER
