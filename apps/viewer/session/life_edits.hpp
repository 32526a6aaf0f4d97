#pragma once

#include <vector>

#include "viewer/session/scene_edits.hpp"

/// Edits of all the species of a `life` behavior at once. `behavior` is its index in the scene.
namespace shoal::viewer {

/// The [[species]] tables that it acts on, in order.
std::vector<Table*> actor_tables(Scene& scene, std::size_t behavior);

/// Gives each color the same share.
void set_total_count(Scene& scene, std::size_t behavior, std::int64_t total);
/// Adds or removes the last colors. The total count stays, and so do the other cells of the
/// matrices.
void set_color_count(Scene& scene, std::size_t behavior, std::int64_t colors);

/// A nearby matrix: each cell moves by up to a quarter of the usual range.
Matrix similar_matrix(Matrix matrix, std::uint64_t seed);

/// The acceleration of one species towards one agent of another, at even steps out to `range`.
std::vector<float> force_curve(const Model& model, const Behavior& behavior, SpeciesId self,
                               SpeciesId other, double range);

}  // namespace shoal::viewer
