#include "io/usd/usd_materials.hpp"

#include "io/image/png_writer.hpp"
#include "visual/mesh/pose_set.hpp"

namespace shoal::io::usd {
namespace {

// Paths within a material are relative, so its text does not depend on its name.
constexpr std::string_view kVertexColorInputs =
    "color3f inputs:diffuseColor.connect = <../Paint.outputs:result>";
constexpr std::string_view kVertexColorShaders = R"(
      def Shader "Paint" {
        uniform token info:id = "UsdPrimvarReader_float3"
        string inputs:varname = "displayColor"
        float3 outputs:result
      })";

constexpr std::string_view kTexturedInputs =
    R"(color3f inputs:diffuseColor.connect = <../Texture.outputs:rgb>
        float inputs:opacity.connect = <../Texture.outputs:a>
        float inputs:opacityThreshold = 0.5)";
constexpr std::string_view kTexturedShaders = R"(
      def Shader "Texture" {{
        uniform token info:id = "UsdUVTexture"
        asset inputs:file = @@@./{}@@@
        token inputs:sourceColorSpace = "sRGB"
        token inputs:wrapS = "repeat"
        token inputs:wrapT = "repeat"
        float2 inputs:st.connect = <../Place.outputs:result>
        float3 outputs:rgb
        float outputs:a
      }}
      def Shader "Place" {{
        uniform token info:id = "UsdPrimvarReader_float2"
        string inputs:varname = "st"
        float2 outputs:result
      }})";

constexpr std::string_view kMaterial = R"(    def Material "{}" {{
      token outputs:surface.connect = <Surface.outputs:surface>
      def Shader "Surface" {{
        uniform token info:id = "UsdPreviewSurface"
        {}
        float inputs:roughness = {:.3g}
        token outputs:surface
      }}{}
    }}
)";

}  // namespace

std::string open_prim(std::string_view type, std::string_view name, std::string_view metadata) {
  return fmt::format("  def {} \"{}\" ({}prepend apiSchemas = [\"MaterialBindingAPI\"]) {{\n", type,
                     name, metadata);
}

std::string UsdMaterials::add_material(std::string_view name, double gloss, std::string_view inputs,
                                       std::string_view shaders) {
  const std::string prim = material_names_.add(name);
  materials_ += fmt::format(kMaterial, prim, inputs, roughness_of(gloss), shaders);
  return fmt::format("    rel material:binding = </Shoal/Materials/{}>\n", prim);
}

std::string UsdMaterials::add_vertex_colored(std::string_view name, double gloss) {
  return add_material(name, gloss, kVertexColorInputs, kVertexColorShaders);
}

std::string UsdMaterials::add_solid(std::string_view name, Color color) {
  const Vec3d linear = to_linear(color);
  const std::string value = fmt::format("({:.4g},{:.4g},{:.4g})", linear.x, linear.y, linear.z);
  return add_material(name, 0, "color3f inputs:diffuseColor = " + value, "") +
         fmt::format("    color3f[] primvars:displayColor = [{}]\n", value);
}

std::string UsdMaterials::add_textured(std::string_view name, double gloss, const Image& texture) {
  const std::filesystem::path path = job_.texture_path(textures_++);
  write_png(path, texture, true);
  return add_material(name, gloss, kTexturedInputs,
                      fmt::format(kTexturedShaders, path.filename().string()));
}

void UsdMaterials::write_baked_material(platform::ByteSink& file, std::string_view name,
                                        const visual::AnimatedMesh& mesh,
                                        const BakedMaterial& baked) {
  const AttributeWriter attributes{file, job_.workers};
  attributes.add(
      "color3f[] primvars:displayColor", baked.colors.size(),
      [&](std::size_t k) { return baked.colors[k]; }, "vertex");
  const auto bind = [&](const BakedMaterial::Part& part) {
    return part.texture ? add_textured(name, mesh.gloss, *part.texture)
                        : add_vertex_colored(name, mesh.gloss);
  };
  if (baked.parts.size() == 1) {
    file.write(bind(baked.parts[0]));
    return;
  }
  file.write("    uniform token subsetFamily:materialBind:familyType = \"partition\"\n");
  for (std::size_t k = 0; k < baked.parts.size(); ++k) {
    const std::vector<std::uint32_t>& faces = baked.parts[k].faces;
    file.write(open_prim("GeomSubset", fmt::format("part{}", k)) + bind(baked.parts[k]) +
               "    uniform token elementType = \"face\"\n"
               "    uniform token familyName = \"materialBind\"\n");
    attributes.add("int[] indices", faces.size(), [&](std::size_t face) { return faces[face]; });
    file.write("  }\n");
  }
}

std::vector<std::string> UsdMaterials::write_prototypes(platform::ByteSink& file,
                                                        SpeciesId species) {
  const visual::RenderAssets::SpeciesMaterial& material = job_.assets.materials[species];
  const visual::AnimatedMesh& mesh = job_.assets.meshes[material.mesh];
  const std::string name = species_names_.add(job_.model.species[species].name);
  meshes_.insert(material.mesh);

  // Only the first pose of a shade has materials. The others reference it for all but points and
  // normals.
  const visual::PoseSet poses(mesh, job_.pose_count, visual::PoseSet::Blending::kOnePose);
  std::vector<std::string> prims;
  for (std::size_t k = 0; k < shade_count(material) * poses.size(); ++k) {
    const std::size_t pose = k % poses.size();
    prims.push_back(fmt::format("{}_{:02}", name, k));
    const std::string references =
        fmt::format("references = [</Shoal/Figures/figure{}_{:02}>{}]; ", material.mesh, pose,
                    pose == 0 ? "" : fmt::format(", <{}/{}>", kPrototypes, prims[k - pose]));
    file.write(open_prim("Mesh", prims.back(), references));
    if (pose == 0)
      write_baked_material(file, name, mesh, BakedMaterial(mesh, material, k / poses.size()));
    file.write("  }\n");
  }
  return prims;
}

void UsdMaterials::write_mesh_poses(platform::ByteSink& file, int number) const {
  const visual::AnimatedMesh& mesh = job_.assets.meshes[number];
  const ExportSpace& space = job_.space;
  const AttributeWriter attributes{file, job_.workers};
  const visual::PoseSet poses(mesh, job_.pose_count, visual::PoseSet::Blending::kOnePose);
  for (std::size_t pose = 0; pose < poses.size(); ++pose) {
    const std::vector<visual::AnimatedMesh::Vertex> vertices = poses.vertices(pose);
    file.write(fmt::format("  over \"figure{}_{:02}\" {{\n", number, pose));
    attributes.add_points(vertices.size(),
                          [&](std::size_t k) { return space.direction(vertices[k].position); });
    attributes.add(
        "normal3f[] normals", vertices.size(),
        [&](std::size_t k) { return space.direction(vertices[k].normal); }, "vertex");
    if (pose == 0) {
      attributes.add_triangles(mesh.lods[0].size() / 3,
                               [&](std::size_t k) { return mesh.lods[0][k]; });
      file.write("    uniform bool doubleSided = 1\n");
    }
    if (pose == 0 && !mesh.textures.empty()) {
      attributes.add(
          "texCoord2f[] primvars:st", vertices.size(),
          [&](std::size_t k) {
            return std::array{mesh.attributes[k].u, 1 - mesh.attributes[k].v};
          },
          "vertex");
    }
    file.write("  }\n");
  }
}

void UsdMaterials::write_to(platform::ByteSink& file) const {
  file.write(fmt::format("  def Scope \"Materials\" {{\n{}  }}\n", materials_));
  if (meshes_.empty()) return;
  file.write("  over \"Figures\" {\n");
  for (const int number : meshes_) write_mesh_poses(file, number);
  file.write("  }\n");
}

}  // namespace shoal::io::usd
