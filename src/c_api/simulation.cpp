// Creating, stepping, editing and rolling back a simulation.
#include <array>

#include "c_api/calls.hpp"

using namespace shoal;         // NOLINT(google-build-using-namespace)
using namespace shoal::c_api;  // NOLINT(google-build-using-namespace)

namespace {

Options to_options(const shoal_options& given) {
  Options options{.threads = given.threads, .simd = std::string(optional_text(given.simd))};
  if (given.assets != nullptr) options.assets = given.assets->assets;
  if (given.parallel_for == nullptr) return options;
  using Task = std::function<void(size_t, size_t)>;
  options.parallel_for = [run = given.parallel_for, user = given.user](size_t count,
                                                                       const Task& task) {
    const Task* context = &task;
    run(
        user,
        [](void* passed, size_t begin, size_t end) {
          (**static_cast<const Task**>(passed))(begin, end);
        },
        static_cast<void*>(&context), count);
  };
  return options;
}

std::optional<Quat> rotation_of(const float* numbers) {
  return numbers != nullptr ? std::optional(items_of<Quat>(numbers, 1, "rotation")[0])
                            : std::nullopt;
}

}  // namespace

shoal_status shoal_create(const char* toml, const shoal_options* options,
                          shoal_simulation** simulation) {
  return guarded(__func__, [&] {
    shoal_simulation*& result = required(simulation, "simulation");
    result = nullptr;
    const Scene scene = Scene::parse(text_of(toml, "toml"));
    const shoal_options given = options != nullptr ? *options : shoal_options{};
    result = new shoal_simulation{given.defer_warmup != 0
                                      ? Simulation::before_warmup(scene, to_options(given))
                                      : Simulation(scene, to_options(given))};
  });
}

void shoal_destroy(shoal_simulation* simulation) { delete simulation; }

shoal_status shoal_step(shoal_simulation* simulation, int64_t steps) {
  return guarded(__func__, [&] { unwrap(simulation).step(steps); });
}

shoal_status shoal_advance(shoal_simulation* simulation, double seconds) {
  return guarded(__func__, [&] { unwrap(simulation).advance(seconds); });
}

uint64_t shoal_state_hash(const shoal_simulation* simulation) {
  uint64_t hash = 0;
  guarded(__func__, [&] { hash = unwrap(simulation).state_hash(); });
  return hash;
}

shoal_status shoal_get_info(const shoal_simulation* simulation, shoal_info* info) {
  return guarded(__func__, [&] {
    const Simulation& self = unwrap(simulation);
    const SimulationInfo found = self.info();
    required(info, "info") = {.time = self.time(),
                              .step = found.step,
                              .speed = found.speed,
                              .steps = found.steps,
                              .agents = self.size(),
                              .simd = found.hardware.data(),
                              .threads = found.threads,
                              .dimensions = found.dimensions,
                              .boundary = static_cast<int32_t>(found.boundary),
                              .species_count = static_cast<int32_t>(found.species)};
    assign(info->origin, self.origin());
    assign(info->center, found.center);
    assign(info->size, found.size);
  });
}

shoal_status shoal_measure(const shoal_simulation* simulation, const char* name, double* value) {
  return guarded(__func__, [&] {
    const std::array names = {std::string(text_of(name, "name"))};
    required(value, "value") = unwrap(simulation).measure(names).at(0).value;
  });
}

shoal_status shoal_warnings(const shoal_simulation* simulation, const char** text) {
  return return_text(__func__, text, [&] {
    std::string lines;
    for (const std::string& warning : unwrap(simulation).warnings()) lines += warning + '\n';
    return lines;
  });
}

shoal_status shoal_set(shoal_simulation* simulation, const char* path, const char* value) {
  return guarded(__func__,
                 [&] { unwrap(simulation).set(text_of(path, "path"), text_of(value, "value")); });
}

shoal_status shoal_add_table(shoal_simulation* simulation, const char* section, const char* keys) {
  return guarded(__func__, [&] {
    unwrap(simulation).add_table(text_of(section, "section"), text_of(keys, "keys"));
  });
}

shoal_status shoal_remove_table(shoal_simulation* simulation, const char* section,
                                const char* name) {
  return guarded(__func__, [&] {
    unwrap(simulation).remove_table(text_of(section, "section"), text_of(name, "name"));
  });
}

shoal_status shoal_edit(shoal_simulation* simulation, const char* toml) {
  return guarded(__func__, [&] { unwrap(simulation).edit(Scene::parse(text_of(toml, "toml"))); });
}

shoal_status shoal_get_scene(const shoal_simulation* simulation, const char** toml) {
  return return_text(__func__, toml, [&] { return unwrap(simulation).scene().text(); });
}

shoal_status shoal_move_target(shoal_simulation* simulation, const char* name,
                               const float* position) {
  return guarded(__func__, [&] {
    unwrap(simulation).move_target(text_of(name, "name"), vector_of(position, "position"));
  });
}

shoal_status shoal_move_obstacle(shoal_simulation* simulation, const char* name,
                                 const float* position, const float* rotation) {
  return guarded(__func__, [&] {
    unwrap(simulation)
        .move_obstacle(text_of(name, "name"), vector_of(position, "position"),
                       rotation_of(rotation));
  });
}

shoal_status shoal_teleport_obstacle(shoal_simulation* simulation, const char* name,
                                     const float* position, const float* rotation) {
  return guarded(__func__, [&] {
    unwrap(simulation)
        .teleport_obstacle(text_of(name, "name"), vector_of(position, "position"),
                           rotation_of(rotation));
  });
}

shoal_status shoal_snapshot(const shoal_simulation* simulation, void* out, size_t capacity,
                            size_t* count) {
  return guarded(__func__, [&] {
    auto* bytes = static_cast<std::byte*>(out);
    reserve_list(bytes, capacity, count, 0);
    reserve_list(bytes, capacity, count, unwrap(simulation).snapshot({bytes, capacity}));
  });
}

shoal_status shoal_restore(shoal_simulation* simulation, const void* snapshot, size_t bytes) {
  return guarded(__func__, [&] {
    unwrap(simulation)
        .restore(items_of<std::byte>(static_cast<const std::byte*>(snapshot), bytes, "snapshot"));
  });
}

shoal_status shoal_copy(const shoal_simulation* simulation, shoal_simulation** copy) {
  return guarded(__func__, [&] {
    shoal_simulation*& result = required(copy, "copy");
    result = nullptr;
    result = new shoal_simulation{unwrap(simulation).copy()};
  });
}
