// A Tom Mohr save is a zip of particles.tsv, matrix.tsv and physics.toml, any of which may be
// missing. Its force law is `life` with default keys, in the unit square.
#include "io/import/mohr_save.hpp"

#include <algorithm>
#include <optional>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/scene/scene_keys.hpp"
#include "core/scene/scene_reader.hpp"
#include "io/import/matrix_table.hpp"
#include "io/import/scene_text.hpp"
#include "io/import/zip_archive.hpp"
#include "io/points/text_table_reader.hpp"

namespace shoal::io {
namespace {

using scene_text::line;
using scene_text::rounded;

constexpr std::uint64_t kMaxParticlesBytes = 500'000'000;
constexpr std::uint64_t kMaxPhysicsBytes = 100'000;
constexpr std::size_t kDefaultCount = 10'000;
constexpr std::size_t kDefaultKinds = 6;
constexpr double kBodyRadius = 0.0014;  // one pixel at the default image size

struct PhysicsKeys : Schema {
  Key boundaries = add({.name = "boundaries",
                        .kinds = kChoice,
                        .choices = {"periodic", "clamped"},
                        .default_value = "periodic"});
  Key radius = add({.name = "radius", .default_value = 0.02, .bounds = {kPositive.low, 1e3}});
  Key friction = add({.name = "friction", .default_value = 0.85, .bounds = kFraction});
  Key force = add({.name = "force", .default_value = 1, .bounds = {-1e6, 1e6}});
};

struct Save {
  Table physics;
  bool has_physics = false;
  std::optional<Matrix> matrix;
  std::vector<AgentRow> particles;
  std::size_t kinds = kDefaultKinds;
};

std::optional<AgentRows> find_particles(const ZipArchive& archive, AgentReadOptions layout) {
  const auto entry = archive.read_text("particles.tsv", kMaxParticlesBytes);
  if (!entry) return std::nullopt;
  layout.columns.emplace("species", "color");
  return read_text_table(entry->text, entry->source, layout);
}

void require_unit_square(const AgentRows& particles) {
  for (const AgentRow& row : particles.rows) {
    const auto [low, high] = std::minmax(row.motion[0], row.motion[1]);
    if (low >= 0 && high <= 1) continue;
    refuse(particles.origin(row),
           "this particle is outside the square from 0 to 1, so the save is of another layout; "
           "scale the positions, or take particles.tsv out of the zip");
  }
}

Save read_save(const ZipArchive& archive, const std::string& source) {
  Save save{.physics = Table(keys_of<PhysicsKeys>(), "physics", source)};
  if (const auto entry = archive.read_text("physics.toml", kMaxPhysicsBytes)) {
    read_keys(save.physics, entry->text, entry->source);
    save.has_physics = true;
  }
  if (const auto entry = archive.read_text("matrix.tsv", kMaxSheetBytes)) {
    save.matrix = read_matrix_table(read_sheet(entry->text, entry->source)).matrix;
    save.kinds = save.matrix->rows();
  }

  AgentReadOptions layout{.dimensions = 2};
  while (layout.species.size() < (save.matrix ? save.kinds : kMaxSpecies)) {
    layout.species.push_back(std::to_string(layout.species.size()));
  }
  if (std::optional<AgentRows> particles = find_particles(archive, layout)) {
    require_unit_square(*particles);
    save.particles = std::move(particles->rows);
  } else if (!save.has_physics && !save.matrix) {
    refuse(source,
           "this zip has no particles.tsv, matrix.tsv or physics.toml, so it is not a save of Tom "
           "Mohr's; if it is a spreadsheet, save it as CSV");
  }
  if (!save.matrix && !save.particles.empty()) {
    save.kinds = std::ranges::max(save.particles, {}, &AgentRow::species).species + 1;
  }
  return save;
}

std::vector<std::string> unset_keys(const Table& physics) {
  const auto& keys = keys_of<PhysicsKeys>();
  std::vector<std::string> names;
  for (const Key key : {keys.boundaries, keys.radius, keys.friction, keys.force}) {
    if (!physics.is_set(key)) names.emplace_back(keys[key].name);
  }
  return names;
}

std::vector<std::string> import_notes(const Save& save, bool wraps, bool names_file) {
  std::vector<std::string> notes = {
      "Lengths are his, so the world is the unit square. The law is his too.",
      "Approximated: a save does not hold the step, so this is his default."};
  if (!wraps) {
    notes.emplace_back(
        "Approximated: a wall here takes away a particle's speed into it, which his keep.");
  }
  if (!save.has_physics) {
    notes.emplace_back(
        "The save has no physics.toml, so the boundary, radius, friction and force are his "
        "defaults.");
  } else if (const std::vector<std::string> unset = unset_keys(save.physics); !unset.empty()) {
    notes.push_back(fmt::format("physics.toml does not give {}, so his default stands in.",
                                list_choices(unset)));
  }
  if (!save.matrix) notes.emplace_back("The save has no matrix.tsv, so the matrix is random.");

  const std::string particles = pluralize(save.particles.size(), "particle");
  if (save.particles.empty()) {
    notes.emplace_back("The save has no particles, so these start at random.");
  } else if (names_file) {
    notes.push_back(fmt::format(
        "world.agents reads the {} from the save itself, so keep that file. Without that line, as "
        "many start at random.",
        particles));
  } else {
    notes.push_back(fmt::format(
        "The save has {}, but the scene has no file to name for them, so as many start at random. "
        "To start from his, set world.agents to the zip.",
        particles));
  }
  return notes;
}

std::string world_keys(bool wraps, const std::string& agents) {
  return (wraps ? line("size", "1")
                : line("size", rounded(1 + 2 * kBodyRadius), "with room for a body all round")) +
         line("center", "[0.5, 0.5]") + line("boundary", quote(wraps ? "wrap" : "walls")) +
         (agents.empty() ? "" : line("agents", quote(agents)));
}

std::string life_keys(const Save& save) {
  const auto& keys = keys_of<PhysicsKeys>();
  const double radius = save.physics.number(keys.radius);
  const double force = save.physics.number(keys.force);
  const std::string drag = scene_text::drag_from_retention(save.physics.number(keys.friction), 60);
  const std::string law =
      line("radius", Value(radius).to_toml()) +
      line("strength", scene_text::strength_after_drag(radius * force, drag, 0.02),
           fmt::format("the radius times his force of {}, and more for the drag", force));
  if (!save.matrix) {
    return law + line("matrix", quote("random")) +
           line("matrix_seed", "1", "each seed is another world");
  }
  return law + "# A row is how that species reacts to each one. Positive attracts.\n" +
         scene_text::matrix("matrix", *save.matrix);
}

}  // namespace

std::string import_mohr_save(std::string_view zip, const std::string& source,
                             const std::filesystem::path& file) {
  const Save save = read_save(ZipArchive(zip, source), source);
  const auto& keys = keys_of<PhysicsKeys>();
  const bool wraps = save.physics.text(keys.boundaries) == "periodic";
  const double friction = save.physics.number(keys.friction);
  const std::string agents = !save.particles.empty() && is_utf8(file.string()) ? file.string() : "";

  return fmt::format(
      R"({opening}
[world]
dimensions = 2
{world}
[time]
step = 0.02
speed = 1.2              # two steps to a frame, at 30 frames a second
duration = 24

[[species]]
name = "particle"
count = {count}
{kinds}{drag}radius = {body}

[[behavior]]
type = "life"
{life}
{look})",
      fmt::arg("opening", scene_text::header_comment("A save of Tom Mohr's Particle Life", source,
                                                     import_notes(save, wraps, !agents.empty()))),
      fmt::arg("world", world_keys(wraps, agents)),
      fmt::arg("count", save.particles.empty() ? kDefaultCount : save.particles.size()),
      fmt::arg("kinds", line("kinds", std::to_string(save.kinds), "his color 0 is particle1")),
      fmt::arg("drag", line("drag", scene_text::drag_from_retention(friction, 60),
                            fmt::format("-60 ln(his friction of {})", friction))),
      fmt::arg("body", kBodyRadius), fmt::arg("life", life_keys(save)),
      fmt::arg("look", scene_text::kLook));
}

AgentRows read_mohr_particles(std::string_view zip, const std::string& source,
                              AgentReadOptions layout) {
  std::optional<AgentRows> particles = find_particles(ZipArchive(zip, source), std::move(layout));
  if (!particles) {
    refuse(source, "this zip has no particles.tsv; use a CSV table, or a save of Tom Mohr's");
  }
  return std::move(*particles);
}

}  // namespace shoal::io
