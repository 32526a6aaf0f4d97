// Scenes as text, and assets.
#include "c_api/calls.hpp"

using namespace shoal;         // NOLINT(google-build-using-namespace)
using namespace shoal::c_api;  // NOLINT(google-build-using-namespace)

namespace {

Channel to_channel(const shoal_channel& channel, std::size_t width) {
  const auto times = items_of<double>(channel.times, channel.count, "times");
  const std::size_t per_key = channel.interpolation == SHOAL_CUBIC ? 3 : 1;
  const auto values = items_of<double>(channel.values, times.size() * per_key * width, "values");
  return {{times.begin(), times.end()},
          {values.begin(), values.end()},
          static_cast<Channel::Interpolation>(channel.interpolation)};
}

Assets& store_of(shoal_assets* handle) { return *required(handle, "assets").assets; }

}  // namespace

shoal_status shoal_schema(const char** json) { return return_text(__func__, json, schema_json); }
shoal_status shoal_builtin_scenes(const char** json) {
  return return_text(__func__, json, builtin_scenes_json);
}

shoal_status shoal_scene_describe(const char* toml, const char** json) {
  return return_text(__func__, json,
                     [&] { return Scene::parse(text_of(toml, "toml")).describe_json(); });
}

shoal_status shoal_scene_set(const char* toml, const char* path, const char* value,
                             const char** edited) {
  return return_text(__func__, edited, [&] {
    Scene scene = Scene::parse(text_of(toml, "toml"));
    scene.set(text_of(path, "path"), text_of(value, "value"));
    return scene.text();
  });
}

shoal_status shoal_scene_scale(const char* toml, int64_t agents, const char** edited) {
  return return_text(__func__, edited, [&] {
    Scene scene = Scene::parse(text_of(toml, "toml"));
    scene.scale(agents);
    return scene.text();
  });
}

shoal_status shoal_assets_create(shoal_assets** assets) {
  return guarded(__func__, [&] {
    shoal_assets*& result = required(assets, "assets");
    result = new shoal_assets;
  });
}

void shoal_assets_destroy(shoal_assets* assets) { delete assets; }

shoal_status shoal_assets_add_mesh(shoal_assets* assets, const char* file, const char* node,
                                   const float* vertices, size_t vertex_count,
                                   const uint32_t* indices, size_t index_count) {
  return guarded(__func__, [&] {
    store_of(assets).add_mesh(
        text_of(file, "file"), items_of<Vec3>(vertices, vertex_count, "vertices"),
        items_of<uint32_t>(indices, index_count, "indices"), optional_text(node));
  });
}

shoal_status shoal_assets_add_points(shoal_assets* assets, const char* file, const float* points,
                                     size_t count) {
  return guarded(__func__, [&] {
    store_of(assets).add_points(text_of(file, "file"), items_of<Vec3>(points, count, "points"));
  });
}

shoal_status shoal_assets_add_grid(shoal_assets* assets, const char* file, const uint32_t* cells,
                                   const double* bounds, const float* vectors) {
  return guarded(__func__, [&] {
    const auto sides = items_of<uint32_t>(cells, 3, "cells");
    // Too many cells are refused before any vector is read.
    const double count = std::min(1e8, 1.0 * sides[0] * sides[1] * sides[2]);
    std::optional<std::array<double, 6>> box;
    if (bounds != nullptr) box = items_of<std::array<double, 6>>(bounds, 1, "bounds")[0];
    store_of(assets).add_grid(text_of(file, "file"), {sides[0], sides[1], sides[2]},
                              items_of<Vec3>(vectors, static_cast<size_t>(count), "vectors"), box);
  });
}

shoal_status shoal_assets_add_motion(shoal_assets* assets, const char* file, const char* node,
                                     const shoal_node* chain, size_t length) {
  return guarded(__func__, [&] {
    std::vector<AnimatedNode> nodes;
    for (const shoal_node& link : items_of<shoal_node>(chain, length, "chain"))
      nodes.push_back({to_channel(link.translation, 3), to_channel(link.rotation, 4),
                       to_channel(link.scale, 3)});
    store_of(assets).add_motion(text_of(file, "file"), text_of(node, "node"), nodes);
  });
}
