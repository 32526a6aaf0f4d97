#include "game.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char* const kSea =
    "world = { dimensions = 2, size = [64, 36] }\n"
    "time.warmup = 4\n"
    "target = [{ name = 'boat', position = [-24, -10] }]\n"
    "obstacle = [\n"
    "  { name = 'hull', shape = 'capsule', radius = 0.8, length = 2, position = [-24, -10], "
    "rotation = -90 },\n"
    "  { position = [-10, 7], radius = 3 }, { position = [-6.8, 9], radius = 1.8 },\n"
    "  { position = [13, -7], radius = 3.6 }, { position = [22, 9], radius = 2 }]\n"
    "behavior = [\n"
    "  { type = 'flock', species = 'fish', radius = 1.8, separation_radius = 0.7, speed = 3 },\n"
    "  { type = 'flee', species = 'fish', target = 'boat', radius = 6, weight = 3 },\n"
    "  { type = 'flee', species = 'fish', target = 'shark', radius = 4, weight = 3 },\n"
    "  { type = 'seek', species = 'shark', target = 'fish', radius = 12, catch_radius = 0.4 },\n"
    "  { type = 'wander', weight = 0.3 }, { type = 'avoid', look_ahead = 4 },\n"
    "  { type = 'spring', stiffness = 0.04 }]\n"
    "[[species]]\n"
    "name = 'fish'\n"
    "count = 1200\n"
    "model = { file = 'fish', length = [0.7, 0.95] }\n"
    "color = ['#f4fbff', '#ffd66b']\n"
    "min_speed = 2\n"
    "max_speed = 7\n"
    "[[species]]\n"
    "name = 'shark'\n"
    "count = 2\n"
    "model = { file = 'shark', length = 3.4 }\n"
    "color = '#27333f'\n"
    "radius = 0.6\n"
    "smoothing = 0.3\n"
    "min_speed = 3\n"
    "max_speed = 5.5\n";

enum { kStepsPerTick = 2, kMaxFish = 1200, kReloadTicks = 70 };

void check(shoal_status status) {
  if (status == SHOAL_OK) return;
  (void)fprintf(stderr, "fishing: %s\n", shoal_last_error());
  exit(1);
}

void start_game(Game* game) {
  *game = (Game){.player = {.position = {-24, -10}, .net_ticks = kReloadTicks}};
  check(shoal_create(kSea, NULL, &game->sea));
  check(shoal_record_events(game->sea, SHOAL_CAUGHT));
}

void end_game(Game* game) {
  shoal_destroy(game->sea);
  for (int k = 0; k <= kReplaySeconds; ++k) free(game->saves[k].snapshot);
}

static float axis(unsigned keys, unsigned positive, unsigned negative) {
  return (float)((keys & positive) != 0) - (float)((keys & negative) != 0);
}

static void steer_boat(shoal_simulation* sea, Player* boat, unsigned keys) {
  const float dt = 1.0F / kTicksPerSecond;
  boat->heading += 2.2F * dt * axis(keys, kLeft, kRight);
  boat->speed += dt * (12 * axis(keys, kForward, kBack) - 1.3F * boat->speed);

  /* A ray from just beyond the bow, or the stern, finds the rocks. */
  const float sense = boat->speed < 0 ? -1.0F : 1.0F;
  const float ahead[3] = {sense * cosf(boat->heading), sense * sinf(boat->heading)};
  const float bow[3] = {boat->position[0] + 2 * ahead[0], boat->position[1] + 2 * ahead[1]};
  shoal_hit hit;
  check(shoal_raycast(sea, bow, ahead, 0.3, SHOAL_HIT_OBSTACLE, NULL, &hit));
  if (hit.kind != SHOAL_HIT_NOTHING) boat->speed = 0;

  const float limits[2] = {30, 16};
  for (int k = 0; k < 2; ++k) {
    const float moved = boat->position[k] + fabsf(boat->speed) * dt * ahead[k];
    boat->position[k] = fmaxf(-limits[k], fminf(moved, limits[k]));
  }
  const float half_turn = (boat->heading - 1.5707963F) / 2; /* a capsule lies along y */
  const float rotation[4] = {0, 0, sinf(half_turn), cosf(half_turn)};
  check(shoal_move_obstacle(sea, "hull", boat->position, rotation));
  check(shoal_move_target(sea, "boat", boat->position));
}

static void work_net(shoal_simulation* sea, Player* player, unsigned keys) {
  if (++player->net_ticks > kReloadTicks && (keys & kThrow) != 0) {
    player->net_ticks = 0;
    player->net[0] = player->position[0] + 10 * cosf(player->heading);
    player->net[1] = player->position[1] + 10 * sinf(player->heading);
  }
  if (player->net_ticks != kNetTicks) return;

  static shoal_neighbor fish[kMaxFish];
  size_t count = 0;
  check(shoal_query_ball(sea, player->net, kNetRadius, "fish", fish, kMaxFish, &count));
  for (size_t k = 0; k < count; ++k) check(shoal_remove(sea, &fish[k].id, 1));
  player->netted += (int)count;
}

static void save(Game* game) {
  SavePoint* point = &game->saves[game->player.tick / kTicksPerSecond % (kReplaySeconds + 1)];
  point->player = game->player;
  shoal_status status = shoal_snapshot(game->sea, point->snapshot, point->capacity, &point->size);
  if (status == SHOAL_SHORT_BUFFER) {
    free(point->snapshot);
    point->capacity = 2 * point->size;
    point->snapshot = malloc(point->capacity);
    status = shoal_snapshot(game->sea, point->snapshot, point->capacity, &point->size);
  }
  check(status);
}

void tick_game(Game* game, unsigned keys) {
  Player* player = &game->player;
  if (player->tick == kRoundTicks) return;
  const bool is_replay = is_replaying(game);
  if (!is_replay) {
    if (player->tick % kTicksPerSecond == 0) save(game);
    game->inputs[game->live_tick++] = (unsigned char)keys;
  }
  steer_boat(game->sea, player, game->inputs[player->tick]);
  work_net(game->sea, player, game->inputs[player->tick]);
  check(shoal_step(game->sea, kStepsPerTick));

  static shoal_event catches[kMaxFish];
  size_t count = 0;
  check(shoal_take_events(game->sea, catches, kMaxFish, &count));
  player->eaten += (int)count;

  if (++player->tick == game->live_tick && is_replay) {
    game->replay_matched = shoal_state_hash(game->sea) == game->live_hash;
    ++game->replays;
  }
}

void start_replay(Game* game) {
  if (is_replaying(game) || game->live_tick == 0) return;
  const int second = (game->live_tick - 1) / kTicksPerSecond - kReplaySeconds;
  const SavePoint* point = &game->saves[second > 0 ? second % (kReplaySeconds + 1) : 0];
  game->live_hash = shoal_state_hash(game->sea);
  check(shoal_restore(game->sea, point->snapshot, point->size));
  game->player = point->player;
}
