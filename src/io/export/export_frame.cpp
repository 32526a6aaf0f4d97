#include "io/export/export_frame.hpp"

#include "core/base/serialization.hpp"

namespace shoal::io {
namespace {

/// A record starts with the columns up to `scale`, and ends with any that follow it in the table.
/// So a journal from before a column was added still reads.
void serialize_columns(auto& archive, auto& frame, bool is_at_end) {
  bool is_after_scale = false;
  for_each_column(
      [&](const ColumnInfo& info, auto& column) {
        const bool is_kept = info.reaches(Visibility::kFrames) && &info != &column_info::heading;
        if (is_kept && is_after_scale == is_at_end && !archive.at_end()) archive(column);
        is_after_scale = is_after_scale || &info == &column_info::scale;
      },
      frame);
}

void serialize(auto& archive, auto& frame, auto& camera, auto& poses) {
  archive(frame.number, frame.time);
  serialize_columns(archive, frame, false);
  archive(camera);
  archive.count(poses);
  for (auto& [name, image, transform, shape] : poses) {
    archive(name, image, transform, shape.kind, shape.size, shape.radius, shape.core);
  }
}

}  // namespace

std::string serialize_export_frame(const Scene& scene, const Frame& frame,
                                   const visual::CameraPose& camera,
                                   std::span<const visual::Isosurface> surfaces) {
  std::vector<ExportFrame::ObstaclePose> poses;
  poses.reserve(frame.obstacles.size());
  for (const ObstacleInstance& instance : frame.obstacles) {
    const std::string& name = scene.obstacles()[instance.table].name();
    const bool is_image = !poses.empty() && poses.back().name == name;
    poses.push_back(
        {name, is_image ? poses.back().image + 1 : 0, instance.transform, instance.shape});
  }
  BinaryWriter out;
  serialize(out, frame, camera, poses);
  out.count(surfaces);
  for (const visual::Isosurface& surface : surfaces) {
    out.count(surface.vertices);  // one by one, as they have padding
    for (const auto& [p, n, v, color] : surface.vertices) out(p, n, v, color);
    out(surface.faces);
  }
  serialize_columns(out, frame, true);
  return std::move(out.bytes);
}

void deserialize_export_frame(std::string_view bytes, ExportFrame& snapshot) {
  BinaryReader in(bytes);
  serialize(in, snapshot.frame, snapshot.camera, snapshot.obstacles);
  in.count(snapshot.surfaces);
  for (visual::Isosurface& surface : snapshot.surfaces) {
    in.count(surface.vertices);
    for (auto& [p, n, v, color] : surface.vertices) in(p, n, v, color);
    in(surface.faces);
  }
  serialize_columns(in, snapshot.frame, true);
}

}  // namespace shoal::io
