#include "render/passes/obstacle_pass.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "core/geometry/tessellate.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "render/noise_texture.hpp"

namespace shoal::render {
namespace {

using gpu::CullMode;

/// The floor's obstacle index.
constexpr std::size_t kFloor = SIZE_MAX;

gpu::VertexStream obstacle_stream() {
  using enum gpu::VertexFormat;
  return {{kFloat3, kSnorm16x4, kUnorm8x4, kFloat3}};
}

bool same_geometry(const Shape& a, const Shape& b) {
  return a.kind == b.kind && a.is_container == b.is_container && a.mesh == b.mesh &&
         a.radius == b.radius && a.core == b.core && length(a.size - b.size) == 0;
}

bool is_closed(const Shape& shape) { return !shape.mesh || shape.mesh->is_closed(); }

/// Agents never cross a wall, so it is enough to test three of them.
bool surrounds_agents(const ObstacleInstance& obstacle, const Frame& frame) {
  if (obstacle.shape.is_container) return true;
  if (!obstacle.shape.mesh || obstacle.shape.is_filled || frame.size() == 0) return false;
  const Affine to_local = obstacle.transform.inverse();
  return std::ranges::all_of(
      std::array{std::size_t{0}, frame.size() / 2, frame.size() - 1}, [&](std::size_t i) {
        return obstacle.shape.mesh->shells().around(to_local(to_vec3d(frame.position[i]))) !=
               Shells::kExterior;
      });
}

/// Replaces an infinite plane with a finite shape centered under the eye.
void bound_plane(ObstacleInstance& plane, const ViewUniforms& view, double diagonal, bool is_2d) {
  const Affine rigid = DecomposedTransform(plane.transform).rigid;
  const Vec3d eye = rigid.inverse()(Vec3d(view.eye));
  const double side = plane.shape.is_container ? -1 : 1;
  Affine under = Affine::scaling({diagonal, side * diagonal, diagonal});
  under.origin = {eye.x, is_2d ? -100 * side * diagonal : 0, is_2d ? 0 : eye.z};
  plane.shape = is_2d ? Shape{.kind = SHAPE_BOX, .size = {200, 200, 2}} : Shape{SHAPE_PLANE};
  plane.transform = rigid * under;
  plane.velocity =
      plane.velocity + cross(plane.angular_velocity, plane.transform.origin - rigid.origin);
}

gpu::DrawCall call_for(const ObstacleMesh::Patch& patch) {
  return {.indices = patch.index_count, .first_index = patch.first_index};
}

/// Frustum-culls the patches, and sorts the rest front to back.
std::vector<gpu::DrawCall> cull_patches(std::span<const ObstacleMesh::Patch> patches,
                                        const Affine& transform, const ViewUniforms& view) {
  std::multimap<double, gpu::DrawCall> by_distance;
  for (const ObstacleMesh::Patch& patch : patches) {
    vec4 furthest_in(-INFINITY);  // inside each side of the frustum
    for (unsigned k = 0; k < 8; ++k) {
      const vec4 clip =
          view.to_clip * vec4(to_glm(transform(patch.bounds.corner(k))) - view.eye, 1);
      furthest_in = max(furthest_in, clip.w + vec4(clip.x, -clip.x, clip.y, -clip.y));
    }
    if (any(lessThan(furthest_in, vec4(0)))) continue;
    by_distance.emplace(length(transform(patch.bounds.center()) - Vec3d(view.eye)),
                        call_for(patch));
  }
  std::vector<gpu::DrawCall> calls;
  for (const auto& [distance, call] : by_distance) calls.push_back(call);
  return calls;
}

}  // namespace

ObstaclePass::ObstaclePass(const RenderContext& context, gpu::CommandList& commands,
                           float line_width)
    : context_(context), no_textures_(upload_textures({}, commands)) {
  const bool has_rock =
      std::ranges::count(context.scene.obstacles(), Finish::kRock, visual::finish_of) > 0;
  const int side = has_rock ? NOISE_SIZE : 1;
  rock_ = {context.device, {gpu::Format::kRgba8Unorm, side, side, 1, 1, gpu::Sampling::kRepeat}};
  const std::span<std::uint8_t> texels = commands.stage(rock_);
  if (has_rock) make_rock_texture(texels, context.workers);

  if (context.obstacle_shadows) {
    shadow_ = context.pipeline(
        {.vertex = shader("obstacle_shadow.vert"), .streams = {obstacle_stream()}});
  }
  if (context.is_2d && !context.scene.obstacles().empty()) {
    outline_ = context.line_pipeline(1.5F * line_width, true);
  }
}

void ObstaclePass::adopt_meshes(ObstaclePass& previous) {
  previous.items_.clear();
  meshes_ = std::exchange(previous.meshes_, {});
  meshes_built_ = previous.meshes_built_;
}

double ObstaclePass::growth_density(const ObstacleInstance& obstacle, uint finish) const {
  const bool grows = finish == FINISH_ROCK && !context_.is_2d &&
                     obstacle.shape.kind != SHAPE_PLANE &&
                     context_.assets.look.style == Style::kUnderwater;
  return grows ? context_.scene.obstacles()[obstacle.table].number(keys_of<ObstacleKeys>().growth)
               : 0;
}

const ObstaclePass::GpuMesh& ObstaclePass::cached_mesh(gpu::CommandList& commands,
                                                       const ObstacleInstance& obstacle,
                                                       uint finish, const Frame& frame) {
  const Shape& shape = obstacle.shape;
  GpuMesh& mesh = meshes_[obstacle.table];
  const auto materials =
      finish == FINISH_TEXTURED ? context_.assets.textured_obstacles.at(obstacle.table) : nullptr;
  const double density = growth_density(obstacle, finish);
  if (!mesh.patches.empty() && same_geometry(mesh.shape, shape) &&
      mesh.is_rock == (finish == FINISH_ROCK) && mesh.materials == materials &&
      mesh.growth_density == density) {
    return mesh;
  }
  ++meshes_built_;
  mesh.is_rock = finish == FINISH_ROCK;

  mesh.shape = shape;
  if (!shape.mesh)
    mesh.tessellation = shape.kind == SHAPE_PLANE ? horizon_disc() : tessellate(shape);
  const ObstacleMesh built =
      materials ? build_obstacle_mesh(*materials, is_closed(shape))
                : build_obstacle_mesh(mesh.triangles(), mesh.is_rock, context_.workers);
  mesh.materials = materials;
  mesh.textures = materials ? upload_textures(materials->textures, commands) : no_textures_;
  mesh.growth_density = density;
  mesh.growth.clear();
  if (density > 0)
    mesh.growth =
        place_growth(built, obstacle.transform, context_.constants.world_diagonal / 70, density);
  commands.upload(mesh.vertices, built.vertices);
  commands.upload(mesh.indices, built.indices);
  mesh.patches = built.patches;
  mesh.surrounds_agents = surrounds_agents(obstacle, frame);
  has_new_mesh_ = true;
  return mesh;
}

void ObstaclePass::add_item(gpu::CommandList& commands, ObstacleInstance obstacle, uint finish,
                            Color color, const Frame& frame, const ViewUniforms& view) {
  const bool is_plane = obstacle.shape.kind == SHAPE_PLANE;
  if (is_plane) bound_plane(obstacle, view, context_.constants.world_diagonal, context_.is_2d);
  if (is_plane && finish == FINISH_MATTE) finish = FINISH_GROUND;
  if (context_.assets.textured_obstacles.contains(obstacle.table)) finish = FINISH_TEXTURED;
  const GpuMesh& mesh = cached_mesh(commands, obstacle, finish, frame);
  if (!mesh.growth.empty() && !growth_) growth_.emplace(context_, commands);
  if (growth_) growth_->add(mesh.growth, obstacle, view);

  // A container of the agents shows only its far side, and casts no shadow.
  const CullMode solid = mesh.materials ? CullMode::kNone : CullMode::kBack;
  const CullMode cull = mesh.surrounds_agents ? CullMode::kFront : solid;
  items_.push_back({.mesh = &mesh,
                    .obstacle = obstacle,
                    .finish = finish,
                    .color = to_linear(color),
                    .cull = is_closed(mesh.shape) && !context_.is_2d ? cull : gpu::CullMode::kNone,
                    .casts_shadow = !is_plane && !mesh.surrounds_agents &&
                                    obstacle.table < context_.assets.first_shadowless,
                    .visible_patches = cull_patches(mesh.patches, obstacle.transform, view)});
}

bool ObstaclePass::prepare(gpu::CommandList& commands, const Frame& frame,
                           const ViewUniforms& view) {
  const std::vector<DrawItem> previous = std::exchange(items_, {});
  for (const ObstacleInstance& obstacle : frame.obstacles) {
    const Table& table = context_.scene.obstacles()[obstacle.table];
    const Finish finish = visual::finish_of(table);
    if (finish == Finish::kHidden) continue;
    add_item(commands, obstacle, static_cast<uint>(finish), visual::color_of(table, finish), frame,
             view);
  }
  if (const LookConfig& look = context_.assets.look; look.floor) {
    // Slightly lowered, to avoid z-fighting with an obstacle's face at the same height.
    const Affine level{.origin = {0, *look.floor - 1e-4 * context_.constants.world_diagonal, 0}};
    add_item(commands, {{SHAPE_PLANE}, level, kFloor}, FINISH_MATTE, look.floor_color, frame, view);
  }
  // Planes go last: they cover the most pixels, and are the most often occluded.
  std::ranges::stable_sort(items_, std::greater(), &DrawItem::casts_shadow);
  if (outline_) trace_outlines(commands);
  if (growth_) growth_->prepare(commands);

  const auto same_shadow = [](const DrawItem& a, const DrawItem& b) {
    return !a.casts_shadow || a.obstacle.transform == b.obstacle.transform;
  };
  return std::exchange(has_new_mesh_, false) || !std::ranges::equal(items_, previous, same_shadow);
}

void ObstaclePass::trace_outlines(gpu::CommandList& commands) {
  std::vector<LineVertex> vertices;
  std::vector<std::uint32_t> indices;
  for (DrawItem& item : items_) {
    if (item.finish == FINISH_HOLDOUT) continue;
    item.outline.first_index = indices.size();
    for (const Triangle& triangle : item.mesh->triangles()) {
      const std::array corners = {triangle.a, triangle.b, triangle.c, triangle.a};
      for (std::size_t k = 0; k < 3; ++k) {
        const Vec3d from = item.obstacle.transform(to_vec3d(corners[k]));
        const Vec3d to = item.obstacle.transform(to_vec3d(corners[k + 1]));
        if ((from.z > 0) == (to.z > 0)) continue;
        indices.push_back(vertices.size());
        vertices.push_back({to_glm(from + (from.z / (from.z - to.z)) * (to - from)), 1});
        if (vertices.size() % 2 == 0) indices.push_back(kPrimitiveRestart);
      }
    }
    item.outline.indices = indices.size() - item.outline.first_index;
  }
  commands.upload(outline_vertices_, vertices);
  commands.upload(outline_indices_, indices);
}

void ObstaclePass::bind(gpu::CommandList& commands, const DrawItem& item) {
  const std::array<Vec3d, 3>& axes = item.obstacle.transform.axes;
  ObstacleConstants constants{.color = {to_glm(item.color), 1},
                              .velocity = {to_glm(item.obstacle.velocity), 0},
                              .angular_velocity = {to_glm(item.obstacle.angular_velocity), 0}};
  for (int k = 0; k < 3; ++k) {
    constants.to_world[k] = {to_glm(axes[k]), 0};
    constants.scale[k] = static_cast<float>(length(axes[k]));
  }
  constants.to_world[3] = {to_glm(item.obstacle.transform.origin), 1};
  commands.push_constants(&constants, sizeof constants);
  commands.bind_vertex_buffers({&item.mesh->vertices});
}

void ObstaclePass::draw_shadows(gpu::CommandList& commands) const {
  if (!shadow_) return;
  if (growth_) growth_->draw_shadows(commands);
  commands.bind_pipeline(shadow_);
  for (const DrawItem& item : items_) {
    if (!item.casts_shadow) continue;
    bind(commands, item);
    for (const ObstacleMesh::Patch& patch : item.mesh->patches)
      commands.draw(item.mesh->indices, call_for(patch));
  }
}

void ObstaclePass::draw(gpu::CommandList& commands) {
  if (growth_) growth_->draw(commands);  // first, as it hides rock, which is slower to shade
  commands.bind(BIND_ROCK, rock_);
  for (const DrawItem& item : items_) {
    const bool has_inside = !item.mesh->surrounds_agents && is_closed(item.mesh->shape);
    if (context_.is_2d && !has_inside) continue;
    gpu::Pipeline& pipeline = by_finish_[item.finish];
    if (!pipeline) {
      pipeline = context_.pipeline({.vertex = shader("obstacle.vert"),
                                    .fragment = shader("obstacle.frag"),
                                    .streams = {obstacle_stream()}},
                                   item.finish);
    }
    commands.bind_pipeline(pipeline);
    commands.set_cull_mode(item.cull, item.obstacle.transform.determinant() < 0);
    commands.bind(BIND_TEXTURES, item.mesh->textures);
    bind(commands, item);
    for (std::size_t k = 0; k < item.visible_patches.size(); ++k) {
      commands.draw(item.mesh->indices, item.visible_patches[k]);
      if (k % 8 == 7) commands.split_pass();
    }
  }
}

void ObstaclePass::draw_outlines(gpu::CommandList& commands) const {
  if (!outline_) return;
  commands.bind_pipeline(outline_);
  commands.bind_vertex_buffers({&outline_vertices_});
  for (const DrawItem& item : items_) {
    const vec4 color(to_glm(item.color), 1);
    commands.push_constants(&color, sizeof color);
    commands.draw(outline_indices_, item.outline);
  }
}

}  // namespace shoal::render
