#pragma once

#include <string>
#include <vector>

#include "io/export/delivery.hpp"
#include "io/export/outfit.hpp"
#include "io/usd/usd_text.hpp"

namespace shoal::core::usd {

inline constexpr std::string_view kPrototypes = "/Shoal/Animals/Prototypes";

/// The materials of a file, and the posed meshes of its species.
class Looks {
 public:
  explicit Looks(const Delivery& delivery) : delivery_(delivery) {}

  /// These add a material and return the line that binds it. The first reads `displayColor`.
  std::string add_painted(std::string_view name, double gloss);
  std::string add_plain(std::string_view name, Color color);

  /// Writes a mesh for each pose of a species, and returns their names.
  std::vector<std::string> write_prototypes(ByteSink& file, SpeciesId species);

  /// Writes the materials, and the meshes that the prototypes refer to.
  void write_to(ByteSink& file) const;

 private:
  std::string add_textured(std::string_view name, double gloss, const Image& texture);
  std::string add_material(std::string_view name, double gloss, std::string_view inputs,
                           std::string_view shaders);
  void write_outfit(ByteSink& file, std::string_view name, const Figure& figure,
                    const Outfit& outfit);
  void write_figure(ByteSink& file, int number) const;

  const Delivery& delivery_;
  Names material_names_;
  Names species_names_;
  std::string materials_;
  std::set<int> figures_;
  std::size_t textures_ = 0;
};

/// Opens a prim that will bind a material.
std::string open_prim(std::string_view type, std::string_view name, std::string_view metadata = "");

}  // namespace shoal::core::usd
