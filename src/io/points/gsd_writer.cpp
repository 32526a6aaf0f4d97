// Writes a run as a GSD trajectory in HOOMD-blue's schema. Every frame is complete.
#include "io/export/scene_format.hpp"
#include "io/points/gsd_file.hpp"

namespace shoal::io::gsd {
namespace {

struct Chunk {
  std::string name;
  Type type;
  std::size_t rows;
  std::uint32_t columns;
  std::string bytes;
};

template <class T>
Chunk chunk_of(std::string_view name, Type type, const std::vector<T>& rows,
               std::uint32_t columns = 1) {
  return {std::string(name), type, rows.size(), columns, std::string(bytes_of(rows))};
}

Chunk type_names(const Model& model) {
  std::size_t width = 0;
  for (const Species& species : model.species) width = std::max(width, species.name.size() + 1);
  std::string names;
  for (const Species& species : model.species)
    names += species.name + std::string(width - species.name.size(), '\0');
  return {"particles/types", Type::kInt8, model.species.size(),
          static_cast<std::uint32_t>(std::max<std::size_t>(width, 1)), names};
}

/// A box is centered on zero and holds all its particles, so that of an open world grows with them.
std::vector<float> box_of(const Frame& frame, const World& world, const ExportSpace& space) {
  Vec3d size = world.size;
  for (std::size_t i = 0; i < frame.size() && world.boundary == Boundary::kOpen; ++i)
    size = max(size, 2.001 * abs(to_vec3d(frame.position[i]) - world.center()));
  // With z up, a plane is no longer that of x and y, so its box is 3D and needs a thickness.
  if (world.dimensions == 2 && space.is_z_up) size.z = std::min(size.x, size.y);
  const Vec3 sides = space.point(to_vec3(size));
  return {std::abs(sides.x), std::abs(sides.y), std::abs(sides.z), 0, 0, 0};
}

/// The same chunks in the same order for every frame of a run.
std::vector<Chunk> chunks_of(const Frame& frame, const Model& model, const ExportSpace& space) {
  const World& world = model.world;
  const MotionData motion(model);
  std::vector<Chunk> chunks;
  const auto add_one = [&](std::string_view name, Type type, auto value) {
    chunks.push_back(chunk_of(name, type, std::vector{value}));
  };
  const auto add_each = [&](std::string_view name, Type type, const auto& value_of) {
    std::vector<decltype(value_of(0))> rows(frame.size());
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = value_of(i);
    chunks.push_back(chunk_of(name, type, rows, sizeof value_of(0) / 4));
  };
  using Index = std::size_t;
  add_one("configuration/step", Type::kUint64,
          static_cast<std::uint64_t>(std::max(std::llround(frame.time / model.timing.step), 0LL)));
  add_one("configuration/dimensions", Type::kUint8,
          static_cast<std::uint8_t>(world.dimensions == 2 && !space.is_z_up ? 2 : 3));
  chunks.push_back(chunk_of("configuration/box", Type::kFloat, box_of(frame, world, space)));
  add_one("particles/N", Type::kUint32, static_cast<std::uint32_t>(frame.size()));
  chunks.push_back(type_names(model));
  add_each("particles/typeid", Type::kUint32,
           [&](Index i) { return std::uint32_t{frame.species[i]}; });
  add_each("particles/position", Type::kFloat, [&](Index i) {
    return space.point(to_vec3(to_vec3d(frame.position[i]) - world.center()));
  });
  add_each("particles/velocity", Type::kFloat,
           [&](Index i) { return space.point(frame.velocity[i]); });
  add_each("particles/diameter", Type::kFloat,
           [&](Index i) { return space.length(2 * radius_of(frame, i, motion)); });
  add_each("particles/mass", Type::kFloat, [&](Index i) {
    return static_cast<float>(
        MotionData::Law().mass_of(motion.agent_params(frame.species[i], frame.id[i])));
  });
  if (model.needs_pose()) {
    add_each("particles/orientation", Type::kFloat, [&](Index i) {
      const Quat q = space.orientation(frame.orientation[i]);
      return std::array{q.w, q.x, q.y, q.z};
    });
  }
  if (world.counts_images) {
    add_each("particles/image", Type::kInt32, [&](Index i) {
      const Vec3 image = space.direction(frame.image[i]);
      const auto whole = [](float count) {
        return static_cast<std::int32_t>(std::clamp(count, -2e9F, 2e9F));
      };
      return std::array{whole(image.x), whole(image.y), whole(image.z)};
    });
  }
  chunks.push_back(chunk_of(fmt::format("{}id", kParticleLog), Type::kUint32, frame.id));
  for (const Attribute& attribute : attributes_of(frame, model, Visibility::kExports)) {
    add_each(fmt::format("{}{}", kParticleLog, attribute.name), Type::kFloat,
             [&](Index i) { return attribute.values[i]; });
  }
  add_one("log/shoal/time", Type::kDouble, frame.time);
  add_one(kMetersPerUnit, Type::kDouble, space.meters_per_unit);
  add_one(kUpAxis, Type::kUint8, static_cast<std::uint8_t>(space.is_z_up ? 2 : 1));
  return chunks;
}

/// The header comes first and locates the index, so the frames are measured before they are
/// written.
void write_gsd(platform::ByteSink& file, const ExportJob& job) {
  std::vector<IndexEntry> index;
  std::string names;
  std::uint64_t end = sizeof(Header);
  std::uint64_t frames = 0;
  job.for_each_frame([&](const ExportFrame& snapshot) {
    for (std::uint16_t name = 0;
         const Chunk& chunk : chunks_of(snapshot.frame, job.model, job.space)) {
      if (frames == 0) names += chunk.name + '\0';
      index.push_back({frames, chunk.rows, end, chunk.columns, name++, chunk.type});
      end += chunk.bytes.size();
    }
    ++frames;
  });
  index.emplace_back();
  names.resize((names.size() / kNameBytes + 1) * kNameBytes);

  file.write(bytes_of(Header{.index_location = end,
                             .index_entries = index.size(),
                             .names_location = end + index.size() * sizeof(IndexEntry),
                             .names_size = names.size() / kNameBytes}));
  job.for_each_frame([&](const ExportFrame& snapshot) {
    for (const Chunk& chunk : chunks_of(snapshot.frame, job.model, job.space))
      file.write(chunk.bytes);
  });
  file.write(bytes_of(index));
  file.write(names);
}

}  // namespace
}  // namespace shoal::io::gsd

namespace shoal::io {

const SceneFormat kGsdFormat{".gsd", gsd::write_gsd, {.agent = 52, .pose = 20}, 0, 0, 0};

}  // namespace shoal::io
