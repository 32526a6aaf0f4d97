// Fuzzes restoring a snapshot.
#include "core/scene/scene_reader.hpp"
#include "core/sim/simulation.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  static const AssetLoader no_files;
  Simulation simulation(parse_scene("", "fuzz"), {.threads = 1}, {no_files});
  simulation.start();
  const std::string repaired = with_checksum(bytes);
  try {
    simulation.roll_back(std::as_bytes(std::span(repaired)));
  } catch (const Error& error) {
    throw InputError(error.what());  // a record that is cut short throws the base class
  }
}

}  // namespace shoal::core::fuzz
