// Ten seconds of a game at an uneven frame rate: starlings follow a lantern, a player runs through
// them and catches those within reach, and new ones fly in.
#include <array>
#include <cmath>
#include <iostream>
#include <shoal/shoal.hpp>
#include <vector>

namespace {

constexpr std::string_view kScene = R"(
  world = { size = [30, 12, 30], center = [0, 6, 0] }
  species = [{ name = "starling", count = 500, model = "bird", min_speed = 3, max_speed = 7 }]
  target = [{ name = "lantern" }]
  behavior = [{ type = "flock" }, { type = "seek", target = "lantern" }, { type = "avoid" }])";

float distance(shoal::Vec3 a, shoal::Vec3 b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

}  // namespace

int main() try {
  shoal::Simulation swarm(shoal::Scene::parse(kScene));
  swarm.add_obstacle("player", "radius = 1\nposition = [6, 3, 0]");
  const std::array<shoal::Vec3, 3> corners = {{{-3, 0, 0}, {3, 0, 0}, {0, 8, 0}}};
  swarm.add_obstacle("sail", corners, std::array<std::uint32_t, 3>{0, 1, 2});

  std::size_t score = 0;
  for (int frame = 0; frame < 600; ++frame) {
    const auto now = static_cast<float>(swarm.time());
    const shoal::Vec3 player{6 * std::cos(now), 3, 6 * std::sin(now)};
    swarm.move_obstacle("player", player);
    swarm.move_target("lantern", {6 * std::cos(now / 2), 3, -6 * std::sin(now / 2)});
    if (frame == 300) swarm.remove_obstacle("sail");
    swarm.advance(frame % 2 == 0 ? 1.0 / 40 : 1.0 / 120);

    std::vector<std::uint32_t> caught;
    for (std::size_t i = 0; i < swarm.ids().size(); ++i) {
      // A game would draw its model here, by positions()[i], orientations()[i] and phases()[i].
      if (distance(swarm.positions()[i], player) < 1.5) caught.push_back(swarm.ids()[i]);
    }
    swarm.remove(caught);
    swarm.spawn("starling", caught.size());
    score += caught.size();
  }
  std::cout << "caught " << score << " in " << swarm.time() << " s; " << swarm.ids().size()
            << " are in the air\n";
} catch (const shoal::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
