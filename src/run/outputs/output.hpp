#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/image.hpp"
#include "core/base/packing.hpp"
#include "core/sim/simulation.hpp"
#include "io/export/frame_format.hpp"
#include "run/selection.hpp"

namespace shoal::core {

using Warnings = std::vector<std::string>;

/// What each output of a take is made with. All of it outlives them.
struct Production {
  const Simulation& simulation;
  const Selection& selection;
  std::int64_t first_frame;  ///< of this run
  bool has_checkpoint;
  ImageSize size;
};

/// What a resumed take knows of the one before it.
struct Resumption {
  const Model& before;
  const Notes& notes;
  bool has_same_selection;

  /// Refuses to add to an output that is there, if its frames were timed or chosen otherwise.
  void require_match(const Model& now, const std::filesystem::path& output) const;
};

[[noreturn]] void refuse_to_go_on(const std::filesystem::path& output, std::string_view reason);
/// Warns if `next`, the first frame that an output is still owed, is one that this run is past.
void warn_of_gap(const std::filesystem::path& output, std::int64_t next,
                 const Production& production, Warnings& warnings);
bool is_there(const std::filesystem::path& file);

/// What a frame is expected to hold.
struct Crowd {
  double agents = 0;   ///< at once
  double animals = 0;  ///< that ever live, of those with figures
  double dots = 0;     ///< at once, of those without
  double ever = 0;
  double skin_vertices = 0;
};

/// The room that some files will take.
struct Claim {
  std::filesystem::path path;
  double bytes = 0;
  double peak = 0;  ///< how much more of the disk is in use, at most, while they are written
};

/// What the outputs are given of one frame.
struct Excerpt {
  const Frame& whole;  ///< for the camera, so that it moves alike whoever is hidden
  const Frame& frame;  ///< the chosen agents
  std::span<const Skin> skins;
};

/// Where the frames of a take go. Making one refuses what cannot be written, and changes no file.
class Output {
 public:
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  /// Takes over what was written before the checkpoint, or refuses to. It changes no file.
  virtual void go_on(const Resumption& resumption, Warnings& warnings) = 0;
  /// Refuses what its format cannot hold.
  [[nodiscard]] virtual std::vector<Claim> claims(const Crowd& crowd) const = 0;

  [[nodiscard]] virtual bool needs_skins(std::int64_t frame) const = 0;
  /// Call with each frame in turn, chosen or not.
  virtual void write(const Excerpt& excerpt) = 0;
  /// Waits until its frames are on the disk, and adds what `go_on` will need.
  virtual void save(Notes& notes) = 0;
  /// Puts its files in their places, unless it has no frame.
  virtual void finish(Warnings& warnings) = 0;
};

}  // namespace shoal::core
