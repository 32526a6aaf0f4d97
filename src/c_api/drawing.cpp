// What the host's renderer needs.
#include <bit>

#include "c_api/calls.hpp"

using namespace shoal;         // NOLINT(google-build-using-namespace)
using namespace shoal::c_api;  // NOLINT(google-build-using-namespace)

namespace {

shoal_mesh to_mesh(const MeshData& data, size_t level) {
  return {.positions = reinterpret_cast<const float*>(data.positions.data()),
          .normals = reinterpret_cast<const float*>(data.normals.data()),
          .colors = data.colors.empty() ? nullptr : data.colors[0].data(),
          .indices = data.indices[level].data(),
          .vertex_count = data.vertex_count,
          .pose_count = data.pose_count,
          .index_count = data.indices[level].size(),
          .key = data.key * 4 + static_cast<uint32_t>(level)};
}

}  // namespace

shoal_status shoal_write_instances(shoal_simulation* simulation, const char* species,
                                   const shoal_instances* out, size_t capacity, size_t* count) {
  return guarded(__func__, [&] {
    size_t& needed = required(count, "count");
    const auto arrays = capacity > 0 ? std::bit_cast<Instances>(required(out, "out")) : Instances();
    needed = unwrap(simulation).looks().write_instances(arrays, capacity, optional_text(species));
    if (needed > capacity) throw ShortBuffer(needed, capacity);
  });
}

shoal_status shoal_get_species(shoal_simulation* simulation, uint32_t index,
                               shoal_species* species) {
  return guarded(__func__, [&] {
    const std::vector<SpeciesLook>& all = unwrap(simulation).looks().species();
    if (index >= all.size())
      throw ArgumentError("index must be below " + std::to_string(all.size()));
    const SpeciesLook& look = all[index];
    required(species, "species") = {.name = look.name.c_str(), .radius = look.radius};
    assign(species->color, look.color);
    for (size_t level = 0; level < std::size(species->model) && look.model; ++level)
      species->model[level] = to_mesh(*look.model, level);
  });
}

shoal_status shoal_get_obstacles(shoal_simulation* simulation, shoal_obstacle* out, size_t capacity,
                                 size_t* count) {
  return guarded(__func__, [&] {
    const std::vector<ObstacleLook>& all = unwrap(simulation).looks().obstacles();
    const std::span list = reserve_list(out, capacity, count, all.size());
    for (size_t k = 0; k < all.size(); ++k) {
      list[k] = {.name = all[k].name.c_str(),
                 .mesh = to_mesh(*all[k].mesh, 0),
                 .index = all[k].index,
                 .finish = static_cast<int32_t>(all[k].finish),
                 .is_container = all[k].is_container ? 1 : 0};
      assign(list[k].transform, all[k].transform);
      assign(list[k].color, all[k].color);
    }
  });
}

shoal_status shoal_get_camera(shoal_simulation* simulation, double aspect, shoal_camera* camera) {
  return guarded(__func__, [&] {
    shoal_camera& result = required(camera, "camera");
    assign(result, unwrap(simulation).looks().camera(aspect));
  });
}

shoal_status shoal_get_look(shoal_simulation* simulation, shoal_look* look) {
  return guarded(__func__,
                 [&] { assign(required(look, "look"), unwrap(simulation).looks().environment()); });
}
