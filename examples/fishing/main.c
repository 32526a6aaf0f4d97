/* A minute of fishing: steer with the arrow keys, and throw the net with Space before the school
 * scatters. R replays the last seconds by rollback, and N starts a new round. */
#include <stdio.h>

#include "draw.h"

static unsigned keys_down(void) {
  const Uint8* down = SDL_GetKeyboardState(NULL);
  return down[SDL_SCANCODE_LEFT] * kLeft | down[SDL_SCANCODE_RIGHT] * kRight |
         down[SDL_SCANCODE_UP] * kForward | down[SDL_SCANCODE_DOWN] * kBack |
         down[SDL_SCANCODE_SPACE] * kThrow;
}

/* Returns false when the player quits. A key that is tapped between two ticks is added to `tapped`.
 */
static bool handle_events(Game* game, unsigned* tapped) {
  SDL_Event event;
  while (SDL_PollEvent(&event)) {
    const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
    if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return false;
    if (key == SDLK_SPACE) *tapped |= kThrow;
    if (key == SDLK_r) start_replay(game);
    if (key == SDLK_n) {
      end_game(game);
      start_game(game);
    }
  }
  return true;
}

static void show_score(SDL_Window* window, const Game* game) {
  const char* note = "arrows steer, Space throws the net, R replays";
  if (game->replays > 0)
    note = game->replay_matched ? "the replay matched exactly" : "the replay differed";
  if (game->player.tick == kRoundTicks) note = "time is up: N starts again";
  if (is_replaying(game)) note = "replay";
  char title[128];
  (void)snprintf(title, sizeof title, "Fishing: you %d, sharks %d (%s)", game->player.netted,
                 game->player.eaten, note);
  SDL_SetWindowTitle(window, title);
}

int main(int count, char* arguments[]) {
  (void)count;
  (void)arguments;
  SDL_Window* window = NULL;
  SDL_Renderer* renderer = NULL;
  SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
  if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
      SDL_CreateWindowAndRenderer(kWidth, kHeight, SDL_WINDOW_RESIZABLE, &window, &renderer) != 0) {
    (void)fprintf(stderr, "fishing: %s\n", SDL_GetError());
    return 1;
  }
  SDL_RenderSetLogicalSize(renderer, kWidth, kHeight);

  static Game game;
  start_game(&game);
  unsigned tapped = 0;
  Uint64 ticks_done = 0;
  while (handle_events(&game, &tapped)) {
    /* After a pause, it does not catch up. */
    const Uint64 ticks_due = SDL_GetTicks64() * kTicksPerSecond / 1000;
    for (Uint64 k = 0; k < SDL_min(ticks_due - ticks_done, 12); ++k) {
      tick_game(&game, keys_down() | tapped);
      tapped = 0;
    }
    ticks_done = ticks_due;
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    SDL_RenderClear(renderer);
    draw_game(renderer, &game);
    show_score(window, &game);
    SDL_Delay(1);
  }
  end_game(&game);
  SDL_Quit();
  return 0;
}
