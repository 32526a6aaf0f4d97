#ifndef FISHING_DRAW_H
#define FISHING_DRAW_H

#include <SDL.h>

#include "game.h"

enum { kWidth = 1280, kHeight = 720 };

/* Draws the sea from above, with Shoal's own models and obstacles as flat triangles. */
void draw_game(SDL_Renderer* renderer, const Game* game);

#endif
