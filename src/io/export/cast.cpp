#include "io/export/cast.hpp"

#include <algorithm>

namespace shoal::core {

Cast::Cast(const Delivery& delivery, std::vector<bool> listed)
    : is_listed(std::move(listed)), props(delivery.props) {
  std::vector<std::uint32_t> ids;
  delivery.play([&](const Moment& moment) {
    const Frame& frame = moment.frame;
    if (moments++ == 0) {
      first_frame = frame.number;
      first_shot = moment.shot;
    }
    last_frame = frame.number;
    if (frame.id != ids) {
      has_turnover = moments > 1;
      ids = frame.id;
      meet_agents(frame, delivery.model);
    }
    meet_pieces(moment);
  });
}

void Cast::meet_agents(const Frame& frame, const Model& model) {
  const MotionData motion(model);
  const std::ptrdiff_t known = std::ssize(actors);
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const SpeciesId species = frame.species[i];
    if (!is_listed[species] ||
        std::ranges::binary_search(std::span(actors).first(known), frame.id[i], {}, &Actor::id)) {
      continue;
    }
    const Species& kind = model.species[species];
    const double length =
        kind.length > 0 ? kind.length : 2 * motion.traits(species, frame.id[i]).radius;
    actors.push_back({frame.id[i], species, static_cast<float>(length), frame.position[i],
                      frame.orientation.empty() ? Quat() : frame.orientation[i]});
  }
  std::ranges::inplace_merge(actors, actors.begin() + known, {}, &Actor::id);
}

void Cast::meet_pieces(const Moment& moment) {
  for (const Moment::Piece& piece : moment.pieces) {
    const auto [entry, is_new] = fixture_of_.try_emplace({piece.name, piece.image}, kAbsent);
    if (is_new) {
      const auto prop = std::ranges::find(props, piece.name, &Prop::name);
      if (prop == props.end()) continue;
      entry->second = fixtures.size();
      fixtures.push_back({&*prop, piece});
    }
    if (entry->second == kAbsent) continue;
    Fixture& fixture = fixtures[entry->second];
    ++fixture.moments;
    Prop& prop = *fixture.prop;
    grow_to_fit(prop, piece);
    fixture.moves = fixture.moves || transform_of(prop, fixture.first) != transform_of(prop, piece);
  }
}

std::vector<std::size_t> Cast::places_in(const Frame& frame) const {
  std::vector<std::size_t> places(actors.size(), kAbsent);
  for (std::size_t k = 0, i = 0; k < actors.size(); ++k) {
    while (i < frame.size() && frame.id[i] < actors[k].id) ++i;
    if (i < frame.size() && frame.id[i] == actors[k].id) places[k] = i;
  }
  return places;
}

std::vector<std::optional<Affine>> Cast::transforms_in(const Moment& moment) const {
  std::vector<std::optional<Affine>> transforms(fixtures.size());
  for (const Moment::Piece& piece : moment.pieces) {
    const std::size_t k = fixture_of_.at({piece.name, piece.image});
    if (k != kAbsent) transforms[k] = transform_of(*fixtures[k].prop, piece);
  }
  return transforms;
}

}  // namespace shoal::core
