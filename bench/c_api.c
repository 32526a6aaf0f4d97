/* Times the calls of a game's frame against the steps of the same flock, on one thread. Takes the
 * text of a scene of birds and of one for queries, and agent and round counts. For each round it
 * prints the seconds that each part takes, after its name. */
#include <math.h>
#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { kFrames = 30, kStepsPerFrame = 2, kQueries = 2000, kMaxFound = 4096 };

static void check(shoal_status status) {
  if (status == SHOAL_OK) return;
  (void)fprintf(stderr, "%s\n", shoal_last_error());
  exit(1);
}

/* The processor's time since the last call. */
static double lap(void) {
  static clock_t last;
  const clock_t before = last;
  last = clock();
  return (double)(last - before) / CLOCKS_PER_SEC;
}

/* The built-in scene in `text`, scaled to a count at its own density. */
static shoal_simulation* start(const char* text, long agents, int32_t defer_warmup) {
  const shoal_options options = {.threads = 1, .defer_warmup = defer_warmup};
  const char* scaled = NULL;
  shoal_simulation* simulation = NULL;
  check(shoal_scene_scale(text, agents, &scaled));
  check(shoal_create(scaled, &options, &simulation));
  return simulation;
}

static void time_frames(shoal_simulation* birds, size_t agents, void* memory, size_t bytes) {
  const shoal_instances arrays = {.transform = {memory, 0}};
  shoal_info info;
  check(shoal_get_info(birds, &info));
  double seconds[7] = {0};
  size_t count = 0;
  check(shoal_write_instances(birds, NULL, &arrays, agents, &count)); /* builds the models */
  for (int frame = 0; frame < kFrames; ++frame) {
    lap();
    check(shoal_step(birds, kStepsPerFrame));
    seconds[0] += lap();
    check(shoal_write_instances(birds, NULL, &arrays, agents, &count));
    seconds[1] += lap();
  }
  for (int frame = 0; frame < kFrames; ++frame) {
    check(shoal_step(birds, 1));
    lap();
    check(shoal_snapshot(birds, memory, bytes, &count));
    seconds[2] += lap();
    check(shoal_restore(birds, memory, count));
    seconds[3] += lap();
    check(shoal_set(birds, "time.duration", frame % 2 == 0 ? "98" : "99"));
    lap();
    check(shoal_restore(birds, memory, count));
    seconds[4] += lap();
  }
  check(shoal_write_instances(birds, NULL, &arrays, agents, &count));
  check(shoal_advance(birds, info.step / 2));
  for (int frame = 0; frame < kFrames; ++frame) {
    lap();
    check(shoal_advance(birds, kStepsPerFrame * info.step));
    check(shoal_write_instances(birds, NULL, &arrays, agents, &count));
    seconds[5] += lap();
    check(shoal_step(birds, kStepsPerFrame));
    seconds[6] += lap();
    check(shoal_advance(birds, info.step / 2));
  }
  const char* names[] = {"steps",          "transforms",   "snapshot",   "restore",
                         "restore_edited", "interpolated", "later_steps"};
  for (int k = 0; k < 7; ++k) printf("%s %g ", names[k], seconds[k] / kFrames);
}

/* Balls around points that are spread evenly through a cube of 10 m, whatever the size of the box.
 */
static void time_queries(shoal_simulation* simulation, const char* label) {
  static shoal_neighbor found[kMaxFound];
  size_t count = 0;
  lap();
  check(shoal_step(simulation, 1));
  printf("step_%s %g ", label, lap());
  check(shoal_query_ball(simulation, (const float[3]){0}, 1, NULL, found, kMaxFound, &count));
  printf("first_%s %g ", label, lap());
  for (int k = 0; k < kQueries; ++k) {
    const double steps[3] = {0.8191725, 0.6710436, 0.5497005};
    float point[3];
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = (float)((fmod(k * steps[axis], 1) - 0.5) * 10);
    check(shoal_query_ball(simulation, point, 1, NULL, found, kMaxFound, &count));
  }
  printf("ball_%s %g ", label, lap() / kQueries);
}

int main(int count, char** arguments) {
  if (count != 5) return 2;
  const long agents = strtol(arguments[3], NULL, 10);
  const size_t bytes = 1000 * (size_t)agents;
  void* memory = malloc(bytes);
  shoal_simulation* birds = start(arguments[1], agents, 0);
  shoal_simulation* few = start(arguments[2], agents, 1);
  shoal_simulation* many = start(arguments[2], 50 * agents, 1);
  for (long round = strtol(arguments[4], NULL, 10); round > 0; --round) {
    time_frames(birds, (size_t)agents, memory, bytes);
    time_queries(few, "few");
    time_queries(many, "many");
    printf("\n");
  }
  shoal_destroy(birds);
  shoal_destroy(few);
  shoal_destroy(many);
  free(memory);
  return 0;
}
