#include "render/passes/set_painter.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "core/geometry/enclosure.hpp"
#include "core/model/obstacle.hpp"
#include "render/noise_texture.hpp"
#include "visual/mesh/shapes.hpp"

namespace shoal::core::render {
namespace {

using gpu::Cull;

/// The floor's obstacle index.
constexpr std::size_t kFloor = SIZE_MAX;

gpu::Stream surface_stream() {
  using enum gpu::Attribute;
  return {{kFloat3, kSigned16x4, kFraction8x4}};
}

bool looks_the_same(const Shape& a, const Shape& b) {
  return a.kind == b.kind && a.contains == b.contains && a.mesh == b.mesh && a.radius == b.radius &&
         a.core == b.core && length(a.size - b.size) == 0;
}

bool is_closed(const Shape& shape) { return !shape.mesh || shape.mesh->is_closed(); }

/// Agents never cross a wall, so it is enough to test three of them.
bool surrounds_agents(const Standing& standing, const Frame& frame) {
  if (standing.shape.contains) return true;
  if (!standing.shape.mesh || standing.shape.is_filled || frame.size() == 0) return false;
  const Affine into = standing.transform.inverse();
  return std::ranges::all_of(
      std::array{std::size_t{0}, frame.size() / 2, frame.size() - 1}, [&](std::size_t i) {
        return encloses(standing.shape.mesh->view(), into(to_point(frame.position[i])));
      });
}

/// Replaces an infinite plane with a finite shape centered under the eye.
void bound_plane(Standing& plane, const View& view, double reach, bool is_flat) {
  const Affine rigid = Placement(plane.transform).rigid;
  const Point eye = rigid.inverse()(Point(view.eye));
  const double side = plane.shape.contains ? -1 : 1;
  Affine under = Affine::scaling({reach, side * reach, reach});
  under.origin = {eye.x, is_flat ? -100 * side * reach : 0, is_flat ? 0 : eye.z};
  plane.shape = is_flat ? Shape{.kind = SHAPE_BOX, .size = {200, 200, 2}} : Shape{SHAPE_PLANE};
  plane.transform = rigid * under;
}

gpu::DrawCall call_for(const Surface::Patch& patch) {
  return {.indices = patch.indices, .first_index = patch.first_index};
}

/// Frustum-culls the patches, and sorts the rest front to back.
std::vector<gpu::DrawCall> patches_in_view(std::span<const Surface::Patch> patches,
                                           const Affine& transform, const View& view) {
  std::multimap<double, gpu::DrawCall> by_distance;
  for (const Surface::Patch& patch : patches) {
    vec4 furthest_in(-INFINITY);  // inside each side of the frustum
    for (unsigned k = 0; k < 8; ++k) {
      const vec4 clip =
          view.to_clip * vec4(to_glm(transform(patch.extent.corner(k))) - view.eye, 1);
      furthest_in = max(furthest_in, clip.w + vec4(clip.x, -clip.x, clip.y, -clip.y));
    }
    if (any(lessThan(furthest_in, vec4(0)))) continue;
    by_distance.emplace(length(transform(patch.extent.center()) - Point(view.eye)),
                        call_for(patch));
  }
  std::vector<gpu::DrawCall> calls;
  for (const auto& [distance, call] : by_distance) calls.push_back(call);
  return calls;
}

}  // namespace

SetPainter::SetPainter(const Studio& studio, gpu::Commands& commands, float line_width)
    : studio_(studio) {
  const bool has_rock = std::ranges::count(studio.scene.obstacles(), Finish::kRock, finish_of) > 0;
  const int side = has_rock ? NOISE_SIDE : 1;
  rock_ = {studio.device, {gpu::Format::kData, side, side, 1, 1, gpu::Sampling::kTiles}};
  const std::span<std::uint8_t> texels = commands.stage(rock_);
  if (has_rock) make_rock_texture(texels, studio.workers);

  if (studio.set_casts) {
    shadow_ =
        studio.pipeline({.vertex = shader("surface_shadow.vert"), .streams = {surface_stream()}});
  }
  if (studio.is_flat && !studio.scene.obstacles().empty()) {
    outline_ = studio.line_pipeline(1.5F * line_width, true);
  }
}

void SetPainter::inherit(SetPainter& earlier) {
  earlier.pieces_.clear();
  forms_ = std::exchange(earlier.forms_, {});
  forms_made_ = earlier.forms_made_;
}

const SetPainter::Form& SetPainter::form_of(gpu::Commands& commands, const Standing& standing,
                                            uint finish, const Frame& frame) {
  const Shape& shape = standing.shape;
  Form& form = forms_[standing.table];
  if (!form.patches.empty() && looks_the_same(form.shape, shape) &&
      form.is_rock == (finish == FINISH_ROCK)) {
    return form;
  }
  ++forms_made_;
  form.is_rock = finish == FINISH_ROCK;

  form.shape = shape;
  if (!shape.mesh)
    form.own_triangles = shape.kind == SHAPE_PLANE ? endless_disc() : tessellate(shape);
  const Surface surface = surface_of(form.triangles(), form.is_rock, studio_.workers);
  commands.upload(form.vertices, surface.vertices);
  commands.upload(form.indices, surface.indices);
  form.patches = surface.patches;
  form.surrounds_agents = surrounds_agents(standing, frame);
  has_new_form_ = true;
  return form;
}

void SetPainter::add_piece(gpu::Commands& commands, Standing standing, uint finish, Color color,
                           const Frame& frame, const View& view) {
  const bool is_plane = standing.shape.kind == SHAPE_PLANE;
  if (is_plane) bound_plane(standing, view, studio_.setting.reach, studio_.is_flat);
  if (is_plane && finish == FINISH_MATTE) finish = FINISH_GROUND;
  const Form& form = form_of(commands, standing, finish, frame);

  // A container of the agents shows only its far side, and casts no shadow.
  const Cull cull = form.surrounds_agents ? Cull::kFront : Cull::kBack;
  pieces_.push_back({.form = &form,
                     .transform = standing.transform,
                     .finish = finish,
                     .color = to_light(color),
                     .cull = is_closed(form.shape) && !studio_.is_flat ? cull : Cull::kNone,
                     .casts = !is_plane && !form.surrounds_agents &&
                              standing.table < studio_.scenery.first_shadowless,
                     .in_view = patches_in_view(form.patches, standing.transform, view)});
}

bool SetPainter::prepare(gpu::Commands& commands, const Frame& frame, const View& view) {
  const std::vector<Piece> earlier = std::exchange(pieces_, {});
  for (const Standing& standing : frame.obstacles) {
    const Table& table = studio_.scene.obstacles()[standing.table];
    const Finish finish = finish_of(table);
    if (finish == Finish::kHidden) continue;
    add_piece(commands, standing, static_cast<uint>(finish), color_of(table, finish), frame, view);
  }
  if (const Look& look = studio_.scenery.look; look.floor) {
    // Slightly lowered, to avoid z-fighting with an obstacle's face at the same height.
    const Affine level{.origin = {0, *look.floor - 1e-4 * studio_.setting.reach, 0}};
    add_piece(commands, {{SHAPE_PLANE}, level, kFloor}, FINISH_MATTE, look.floor_color, frame,
              view);
  }
  // Planes go last: they cover the most pixels, and are the most often occluded.
  std::ranges::stable_sort(pieces_, std::greater(), &Piece::casts);
  if (outline_) trace_outlines(commands);

  const auto casts_the_same = [](const Piece& a, const Piece& b) {
    return !a.casts || a.transform == b.transform;
  };
  return std::exchange(has_new_form_, false) ||
         !std::ranges::equal(pieces_, earlier, casts_the_same);
}

void SetPainter::trace_outlines(gpu::Commands& commands) {
  std::vector<LineVertex> vertices;
  std::vector<std::uint32_t> indices;
  for (Piece& piece : pieces_) {
    if (piece.finish == FINISH_HOLDOUT) continue;
    piece.outline.first_index = indices.size();
    for (const Triangle& triangle : piece.form->triangles()) {
      const std::array corners = {triangle.a, triangle.b, triangle.c, triangle.a};
      for (std::size_t k = 0; k < 3; ++k) {
        const Point from = piece.transform(to_point(corners[k]));
        const Point to = piece.transform(to_point(corners[k + 1]));
        if ((from.z > 0) == (to.z > 0)) continue;
        indices.push_back(vertices.size());
        vertices.push_back({to_glm(from + (from.z / (from.z - to.z)) * (to - from)), 1});
        if (vertices.size() % 2 == 0) indices.push_back(kNewStrip);
      }
    }
    piece.outline.indices = indices.size() - piece.outline.first_index;
  }
  commands.upload(outline_vertices_, vertices);
  commands.upload(outline_indices_, indices);
}

void SetPainter::bind(gpu::Commands& commands, const Piece& piece) {
  const std::array<Point, 3>& axes = piece.transform.axes;
  SurfaceConstants constants{.color = {to_glm(piece.color), 1}};
  for (int k = 0; k < 3; ++k) {
    constants.to_world[k] = {to_glm(axes[k]), 0};
    constants.scale[k] = static_cast<float>(length(axes[k]));
  }
  constants.to_world[3] = {to_glm(piece.transform.origin), 1};
  commands.push(&constants, sizeof constants);
  commands.bind_streams({&piece.form->vertices});
}

void SetPainter::cast_shadows(gpu::Commands& commands) const {
  if (!shadow_) return;
  commands.use(shadow_);
  for (const Piece& piece : pieces_) {
    if (!piece.casts) continue;
    bind(commands, piece);
    for (const Surface::Patch& patch : piece.form->patches)
      commands.draw(piece.form->indices, call_for(patch));
  }
}

void SetPainter::paint(gpu::Commands& commands) {
  commands.bind(BIND_ROCK, rock_);
  for (const Piece& piece : pieces_) {
    const bool has_inside = !piece.form->surrounds_agents && is_closed(piece.form->shape);
    if (studio_.is_flat && !has_inside) continue;
    gpu::Pipeline& pipeline = by_finish_[piece.finish];
    if (!pipeline) {
      pipeline = studio_.pipeline({.vertex = shader("surface.vert"),
                                   .fragment = shader("surface.frag"),
                                   .streams = {surface_stream()}},
                                  piece.finish);
    }
    commands.use(pipeline);
    commands.cull(piece.cull, piece.transform.determinant() < 0);
    bind(commands, piece);
    for (std::size_t k = 0; k < piece.in_view.size(); ++k) {
      commands.draw(piece.form->indices, piece.in_view[k]);
      if (k % 8 == 7) commands.hasten();
    }
  }
}

void SetPainter::paint_outlines(gpu::Commands& commands) const {
  if (!outline_) return;
  commands.use(outline_);
  commands.bind_streams({&outline_vertices_});
  for (const Piece& piece : pieces_) {
    const vec4 color(to_glm(piece.color), 1);
    commands.push(&color, sizeof color);
    commands.draw(outline_indices_, piece.outline);
  }
}

}  // namespace shoal::core::render
