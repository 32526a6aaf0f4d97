#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/export/delivery.hpp"

namespace shoal::core {

/// The agents and obstacles that appear in a run, collected in one pass over its frames.
struct Cast {
  /// An agent's state in the first frame in which it appears.
  struct Actor {
    std::uint32_t id;
    SpeciesId species;
    float length;  ///< at its full size, in meters
    Vec3 position;
    Quat orientation;
  };

  /// An obstacle, or one of its periodic images in a wrapping world.
  struct Fixture {
    Prop* prop;
    Moment::Piece first;
    bool moves = false;
    std::size_t moments = 0;
  };

  /// Collects only the agents of species for which `listed` is true.
  Cast(const Delivery& delivery, std::vector<bool> listed);

  /// For each agent, its row in the frame, or `kAbsent`.
  [[nodiscard]] std::vector<std::size_t> places_in(const Frame& frame) const;
  /// For each instance, its transform in this frame, if it is present.
  [[nodiscard]] std::vector<std::optional<Affine>> transforms_in(const Moment& moment) const;

  static constexpr std::size_t kAbsent = SIZE_MAX;

  std::vector<bool> is_listed;
  std::vector<Actor> actors;  ///< in id order
  std::vector<Prop> props;    ///< each at its maximum size over the run
  std::vector<Fixture> fixtures;
  bool has_turnover = false;  ///< in any species, listed or not
  std::size_t moments = 0;
  std::int64_t first_frame = 0;
  std::int64_t last_frame = 0;
  Shot first_shot;

 private:
  void meet_agents(const Frame& frame, const Model& model);
  void meet_pieces(const Moment& moment);

  /// Keyed by name and periodic image. Hidden obstacles map to `kAbsent`.
  std::map<std::pair<std::string, std::uint32_t>, std::size_t> fixture_of_;
};

}  // namespace shoal::core
