#pragma once

#include <memory>

#include "io/export/manifest.hpp"
#include "io/usd/usd_materials.hpp"

namespace shoal::io::usd {

/// A part of the USD stage, which accumulates each frame in order and is then written.
class Prim {
 public:
  Prim() = default;
  Prim(const Prim&) = delete;
  Prim& operator=(const Prim&) = delete;
  virtual ~Prim() = default;

  /// `frame` is the USD time code.
  virtual void add(std::int64_t frame, const ExportFrame& snapshot) = 0;
  virtual void write_to(platform::ByteSink& file, UsdMaterials& materials) const = 0;
};

/// The inputs shared by all prims.
struct UsdContext {
  const ExportJob& job;
  const Manifest& manifest;
  platform::SpillFile& spill;
};

/// The manifest's agents, as instances of posed meshes.
std::unique_ptr<Prim> make_agent_instancer(const UsdContext& context);
/// The agents of the species flagged in `is_dot`, as points.
std::unique_ptr<Prim> make_agent_points(const UsdContext& context, std::vector<bool> is_dot);
std::unique_ptr<Prim> make_surfaces(const UsdContext& context);
std::unique_ptr<Prim> make_obstacles(const UsdContext& context);
std::unique_ptr<Prim> make_camera(const UsdContext& context);

}  // namespace shoal::io::usd
