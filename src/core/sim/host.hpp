#pragma once

#include <memory>
#include <string_view>

#include "core/base/thread_pool.hpp"
#include "core/model/asset_loader.hpp"
#include "core/model/step/backend.hpp"

namespace shoal::core {

/// Services that the upper layers inject into a simulation: file access and the GPU.
struct Host {
  using BackendFactory = std::unique_ptr<Backend> (*)(std::string_view device, const ThreadPool&);

  const AssetLoader& assets;                  ///< must outlive the simulation
  BackendFactory make_gpu_backend = nullptr;  ///< null in a build with no GPU
};

}  // namespace shoal::core
