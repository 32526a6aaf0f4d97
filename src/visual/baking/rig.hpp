#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/model/species.hpp"
#include "visual/mesh/figure.hpp"
#include "core/model/node_motion.hpp"

namespace shoal::core {

/// A model and one of its clips, in the file's own space but in no format's terms.
struct Rig {
  struct Node {
    int parent = -1;
    NodeMotion::Link link;
  };

  struct Joint {
    int node = 0;
    Affine inverse_bind;  ///< from the part's space to the node's
  };

  struct Influence {
    std::uint32_t joint = 0;
    float weight = 0;  ///< positive; a vertex's need not sum to 1
  };

  struct Vertex {
    Figure::Vertex rest;  ///< the normal is zero if the file has none
    Figure::Paint paint;
    std::vector<Influence> influences;   ///< with none, it follows the part's node
    std::vector<Figure::Vertex> morphs;  ///< what each target adds to `rest`
  };

  /// Triangles of one material.
  struct Part {
    int node = 0;
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> triangles;
    std::vector<Joint> joints;
    std::vector<Channel> morph_weights;
    double gloss = Figure().gloss;
  };

  struct Texture {
    std::string name;
    double cutoff = 0;  ///< the alpha, of 1, under which the surface is cut away
    std::string bytes;  ///< of its file
  };

  /// Takes a part, in which it shades and welds the vertices. Refuses one that there is no room
  /// for.
  void add(Part part);
  /// Returns its index. `read` is called if it is new.
  int add_texture(const std::string& name, double cutoff, const std::function<std::string()>& read);
  /// Call before making so many vertices, as a small file can ask for very many.
  void require_room(std::size_t vertices, std::size_t morphs) const;

  std::string file;
  Point up{0, 1, 0};
  std::optional<std::string> clip;
  std::vector<Node> nodes;
  std::vector<Part> parts;
  std::vector<Texture> textures;
};

/// The index of the clip that is asked for or, if none is, of the likeliest to be the animal's
/// gait. A clip with no name is given its index for one.
std::optional<std::size_t> choose_clip(std::vector<std::string>& names, const FigureSource& source);

}  // namespace shoal::core
