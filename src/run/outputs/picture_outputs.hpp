#pragma once

#include <array>
#include <list>
#include <string>
#include <vector>

#include "io/image/film_writer.hpp"
#include "render/renderer.hpp"
#include "run/outputs/reel.hpp"
#include "run/outputs/sequence.hpp"

namespace shoal::core {

inline constexpr std::array<std::string_view, 3> kPictureExtensions = {".png", ".mp4", ".gif"};

/// Whether the extension is one of `kImageExtensions`.
bool is_picture(const std::filesystem::path& path);

/// Parses a size such as "1280x720". Refuses other text, and sides that are out of range.
ImageSize parse_size(const std::string& text);

/// The images and videos of a run. Each frame is rendered once for all of them.
class PictureOutputs final : public Output {
 public:
  PictureOutputs(const std::vector<std::filesystem::path>& paths, const Production& production);

  void go_on(const Resumption& resumption, Warnings& warnings) override;
  [[nodiscard]] std::vector<Claim> claims(const Crowd& crowd) const override;
  [[nodiscard]] bool needs_skins(std::int64_t frame) const override { return draws(frame); }
  void write(const Excerpt& excerpt) override;
  void save(Notes& notes) override;
  void finish(Warnings& warnings) override;

  [[nodiscard]] std::string device_name() const { return renderer_.device_name(); }
  [[nodiscard]] std::int64_t pictures() const { return pictures_; }
  [[nodiscard]] double draw_seconds() const { return draw_seconds_; }

 private:
  /// A video cannot be appended to, so a resumable run keeps its frames in a journal until the end.
  struct Film {
    Film(const std::filesystem::path& name, const FilmSettings& settings,
         const Production& production);

    void finish(Image& picture);

    std::filesystem::path path;
    FilmWriter writer;
    std::optional<Reel> reel;
    bool has_pictures = false;
  };

  [[nodiscard]] bool is_last(std::int64_t frame) const;
  [[nodiscard]] bool draws(std::int64_t frame) const;

  const Production& production_;
  Scenery scenery_;
  Renderer renderer_;
  std::vector<std::filesystem::path> stills_;  ///< of the last frame
  std::vector<Sequence> sequences_;
  std::list<Film> films_;
  Image picture_;
  std::int64_t pictures_ = 0;
  bool has_last_ = false;
  double draw_seconds_ = 0;
};

}  // namespace shoal::core
