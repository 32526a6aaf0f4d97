// Flies a built-in flock for 120 steps, and prints where its first agent is.
#include <iostream>
#include <shoal/shoal.hpp>

int main() try {
  shoal::Scene scene = shoal::Scene::load("boids-3d");
  scene.set("behavior.flock.cohesion", 2.0);
  shoal::Simulation simulation(scene);
  simulation.step(120);
  const shoal::Vec3 first = simulation.positions()[0];
  std::cout << first.x << ' ' << first.y << ' ' << first.z << '\n';
} catch (const shoal::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
