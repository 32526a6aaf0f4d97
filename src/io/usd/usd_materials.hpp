#pragma once

#include <string>
#include <vector>

#include "io/export/baked_material.hpp"
#include "io/export/scene_format.hpp"
#include "io/usd/usd_text.hpp"

namespace shoal::io::usd {

inline constexpr std::string_view kPrototypes = "/Shoal/Animals/Prototypes";

/// The materials of a file, and the posed meshes of its species.
class UsdMaterials {
 public:
  explicit UsdMaterials(const ExportJob& job) : job_(job) {}

  /// These add a material and return the line that binds it. The first reads `displayColor`.
  std::string add_vertex_colored(std::string_view name, double gloss);
  std::string add_solid(std::string_view name, Color color);

  /// Writes a mesh for each pose of a species, and returns their names.
  std::vector<std::string> write_prototypes(platform::ByteSink& file, SpeciesId species);

  /// Writes the materials, and the meshes that the prototypes refer to.
  void write_to(platform::ByteSink& file) const;

 private:
  std::string add_textured(std::string_view name, double gloss, const Image& texture);
  std::string add_material(std::string_view name, double gloss, std::string_view inputs,
                           std::string_view shaders);
  void write_baked_material(platform::ByteSink& file, std::string_view name,
                            const visual::AnimatedMesh& mesh, const BakedMaterial& baked);
  void write_mesh_poses(platform::ByteSink& file, int number) const;

  const ExportJob& job_;
  PrimNames material_names_;
  PrimNames species_names_;
  std::string materials_;
  std::set<int> meshes_;
  std::size_t textures_ = 0;
};

/// Opens a prim that will bind a material.
std::string open_prim(std::string_view type, std::string_view name, std::string_view metadata = "");

}  // namespace shoal::io::usd
