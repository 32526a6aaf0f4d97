/* Shoal's C API: C99, for the shared library `shoal`. docs/guides/c-api.md shows it in use.
 *
 * Errors. A call returns SHOAL_OK or else changes nothing, and shoal_last_error() says why. The one
 * exception is a step that fails, which leaves the agents at the last good one.
 *
 * Lists. A call with `out`, `capacity` and `count` sets `*count` to the number of items. If they do
 * not fit, it writes none and returns SHOAL_SHORT_BUFFER. `out` may be NULL if `capacity` is 0.
 *
 * Text is UTF-8. Text that a call returns is valid until this thread's next call that returns text.
 *
 * Threads. Use each simulation from one thread at a time. Separate ones run in parallel.
 *
 * Units are meters and seconds, with +y up. A vector is three floats, and z is 0 in a 2D world. A
 * quaternion is four, with the real part last. Agents are listed in the order of their ids.
 */
#ifndef SHOAL_SHOAL_H
#define SHOAL_SHOAL_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C */
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(SHOAL_BUILDING_LIBRARY)
#define SHOAL_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SHOAL_API __attribute__((visibility("default")))
#else
#define SHOAL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef int32_t shoal_status;
enum {
  SHOAL_OK = 0,
  SHOAL_BAD_INPUT = 1, /* a null pointer, a broken scene, an unknown name or id, NaN */
  SHOAL_SHORT_BUFFER = 2,
  SHOAL_FAILED = 3, /* such as a simulation that diverged */
  SHOAL_OUT_OF_MEMORY = 4
};

/* The message of this thread's last failed call. Never NULL. */
SHOAL_API const char* shoal_last_error(void);
/* Such as "0.2.0". Within one version, a scene gives bit-identical runs on every platform. */
SHOAL_API const char* shoal_version(void);

/* ---- Scenes, for editors --------------------------------------------------------------------- */
/* A scene is TOML text. docs/reference/editor-data.md describes the JSON. */

/* Every table, type and key that a scene can have. */
SHOAL_API shoal_status shoal_schema(const char** json);
/* The built-in scenes, with their text. */
SHOAL_API shoal_status shoal_builtin_scenes(const char** json);
/* Checks a scene without creating any agent, and gives its tables, their values and its size. */
SHOAL_API shoal_status shoal_scene_describe(const char* toml, const char** json);
/* The text with one key changed, and its comments kept. See shoal_set(). */
SHOAL_API shoal_status shoal_scene_set(const char* toml, const char* path, const char* value,
                                       const char** edited);
/* The text with the counts scaled to this total, and the world scaled to keep their density. */
SHOAL_API shoal_status shoal_scene_scale(const char* toml, int64_t agents, const char** edited);

/* ---- Assets ---------------------------------------------------------------------------------- */
/* The library opens no file. Hand over what a scene names as a `file`, under that name. The data
 * is copied. Simulations see assets that are added later, and may outlive the handle. A name cannot
 * be given twice, and a file that is in use cannot take more meshes. */

typedef struct shoal_assets shoal_assets;

enum { SHOAL_LINEAR = 0, SHOAL_STEP = 1, SHOAL_CUBIC = 2 };

/* Keyframes, as in glTF. A value has 3 numbers, or 4 for a rotation. SHOAL_CUBIC takes an
 * in-tangent, a value and an out-tangent for each time. With no keys it is the identity. */
typedef struct shoal_channel {
  const double* times;
  const double* values;
  size_t count; /* of times */
  int32_t interpolation;
} shoal_channel;

typedef struct shoal_node {
  shoal_channel translation, rotation, scale;
} shoal_node;

SHOAL_API shoal_status shoal_assets_create(shoal_assets** assets);
SHOAL_API void shoal_assets_destroy(shoal_assets* assets);
/* Each three indices form a triangle. `node` is what the scene's `node` or `motion.node` selects
 * it by, or NULL. */
SHOAL_API shoal_status shoal_assets_add_mesh(shoal_assets* assets, const char* file,
                                             const char* node, const float* vertices,
                                             size_t vertex_count, const uint32_t* indices,
                                             size_t index_count);
/* For a `form` behavior. */
SHOAL_API shoal_status shoal_assets_add_points(shoal_assets* assets, const char* file,
                                               const float* points, size_t count);
/* For a `field` behavior: a vector for each cell, x running fastest. `cells` is three counts, of
 * which the last is 1 in 2D. `bounds` is the low corner and the high one, or NULL. */
SHOAL_API shoal_status shoal_assets_add_grid(shoal_assets* assets, const char* file,
                                             const uint32_t* cells, const double* bounds,
                                             const float* vectors);
/* For `motion = { file, node }`. `chain` is the node and then its ancestors, up to the root. */
SHOAL_API shoal_status shoal_assets_add_motion(shoal_assets* assets, const char* file,
                                               const char* node, const shoal_node* chain,
                                               size_t length);

/* ---- Creating and stepping ------------------------------------------------------------------- */

typedef struct shoal_simulation shoal_simulation;

typedef void shoal_task(void* context, size_t begin, size_t end);
/* The host's job system. It must call `task` on ranges that cover [0, count) once, on any threads,
 * and return when all are done. A task never calls it. */
typedef void shoal_parallel_for(void* user, shoal_task* task, void* context, size_t count);

/* All zeros are the defaults. Only `assets` affects the results. */
typedef struct shoal_options {
  const shoal_assets* assets;
  const char* simd; /* "avx512", "avx2", "neon", "wasm" or "scalar"; NULL for the best */
  shoal_parallel_for* parallel_for; /* if set, the library starts no thread */
  void* user;                       /* passed to `parallel_for` */
  int32_t threads;                  /* 0 for one on each core */
  /* If not 0, shoal_create() leaves the warm-up to the host, so `time` and `steps` start negative.
   */
  int32_t defer_warmup;
} shoal_options;

enum { SHOAL_WALLS = 0, SHOAL_WRAP = 1, SHOAL_OPEN = 2 };

typedef struct shoal_info {
  double time;  /* since the end of the warm-up */
  double step;  /* seconds per step */
  double speed; /* the scene's `time.speed`: simulated seconds in a second of playback */
  /* Zero, unless the world is far from zero for its size. The "local_position" column and all that
   * is under "Drawing" are relative to it. */
  double origin[3];
  double center[3], size[3]; /* of the world's box */
  int64_t steps;
  size_t agents;
  const char* simd;
  int32_t threads, dimensions, boundary, species_count;
} shoal_info;

/* Spawns the agents and runs the warm-up. `options` may be NULL. */
SHOAL_API shoal_status shoal_create(const char* toml, const shoal_options* options,
                                    shoal_simulation** simulation);
/* NULL is allowed. */
SHOAL_API void shoal_destroy(shoal_simulation* simulation);
/* Takes fixed steps. */
SHOAL_API shoal_status shoal_step(shoal_simulation* simulation, int64_t steps);
/* Advances by a frame's time. It takes whole steps, carries the remainder, and interpolates the
 * agents, so the steps are the same at any frame rate. */
SHOAL_API shoal_status shoal_advance(shoal_simulation* simulation, double seconds);
/* The hash that `shoal run` prints, at the last whole step. It is 0 on an error. */
SHOAL_API uint64_t shoal_state_hash(const shoal_simulation* simulation);
SHOAL_API shoal_status shoal_get_info(const shoal_simulation* simulation, shoal_info* info);
/* One of the columns of `--measure`, such as "polarization". */
SHOAL_API shoal_status shoal_measure(const shoal_simulation* simulation, const char* name,
                                     double* value);
/* Likely mistakes in the scene and problems during its steps, one to a line. */
SHOAL_API shoal_status shoal_warnings(const shoal_simulation* simulation, const char** text);

/* ---- Editing a running scene ----------------------------------------------------------------- */

/* Sets a key, such as "behavior.flock.cohesion", to a value in TOML. Counts cannot change. */
SHOAL_API shoal_status shoal_set(shoal_simulation* simulation, const char* path, const char* value);
/* Adds a "behavior", "target", "obstacle", "emitter", "species" or "attribute". `keys` are its
 * lines of TOML. */
SHOAL_API shoal_status shoal_add_table(shoal_simulation* simulation, const char* section,
                                       const char* keys);
SHOAL_API shoal_status shoal_remove_table(shoal_simulation* simulation, const char* section,
                                          const char* name);
/* Applies an edited scene with as many dimensions, adding or removing agents to match its counts.
 */
SHOAL_API shoal_status shoal_edit(shoal_simulation* simulation, const char* toml);
/* The scene, with the edits so far. */
SHOAL_API shoal_status shoal_get_scene(const shoal_simulation* simulation, const char** toml);

/* These three replace any keyframes, and are cheap enough for every frame. `rotation` may be NULL.
 * A moved obstacle sweeps there over the next step or frame, and pushes agents at its true speed. A
 * teleported one appears there at rest in the next step, and agents that it covers move to the
 * nearest free space. */
SHOAL_API shoal_status shoal_move_target(shoal_simulation* simulation, const char* name,
                                         const float* position);
SHOAL_API shoal_status shoal_move_obstacle(shoal_simulation* simulation, const char* name,
                                           const float* position, const float* rotation);
SHOAL_API shoal_status shoal_teleport_obstacle(shoal_simulation* simulation, const char* name,
                                               const float* position, const float* rotation);

/* ---- Agents ---------------------------------------------------------------------------------- */
/* No id is used twice. One that was never given out is always an error. */

/* The values of the "state" column. */
enum { SHOAL_FREE = 0, SHOAL_LANDING = 1, SHOAL_PERCHED = 2, SHOAL_WALKING = 3 };

/* Adds agents in their species' spawn shape, which `center` moves unless it is NULL. Of a species
 * with `kinds`, name one kind. Their ids count up from `*first_id`, which may be NULL. */
SHOAL_API shoal_status shoal_spawn(shoal_simulation* simulation, const char* species, size_t count,
                                   const float* center, uint32_t* first_id);
/* The same, at positions that are clear of solids. With NULL `velocities` they start at rest. */
SHOAL_API shoal_status shoal_spawn_at(shoal_simulation* simulation, const char* species,
                                      size_t count, const float* positions, const float* velocities,
                                      uint32_t* first_id);
/* Ignores the ids of agents that have died. */
SHOAL_API shoal_status shoal_remove(shoal_simulation* simulation, const uint32_t* ids,
                                    size_t count);
SHOAL_API shoal_status shoal_is_alive(const shoal_simulation* simulation, uint32_t id,
                                      int32_t* is_alive);
/* Copies a column into `bytes` of memory, for `count` living agents, or for all if `ids` is NULL
 * and `count` is 0. "id" and "species" are uint32_t, and the rest are floats:
 *   3 for "position", "local_position", "velocity" and "heading";
 *   4 for "orientation", which turns a model's +z to forward and its +y to up;
 *   1 for an [[attribute]], "phase", "state", "age", "scale", "length", and the weights of the
 *     clips: "clip_glide", "clip_rest" and "clip_walk".
 * A scene has only the columns that it needs, and asking for another is an error. */
SHOAL_API shoal_status shoal_read(const shoal_simulation* simulation, const char* column,
                                  const uint32_t* ids, size_t count, void* out, size_t bytes);
/* Sets "position", "local_position", "velocity" or an [[attribute]] of `count` living agents. */
SHOAL_API shoal_status shoal_write(shoal_simulation* simulation, const char* column,
                                   const uint32_t* ids, size_t count, const float* values);
/* Adds an acceleration to each of these agents for some `seconds`: at least one step, and
 * indefinitely with INFINITY. It replaces those of an earlier call. Agents that have died are
 * skipped. */
SHOAL_API shoal_status shoal_accelerate(shoal_simulation* simulation, const uint32_t* ids,
                                        size_t count, const float* accelerations, double seconds);

/* ---- Queries --------------------------------------------------------------------------------- */
/* They reach across the sides of a wrapping world. `species` limits them to one, unless it is NULL.
 * The first after a change sorts the agents, and later ones visit only those nearby. */

typedef struct shoal_neighbor {
  uint32_t id;
  float distance;
  float offset[3]; /* from the point to the agent */
} shoal_neighbor;

enum { SHOAL_HIT_NOTHING = 0, SHOAL_HIT_AGENT = 1, SHOAL_HIT_OBSTACLE = 2 };

typedef struct shoal_hit {
  int32_t kind;
  uint32_t id;          /* of the agent */
  const char* obstacle; /* its name, or ""; valid for as long as the simulation */
  float distance;
  float point[3], normal[3];
} shoal_hit;

/* The agents whose centers are within `radius` of a point. */
SHOAL_API shoal_status shoal_query_ball(const shoal_simulation* simulation, const float* center,
                                        double radius, const char* species, shoal_neighbor* out,
                                        size_t capacity, size_t* count);
/* The `k` nearest agents, or all if there are fewer, nearest first. */
SHOAL_API shoal_status shoal_query_nearest(const shoal_simulation* simulation, const float* point,
                                           size_t k, const char* species, shoal_neighbor* out,
                                           size_t* count);
/* The first thing on a ray, among `kinds`: SHOAL_HIT_AGENT, SHOAL_HIT_OBSTACLE or their sum. An
 * agent is a sphere of its `radius`. Obstacles are where the last step left them. `distance` may be
 * INFINITY, but in a wrapping world a ray ends after eight times the longest side. It passes
 * through walls, and into a container from outside. */
SHOAL_API shoal_status shoal_raycast(const shoal_simulation* simulation, const float* from,
                                     const float* direction, double distance, int32_t kinds,
                                     const char* species, shoal_hit* hit);

/* ---- Events ---------------------------------------------------------------------------------- */

enum {
  SHOAL_BORN = 1,    /* from an emitter, a parent, an edit or shoal_spawn() */
  SHOAL_DIED = 2,    /* of any cause, a catch and shoal_remove() included */
  SHOAL_CAUGHT = 4,  /* `other` is the id of the agent that caught it */
  SHOAL_TOUCHED = 8, /* it came into contact with the obstacle whose index is `other` */
  SHOAL_LANDED = 16, /* it began to perch or to walk, on the obstacle whose index is `other` */
  SHOAL_ALL_EVENTS = 31
};

typedef struct shoal_event {
  /* At the end of its step. After shoal_advance() that may lie ahead of the simulation's time, and
   * a newborn agent is then alive only once that time reaches its birth. */
  double time;
  int32_t kind;
  uint32_t id, species, other; /* indices are those of the scene at that time */
  float position[3];
} shoal_event;

/* Records these kinds of event from now on: a sum of the above. At first it records none. */
SHOAL_API shoal_status shoal_record_events(shoal_simulation* simulation, int32_t kinds);
/* The events since the last call that succeeded, oldest first. */
SHOAL_API shoal_status shoal_take_events(shoal_simulation* simulation, shoal_event* out,
                                         size_t capacity, size_t* count);

/* ---- Rollback -------------------------------------------------------------------------------- */

/* The scene, the agents and the clock, as `*count` plain bytes. They can be stored, and restored on
 * any platform by this release or a later one. They do not hold the assets. */
SHOAL_API shoal_status shoal_snapshot(const shoal_simulation* simulation, void* out,
                                      size_t capacity, size_t* count);
/* Restores a snapshot of this or another simulation, and drops the events that were not taken. */
SHOAL_API shoal_status shoal_restore(shoal_simulation* simulation, const void* snapshot,
                                     size_t bytes);
/* An independent simulation in the same state, with the same options. */
SHOAL_API shoal_status shoal_copy(const shoal_simulation* simulation, shoal_simulation** copy);

/* ---- Drawing --------------------------------------------------------------------------------- */
/* A transform is a 3 x 4 matrix, row by row. Colors are linear RGB. The pointers in these structs
 * are valid until the next call that changes the simulation. */

/* Where each agent's value goes. NULL skips it, and a `stride` of 0 packs the values. */
typedef struct shoal_array {
  void* data;
  size_t stride; /* in bytes */
} shoal_array;

typedef struct shoal_instances {
  shoal_array transform; /* 12 floats. It places and sizes the model, or a dot of diameter 1 */
  shoal_array color;     /* 3 floats, by the scene's `look.color_by` */
  shoal_array phase;     /* float: of its wing or tail cycle, in [0, 1) */
  shoal_array pose;      /* uint32_t: which of its model's poses to show */
  shoal_array state;     /* uint32_t: such as SHOAL_PERCHED */
  shoal_array id;        /* uint32_t */
  shoal_array species;   /* uint32_t */
} shoal_instances;

typedef struct shoal_mesh {
  const float* positions; /* all the vertices of the first pose, then those of the next */
  const float* normals;   /* likewise */
  /* 4 floats for each vertex: its color, and how far to blend that to the agent's. NULL for an
   * obstacle. */
  const float* colors;
  /* Front faces are counterclockwise. Cull a model's back faces, as its wings and fins have each
   * triangle in both windings. */
  const uint32_t* indices;
  size_t vertex_count, pose_count, index_count;
  uint32_t key; /* within a simulation, meshes with the same key are equal */
} shoal_mesh;

typedef struct shoal_species {
  const char* name;
  /* From the finest level of detail to the coarsest. They share their vertices, face +z, and are
   * about 1 long. They are empty for a dot, and for a model that is a file. */
  shoal_mesh model[3];
  float color[3];
  float radius; /* the largest of its agents' */
} shoal_species;

enum { SHOAL_MATTE = 0, SHOAL_ROCK = 1, SHOAL_WATER = 2, SHOAL_HOLDOUT = 3, SHOAL_HIDDEN = 4 };

/* One that crosses a side of a wrapping world is listed on each side. */
typedef struct shoal_obstacle {
  const char* name;
  shoal_mesh mesh;
  float transform[12];
  float color[3];
  uint32_t index; /* among the scene's obstacles, as in events */
  int32_t finish;
  int32_t is_container; /* if so, it is seen from within */
} shoal_obstacle;

/* A 2D world is seen orthographically, and the image is 1 / `focal` meters high. */
typedef struct shoal_camera {
  float eye[3], right[3], up[3], forward[3];
  float focal;    /* in image heights: 0.5 / tan(half the vertical field of view) */
  float distance; /* to the point that it looks at */
} shoal_camera;

enum { SHOAL_SKY = 0, SHOAL_UNDERWATER = 1, SHOAL_DARK = 2 };

/* The scene's [look], with its defaults resolved. */
typedef struct shoal_look {
  int32_t style;
  float zenith[3], horizon[3]; /* the colors of the background */
  float sun[3];                /* the direction to it */
  float sunlight[3];
  float ambient_above[3], ambient_below[3]; /* the light on surfaces that face up and down */
  float visibility; /* the distance at which fog hides nearly all; INFINITY for none */
  float floor;      /* its height; -INFINITY for none */
  float floor_color[3];
  float trails; /* in seconds */
  float glow, exposure;
  float haze[3];     /* added to the background around the sun */
  float clouds;      /* the fraction of the sky that they cover */
  int32_t has_edges; /* whether to draw the edges of the world's box */
} shoal_look;

/* Writes the agents of one species, or of all if `species` is NULL, into the caller's memory. */
SHOAL_API shoal_status shoal_write_instances(shoal_simulation* simulation, const char* species,
                                             const shoal_instances* out, size_t capacity,
                                             size_t* count);
/* `index` is below `species_count`. Each of a species' `kinds` counts as one. */
SHOAL_API shoal_status shoal_get_species(shoal_simulation* simulation, uint32_t index,
                                         shoal_species* species);
SHOAL_API shoal_status shoal_get_obstacles(shoal_simulation* simulation, shoal_obstacle* out,
                                           size_t capacity, size_t* count);
/* The scene's camera, for an image of this width over height. Call it once for each frame, as it
 * smooths the motion of what it follows. */
SHOAL_API shoal_status shoal_get_camera(shoal_simulation* simulation, double aspect,
                                        shoal_camera* camera);
SHOAL_API shoal_status shoal_get_look(shoal_simulation* simulation, shoal_look* look);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
