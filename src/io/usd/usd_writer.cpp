// Writes a run as a text USD stage (.usda).
#include "core/base/text.hpp"
#include "io/usd/usd_prims.hpp"

namespace shoal::io {
namespace {

void write_header(platform::ByteSink& file, const ExportJob& job, const Manifest& manifest) {
  const ExportSpace& space = job.space;
  std::string species;
  for (const std::string& name : job.model.species_names()) species += quote(name) + ", ";
  file.write(fmt::format(R"(#usda 1.0
(
  defaultPrim = "Shoal"
  metersPerUnit = {0}
  upAxis = "{1}"
  timeCodesPerSecond = {2}
  framesPerSecond = {2}
  startTimeCode = {3}
  endTimeCode = {4}
)

def Xform "Shoal" {{
  custom uniform string[] species = [{5}]
)",
                         space.meters_per_unit, space.is_z_up ? 'Z' : 'Y', job.model.timing.fps,
                         space.frame_number(manifest.first_frame),
                         space.frame_number(manifest.last_frame), species));
  if (!space.has_origin()) return;
  const Vec3d origin = space.exact_position({});
  file.write(fmt::format(R"(  double3 xformOp:translate = ({}, {}, {})
  uniform token[] xformOpOrder = ["xformOp:translate"]
)",
                         origin.x, origin.y, origin.z));
}

void write_usd(platform::ByteSink& file, const ExportJob& job) {
  std::vector<bool> has_mesh;
  std::vector<bool> is_dot;
  for (const visual::RenderAssets::SpeciesMaterial& material : job.assets.materials) {
    has_mesh.push_back(material.mesh >= 0);
    is_dot.push_back(material.mesh < 0 && !material.in_isosurface);
  }
  const Manifest manifest(job, has_mesh, Manifest::Entries::kOnePerAgent);
  platform::SpillFile spill(job.path);
  const usd::UsdContext context{job, manifest, spill};
  const std::array prims = {make_agent_instancer(context), make_agent_points(context, is_dot),
                            make_surfaces(context), make_obstacles(context), make_camera(context)};
  job.for_each_frame([&](const ExportFrame& snapshot) {
    for (const auto& prim : prims)
      prim->add(job.space.frame_number(snapshot.frame.number), snapshot);
  });

  write_header(file, job, manifest);
  usd::UsdMaterials materials(job);
  for (const auto& prim : prims) prim->write_to(file, materials);
  materials.write_to(file);
  file.write("}\n");
}

}  // namespace

const SceneFormat kUsdFormat{".usda", write_usd, {.agent = 66, .pose = 60, .surface_vertex = 180},
                             75,      65,        30};

}  // namespace shoal::io
