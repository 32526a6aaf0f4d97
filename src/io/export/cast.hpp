#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/export/delivery.hpp"

namespace shoal::core {

/// Who and what appears in a take, as found by playing it once.
struct Cast {
  /// An agent, as it is when it is first seen.
  struct Actor {
    std::uint32_t id;
    SpeciesId species;
    float length;  ///< at its full size, in meters
    Vec3 position;
    Quat orientation;
  };

  /// A prop, or a further image of it.
  struct Fixture {
    Prop* prop;
    Moment::Piece first;
    bool moves = false;
    std::size_t moments = 0;
  };

  /// The actors are the agents of the species that `is_listed`.
  Cast(const Delivery& delivery, std::vector<bool> listed);

  /// For each actor, its place in the frame, or `kAbsent`.
  [[nodiscard]] std::vector<std::size_t> places_in(const Frame& frame) const;
  /// For each fixture, where it stands, if it is there.
  [[nodiscard]] std::vector<std::optional<Affine>> transforms_in(const Moment& moment) const;

  static constexpr std::size_t kAbsent = SIZE_MAX;

  std::vector<bool> is_listed;
  std::vector<Actor> actors;  ///< in id order
  std::vector<Prop> props;    ///< each as large as it ever is
  std::vector<Fixture> fixtures;
  bool has_turnover = false;  ///< whether the agents, listed or not, differ between moments
  std::size_t moments = 0;
  std::int64_t first_frame = 0;
  std::int64_t last_frame = 0;
  Shot first_shot;

 private:
  void meet_agents(const Frame& frame, const Model& model);
  void meet_pieces(const Moment& moment);

  /// By name and image. A piece that does not show has `kAbsent`.
  std::map<std::pair<std::string, std::uint32_t>, std::size_t> fixture_of_;
};

}  // namespace shoal::core
