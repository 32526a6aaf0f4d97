#include "io/usd/usd_looks.hpp"

#include "io/image/png_writer.hpp"

namespace shoal::core::usd {
namespace {

// Paths within a material are relative, so its text does not depend on its name.
constexpr std::string_view kPaintedInputs =
    "color3f inputs:diffuseColor.connect = <../Paint.outputs:result>";
constexpr std::string_view kPaintedShaders = R"(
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

std::string Looks::add_material(std::string_view name, double gloss, std::string_view inputs,
                                std::string_view shaders) {
  const std::string prim = material_names_.add(name);
  materials_ += fmt::format(kMaterial, prim, inputs, roughness_of(gloss), shaders);
  return fmt::format("    rel material:binding = </Shoal/Materials/{}>\n", prim);
}

std::string Looks::add_painted(std::string_view name, double gloss) {
  return add_material(name, gloss, kPaintedInputs, kPaintedShaders);
}

std::string Looks::add_plain(std::string_view name, Color color) {
  const Point light = to_light(color);
  const std::string value = fmt::format("({:.4g},{:.4g},{:.4g})", light.x, light.y, light.z);
  return add_material(name, 0, "color3f inputs:diffuseColor = " + value, "") +
         fmt::format("    color3f[] primvars:displayColor = [{}]\n", value);
}

std::string Looks::add_textured(std::string_view name, double gloss, const Image& texture) {
  const std::filesystem::path path = delivery_.texture_path(textures_++);
  write_png(path, texture, true);
  return add_material(name, gloss, kTexturedInputs,
                      fmt::format(kTexturedShaders, path.filename().string()));
}

void Looks::write_outfit(ByteSink& file, std::string_view name, const Figure& figure,
                         const Outfit& outfit) {
  const Attributes attributes{file, delivery_.workers};
  attributes.add(
      "color3f[] primvars:displayColor", outfit.colors.size(),
      [&](std::size_t k) { return outfit.colors[k]; }, "vertex");
  const auto bind = [&](const Outfit::Part& part) {
    return part.texture ? add_textured(name, figure.gloss, *part.texture)
                        : add_painted(name, figure.gloss);
  };
  if (outfit.parts.size() == 1) {
    file.write(bind(outfit.parts[0]));
    return;
  }
  file.write("    uniform token subsetFamily:materialBind:familyType = \"partition\"\n");
  for (std::size_t k = 0; k < outfit.parts.size(); ++k) {
    const std::vector<std::uint32_t>& faces = outfit.parts[k].faces;
    file.write(open_prim("GeomSubset", fmt::format("part{}", k)) + bind(outfit.parts[k]) +
               "    uniform token elementType = \"face\"\n"
               "    uniform token familyName = \"materialBind\"\n");
    attributes.add("int[] indices", faces.size(), [&](std::size_t face) { return faces[face]; });
    file.write("  }\n");
  }
}

std::vector<std::string> Looks::write_prototypes(ByteSink& file, SpeciesId species) {
  const Scenery::Costume& costume = delivery_.scenery.costumes[species];
  const Figure& figure = delivery_.scenery.figures[costume.figure];
  const std::string name = species_names_.add(delivery_.model.species[species].name);
  figures_.insert(costume.figure);

  // Only the first pose has materials. The others reference it for all but points and normals.
  std::vector<std::string> prims;
  for (std::size_t pose = 0; pose < pose_count(figure, delivery_.poses); ++pose) {
    prims.push_back(fmt::format("{}_{:02}", name, pose));
    const std::string references =
        fmt::format("references = [</Shoal/Figures/figure{}_{:02}>{}]; ", costume.figure, pose,
                    pose == 0 ? "" : fmt::format(", <{}/{}>", kPrototypes, prims[0]));
    file.write(open_prim("Mesh", prims.back(), references));
    if (pose == 0) write_outfit(file, name, figure, Outfit(figure, costume));
    file.write("  }\n");
  }
  return prims;
}

void Looks::write_figure(ByteSink& file, int number) const {
  const Figure& figure = delivery_.scenery.figures[number];
  const Convention& convention = delivery_.convention;
  const Attributes attributes{file, delivery_.workers};
  const auto poses = poses_of(figure, delivery_.poses);
  for (std::size_t pose = 0; pose < poses.size(); ++pose) {
    const std::vector<Figure::Vertex>& vertices = poses[pose];
    file.write(fmt::format("  over \"figure{}_{:02}\" {{\n", number, pose));
    attributes.add("point3f[] points", vertices.size(),
                   [&](std::size_t k) { return convention.direction(vertices[k].position); });
    attributes.add(
        "normal3f[] normals", vertices.size(),
        [&](std::size_t k) { return convention.direction(vertices[k].normal); }, "vertex");
    if (pose == 0) {
      attributes.add_triangles(figure.levels[0].size() / 3,
                               [&](std::size_t k) { return figure.levels[0][k]; });
      file.write("    uniform bool doubleSided = 1\n");
    }
    if (pose == 0 && !figure.textures.empty()) {
      attributes.add(
          "texCoord2f[] primvars:st", vertices.size(),
          [&](std::size_t k) {
            return std::array{figure.paints[k].u, 1 - figure.paints[k].v};
          },
          "vertex");
    }
    file.write("  }\n");
  }
}

void Looks::write_to(ByteSink& file) const {
  file.write(fmt::format("  def Scope \"Materials\" {{\n{}  }}\n", materials_));
  if (figures_.empty()) return;
  file.write("  over \"Figures\" {\n");
  for (const int number : figures_) write_figure(file, number);
  file.write("  }\n");
}

}  // namespace shoal::core::usd
