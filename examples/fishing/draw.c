#include "draw.h"

#include <math.h>

enum { kPixelsPerMeter = 20, kMaxInstances = 2048, kMaxObstacles = 16, kSegments = 32 };

typedef struct Instance {
  float transform[12];
  float color[3];
  uint32_t pose;
} Instance;

static SDL_FPoint to_screen(float x, float y) {
  return (SDL_FPoint){kWidth / 2.0F + kPixelsPerMeter * x, kHeight / 2.0F - kPixelsPerMeter * y};
}

static Uint8 to_srgb(float linear) { return (Uint8)(255 * sqrtf(fminf(fmaxf(linear, 0), 1))); }

static float dot(const float* a, const float* b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static SDL_Vertex shade(const shoal_mesh* mesh, const Instance* instance, size_t index) {
  const size_t at = 3 * (instance->pose * mesh->vertex_count + index);
  const float* m = instance->transform;
  const float* normal = &mesh->normals[at];
  const float sun =
      (0.8F * dot(m + 8, normal) + 0.4F * dot(m + 4, normal) - 0.4F * dot(m, normal)) /
      sqrtf(m[2] * m[2] + m[6] * m[6] + m[10] * m[10]);
  Uint8 rgb[3];
  for (int k = 0; k < 3; ++k)
    rgb[k] = to_srgb(instance->color[k] * (0.45F + 0.55F * fmaxf(sun, 0)));
  const float* p = &mesh->positions[at];
  return (SDL_Vertex){.position = to_screen(dot(m, p) + m[3], dot(m + 4, p) + m[7]),
                      .color = {rgb[0], rgb[1], rgb[2], 255}};
}

/* There is no depth buffer, so it draws only the triangles that face up. */
static void draw_mesh(SDL_Renderer* renderer, const shoal_mesh* mesh, const Instance* instance) {
  for (size_t first = 0; first < mesh->index_count; first += 3) {
    SDL_Vertex v[3];
    for (size_t k = 0; k < 3; ++k) v[k] = shade(mesh, instance, mesh->indices[first + k]);
    const float area = (v[1].position.x - v[0].position.x) * (v[2].position.y - v[0].position.y) -
                       (v[2].position.x - v[0].position.x) * (v[1].position.y - v[0].position.y);
    if (area < 0) SDL_RenderGeometry(renderer, NULL, v, 3, NULL, 0);
  }
}

/* A fish is thin from above, so it may be drawn wider. */
static void draw_species(SDL_Renderer* renderer, shoal_simulation* sea, uint32_t index, int detail,
                         float widening) {
  static Instance instances[kMaxInstances];
  const shoal_instances arrays = {.transform = {instances[0].transform, sizeof(Instance)},
                                  .color = {instances[0].color, sizeof(Instance)},
                                  .pose = {&instances[0].pose, sizeof(Instance)}};
  shoal_species species;
  size_t count = 0;
  check(shoal_get_species(sea, index, &species));
  check(shoal_write_instances(sea, species.name, &arrays, kMaxInstances, &count));
  for (size_t k = 0; k < count; ++k) {
    for (int row = 0; row < 3; ++row) instances[k].transform[4 * row] *= widening;
    draw_mesh(renderer, &species.model[detail], &instances[k]);
  }
}

/* The first obstacle is the hull, which gets a better shape. */
static void draw_rocks(SDL_Renderer* renderer, shoal_simulation* sea) {
  shoal_obstacle obstacles[kMaxObstacles];
  size_t count = 0;
  check(shoal_get_obstacles(sea, obstacles, kMaxObstacles, &count));
  for (size_t k = 1; k < count; ++k) {
    Instance instance = {.color = {0.5F, 0.42F, 0.28F}};
    SDL_memcpy(instance.transform, obstacles[k].transform, sizeof instance.transform);
    draw_mesh(renderer, &obstacles[k].mesh, &instance);
  }
}

/* A convex outline, in meters ahead of the boat and to its left. */
static void draw_on_boat(SDL_Renderer* renderer, const Player* boat, const SDL_FPoint* outline,
                         int count, SDL_Color color) {
  const float c = cosf(boat->heading);
  const float s = sinf(boat->heading);
  SDL_Vertex fan[3] = {{.color = color}, {.color = color}, {.color = color}};
  for (int k = 0; k < count; ++k) {
    fan[1] = fan[2];
    fan[k == 0 ? 0 : 2].position =
        to_screen(boat->position[0] + c * outline[k].x - s * outline[k].y,
                  boat->position[1] + s * outline[k].x + c * outline[k].y);
    if (k >= 2) SDL_RenderGeometry(renderer, NULL, fan, 3, NULL, 0);
  }
}

static void draw_boat(SDL_Renderer* renderer, const Player* boat) {
  const SDL_FPoint hull[] = {{2.1F, 0},      {1.2F, 0.65F}, {0, 0.85F},    {-1.7F, 0.7F},
                             {-1.7F, -0.7F}, {0, -0.85F},   {1.2F, -0.65F}};
  const SDL_FPoint cabin[] = {{0.5F, 0.4F}, {-0.7F, 0.5F}, {-0.7F, -0.5F}, {0.5F, -0.4F}};
  draw_on_boat(renderer, boat, hull, SDL_arraysize(hull), (SDL_Color){214, 69, 52, 255});
  draw_on_boat(renderer, boat, cabin, SDL_arraysize(cabin), (SDL_Color){250, 246, 235, 255});
}

/* It opens as it flies, and fades once it has landed. */
static void draw_net(SDL_Renderer* renderer, const Player* player) {
  const float age = (float)player->net_ticks / kNetTicks;
  if (age > 2) return;
  const float flown = fminf(age, 1);
  const float x = player->position[0] + flown * (player->net[0] - player->position[0]);
  const float y = player->position[1] + flown * (player->net[1] - player->position[1]);
  SDL_FPoint rim[kSegments];
  for (int k = 0; k < kSegments; ++k) {
    const float angle = 6.2831853F * (float)k / kSegments;
    rim[k] = to_screen(x + flown * kNetRadius * cosf(angle), y + flown * kNetRadius * sinf(angle));
  }
  SDL_SetRenderDrawColor(renderer, 255, 255, 255, (Uint8)(200 * fminf(2 - age, 1)));
  for (int k = 0; k < kSegments; ++k) {
    const int others[] = {k + 1, k % 2 == 0 ? kSegments - k : k,
                          k % 2 == 0 ? 3 * kSegments / 2 - k : k};
    for (int j = 0; j < 3; ++j) {
      const SDL_FPoint to = rim[others[j] % kSegments];
      SDL_RenderDrawLineF(renderer, rim[k].x, rim[k].y, to.x, to.y);
    }
  }
}

static void draw_bar(SDL_Renderer* renderer, int row, int width, SDL_Color color) {
  SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
  SDL_RenderFillRect(renderer, &(SDL_Rect){0, 7 * row, width, 6});
}

void draw_game(SDL_Renderer* renderer, const Game* game) {
  const Player* player = &game->player;
  const SDL_Color deep =
      is_replaying(game) ? (SDL_Color){44, 40, 70, 255} : (SDL_Color){8, 62, 104, 255};
  const SDL_Color shallow =
      is_replaying(game) ? (SDL_Color){92, 80, 122, 255} : (SDL_Color){22, 128, 158, 255};
  const SDL_Vertex water[] = {
      {{0, 0}, shallow, {0, 0}}, {{2 * kWidth, 0}, deep, {0, 0}}, {{0, 2 * kHeight}, deep, {0, 0}}};
  SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
  SDL_RenderGeometry(renderer, NULL, water, 3, NULL, 0);
  draw_species(renderer, game->sea, 0, 1, 2);
  draw_species(renderer, game->sea, 1, 0, 1);
  draw_rocks(renderer, game->sea);
  draw_boat(renderer, player);
  draw_net(renderer, player);
  draw_bar(renderer, 0, kWidth - kWidth * player->tick / kRoundTicks,
           (SDL_Color){255, 255, 255, 150});
  draw_bar(renderer, 1, player->netted, (SDL_Color){255, 214, 107, 255});
  draw_bar(renderer, 2, player->eaten, (SDL_Color){20, 26, 34, 255});
  SDL_RenderPresent(renderer);
}
