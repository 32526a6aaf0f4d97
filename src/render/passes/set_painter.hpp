#pragma once

#include <map>

#include "core/model/state/frame.hpp"
#include "render/studio.hpp"
#include "render/surface.hpp"

namespace shoal::core::render {

/// Draws the obstacles and the floor.
class SetPainter {
 public:
  SetPainter(const Studio& studio, gpu::Commands& commands, float line_width);

  void inherit(SetPainter& earlier);
  [[nodiscard]] std::size_t forms_made() const { return forms_made_; }

  /// Returns whether the obstacles' shadows have changed since the last call.
  bool prepare(gpu::Commands& commands, const Frame& frame, const View& view);
  void cast_shadows(gpu::Commands& commands) const;
  void paint(gpu::Commands& commands);
  /// Only a 2D world's obstacles have outlines.
  void paint_outlines(gpu::Commands& commands) const;

 private:
  /// An obstacle's shape on the device.
  struct Form {
    Shape shape;
    std::vector<Triangle> own_triangles;  ///< empty if the shape is a mesh
    gpu::Buffer vertices;
    gpu::Buffer indices;
    std::vector<Surface::Patch> patches;
    bool is_rock = false;
    bool surrounds_agents = false;

    [[nodiscard]] std::span<const Triangle> triangles() const {
      return shape.mesh ? shape.mesh->triangles() : own_triangles;
    }
  };

  /// One placement of a `GpuMesh` in the current frame.
  struct Piece {
    const Form* form;
    Affine transform;
    uint finish;
    Point color;
    gpu::Cull cull;
    bool casts;
    std::vector<gpu::DrawCall> in_view;  ///< front to back
    gpu::DrawCall outline;
  };

  const Form& form_of(gpu::Commands& commands, const Standing& standing, uint finish,
                      const Frame& frame);
  void add_piece(gpu::Commands& commands, Standing standing, uint finish, Color color,
                 const Frame& frame, const View& view);
  void trace_outlines(gpu::Commands& commands);
  static void bind(gpu::Commands& commands, const Piece& piece);

  const Studio& studio_;
  std::array<gpu::Pipeline, FINISHES> by_finish_;
  gpu::Pipeline shadow_;
  gpu::Pipeline outline_;
  gpu::Image rock_;
  std::map<std::size_t, Form> forms_;  ///< by obstacle index
  std::vector<Piece> pieces_;
  std::size_t forms_made_ = 0;
  bool has_new_form_ = false;
  gpu::Buffer outline_vertices_;
  gpu::Buffer outline_indices_;
};

}  // namespace shoal::core::render
