/* The rules of the game, with no window: a boat, a net, and a replay of the last seconds. */
#ifndef FISHING_GAME_H
#define FISHING_GAME_H

#include <shoal/shoal.h>
#include <stdbool.h>

enum {
  kTicksPerSecond = 60,
  kRoundTicks = 60 * kTicksPerSecond,
  kReplaySeconds = 5,
  kNetTicks = 30
};

/* The keys that are down during one tick. */
enum { kLeft = 1, kRight = 2, kForward = 4, kBack = 8, kThrow = 16 };

static const float kNetRadius = 2.6F;

/* All of the game's own state. With a snapshot of the sea, it is all that a rollback needs. */
typedef struct Player {
  float position[3];
  float heading; /* in radians from +x */
  float speed;
  float net[3];  /* where it lands */
  int net_ticks; /* since it was thrown */
  int tick;
  int netted;
  int eaten; /* by the sharks */
} Player;

typedef struct SavePoint {
  Player player;
  void* snapshot;
  size_t size;
  size_t capacity;
} SavePoint;

typedef struct Game {
  shoal_simulation* sea;
  Player player;
  SavePoint saves[kReplaySeconds + 1]; /* a ring, with one for each second */
  unsigned char inputs[kRoundTicks];
  int live_tick;      /* a replay is running while the player's tick is behind it */
  uint64_t live_hash; /* that the replay must end with */
  bool replay_matched;
  int replays;
} Game;

/* Ends the program with Shoal's message, unless the status is SHOAL_OK. */
void check(shoal_status status);

void start_game(Game* game);
void end_game(Game* game);
/* In a replay, the recorded keys take the place of `keys`. */
void tick_game(Game* game, unsigned keys);
void start_replay(Game* game);

static inline bool is_replaying(const Game* game) { return game->player.tick < game->live_tick; }

#endif
