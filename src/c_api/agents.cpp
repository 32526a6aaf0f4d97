// Agents, queries and events.
#include "c_api/calls.hpp"

using namespace shoal;         // NOLINT(google-build-using-namespace)
using namespace shoal::c_api;  // NOLINT(google-build-using-namespace)

namespace {

static_assert(int{SHOAL_ALL_EVENTS} == kAllEvents &&
              offsetof(shoal_event, position) == offsetof(Event, position));

std::span<const uint32_t> ids_of(const uint32_t* ids, size_t count) {
  return items_of<uint32_t>(ids, count, "ids");
}

void return_first(const std::vector<uint32_t>& ids, uint32_t* first_id) {
  if (first_id != nullptr && !ids.empty()) *first_id = ids[0];
}

/// Copies these rows of a column, or all if there is no list.
template <class T>
void copy_rows(std::span<const T> column, const std::optional<std::vector<size_t>>& rows, void* out,
               size_t bytes) {
  using Item = std::conditional_t<std::is_integral_v<T>, uint32_t, T>;
  const size_t count = rows ? rows->size() : column.size();
  size_t needed = 0;
  std::byte* to =
      reserve_list(static_cast<std::byte*>(out), bytes, &needed, count * sizeof(Item)).data();
  for (size_t k = 0; k < count; ++k) {
    const Item item = column[rows ? (*rows)[k] : k];
    std::memcpy(to + k * sizeof item, &item, sizeof item);
  }
}

}  // namespace

shoal_status shoal_spawn(shoal_simulation* simulation, const char* species, size_t count,
                         const float* center, uint32_t* first_id) {
  return guarded(__func__, [&] {
    const auto point =
        center != nullptr ? std::optional(vector_of(center, "center")) : std::nullopt;
    return_first(unwrap(simulation).spawn(text_of(species, "species"), count, point), first_id);
  });
}

shoal_status shoal_spawn_at(shoal_simulation* simulation, const char* species, size_t count,
                            const float* positions, const float* velocities, uint32_t* first_id) {
  return guarded(__func__, [&] {
    return_first(
        unwrap(simulation)
            .spawn(text_of(species, "species"), items_of<Vec3>(positions, count, "positions"),
                   items_of<Vec3>(velocities, velocities != nullptr ? count : 0, "velocities")),
        first_id);
  });
}

shoal_status shoal_remove(shoal_simulation* simulation, const uint32_t* ids, size_t count) {
  return guarded(__func__, [&] { unwrap(simulation).remove(ids_of(ids, count)); });
}

shoal_status shoal_is_alive(const shoal_simulation* simulation, uint32_t id, int32_t* is_alive) {
  return guarded(__func__,
                 [&] { required(is_alive, "is_alive") = unwrap(simulation).is_alive(id) ? 1 : 0; });
}

shoal_status shoal_read(const shoal_simulation* simulation, const char* column, const uint32_t* ids,
                        size_t count, void* out, size_t bytes) {
  return guarded(__func__, [&] {
    const Simulation& self = unwrap(simulation);
    std::optional<std::vector<size_t>> rows;
    if (ids != nullptr || count > 0) {
      rows.emplace();
      for (const uint32_t id : ids_of(ids, count)) rows->push_back(self.index_of(id));
    }
    std::visit([&](auto values) { copy_rows(values, rows, out, bytes); },
               self.column(text_of(column, "column")));
  });
}

shoal_status shoal_write(shoal_simulation* simulation, const char* column, const uint32_t* ids,
                         size_t count, const float* values) {
  return guarded(__func__, [&] {
    Simulation& self = unwrap(simulation);
    const std::string_view name = text_of(column, "column");
    const auto agents = ids_of(ids, count);
    const auto vectors = items_of<Vec3>(values, count, "values");
    if (name == "position") return self.set_positions(agents, vectors);
    if (name == "local_position") return self.set_local_positions(agents, vectors);
    if (name == "velocity") return self.set_velocities(agents, vectors);
    self.set_attribute(name, agents, items_of<float>(values, count, "values"));
  });
}

shoal_status shoal_accelerate(shoal_simulation* simulation, const uint32_t* ids, size_t count,
                              const float* accelerations, double seconds) {
  return guarded(__func__, [&] {
    unwrap(simulation)
        .accelerate(ids_of(ids, count), items_of<Vec3>(accelerations, count, "accelerations"),
                    seconds);
  });
}

shoal_status shoal_query_ball(const shoal_simulation* simulation, const float* center,
                              double radius, const char* species, shoal_neighbor* out,
                              size_t capacity, size_t* count) {
  return guarded(__func__, [&] {
    const auto found =
        unwrap(simulation).query_ball(vector_of(center, "center"), radius, optional_text(species));
    write_list(std::span(found), out, capacity, count);
  });
}

shoal_status shoal_query_nearest(const shoal_simulation* simulation, const float* point, size_t k,
                                 const char* species, shoal_neighbor* out, size_t* count) {
  return guarded(__func__, [&] {
    const auto found =
        unwrap(simulation).query_nearest(vector_of(point, "point"), k, optional_text(species));
    write_list(std::span(found), out, k, count);
  });
}

shoal_status shoal_raycast(const shoal_simulation* simulation, const float* from,
                           const float* direction, double distance, int32_t kinds,
                           const char* species, shoal_hit* hit) {
  return guarded(__func__, [&] {
    shoal_hit& result = required(hit, "hit");
    if (kinds < SHOAL_HIT_AGENT || kinds > SHOAL_HIT_AGENT + SHOAL_HIT_OBSTACLE)
      throw ArgumentError("kinds must be SHOAL_HIT_AGENT, SHOAL_HIT_OBSTACLE or their sum");
    const std::optional<RayHit> found =
        unwrap(simulation)
            .raycast({vector_of(from, "from"), vector_of(direction, "direction"), distance,
                      (kinds & SHOAL_HIT_AGENT) != 0, (kinds & SHOAL_HIT_OBSTACLE) != 0,
                      std::string(optional_text(species))});
    result = {.kind = SHOAL_HIT_NOTHING, .obstacle = ""};
    if (!found) return;
    result = {found->obstacle.empty() ? SHOAL_HIT_AGENT : SHOAL_HIT_OBSTACLE, found->id,
              simulation->hit_names.insert(found->obstacle).first->c_str(), found->distance};
    assign(result.point, found->point);
    assign(result.normal, found->normal);
  });
}

shoal_status shoal_record_events(shoal_simulation* simulation, int32_t kinds) {
  return guarded(__func__, [&] { unwrap(simulation).record_events(kinds); });
}

shoal_status shoal_take_events(shoal_simulation* simulation, shoal_event* out, size_t capacity,
                               size_t* count) {
  return guarded(__func__, [&] {
    write_list(unwrap(simulation).peek_events(), out, capacity, count);
    unwrap(simulation).take_events();
  });
}
