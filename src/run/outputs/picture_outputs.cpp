#include "run/outputs/picture_outputs.hpp"

#include <algorithm>
#include <chrono>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/stream/compression.hpp"
#include "io/image/png_writer.hpp"
#include "io/file_loader.hpp"

namespace shoal::core {
namespace {

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

}  // namespace

bool is_picture(const std::filesystem::path& path) {
  return std::ranges::count(kPictureExtensions, extension_of(path)) > 0;
}

ImageSize parse_size(const std::string& text) {
  constexpr int kLongestSide = 16384;
  const std::string where = "--size " + text;
  const std::string lower = lower_case(text);
  const std::size_t cross = lower.find('x');
  const auto side = [&](std::string_view digits) {
    digits = trim(digits);
    if (digits.empty() || cross == std::string::npos ||
        digits.find_first_not_of("0123456789") != std::string::npos) {
      refuse(where, "write the width and the height in pixels, such as 1280x720");
    }
    const std::int64_t pixels = parse_integer(digits).value_or(0);
    if (pixels < 1 || pixels > kLongestSide) {
      refuse(where, "no picture has that size; use 1 to {} pixels each way", kLongestSide);
    }
    return static_cast<int>(pixels);
  };
  return {side(lower.substr(0, cross)), side(lower.substr(cross + 1))};
}

PictureOutputs::Film::Film(const std::filesystem::path& name, const FilmSettings& settings,
                           const Production& production)
    : path(name), writer(name, settings) {
  if (is_stream(name)) return;
  reel.emplace(name, fmt::format("a film of {}x{}", settings.size.width, settings.size.height),
               production);
}

void PictureOutputs::Film::finish(Image& picture) {
  if (reel && reel->draft.size() > 0) {
    reel->draft.for_each_record([&](std::string_view record) {
      if (!expand(record, 4, std::as_writable_bytes(std::span(picture.rgba)))) {
        throw Error(Draft::path_for(path).string() + ": this is damaged; start the run again");
      }
      writer.write(picture);
    });
  } else if (!has_pictures) {
    return;
  }
  writer.commit();
}

PictureOutputs::PictureOutputs(const std::vector<std::filesystem::path>& paths,
                               const Production& production)
    : production_(production),
      scenery_(production.simulation.scene(), production.simulation.model(), file_loader(),
               production.simulation.workers()),
      renderer_(production.simulation.scene(), production.simulation.model(), scenery_,
                production.size, production.simulation.workers(),
                production.simulation.options().device) {
  const Selection& selection = production.selection;
  const FilmSettings settings{
      production.size,
      production.simulation.model().timing.fps / static_cast<double>(selection.every()),
      selection.count_from(production.first_frame), scenery_.look.is_transparent};
  for (const std::filesystem::path& path : paths) {
    const FilePattern name(path);
    if (extension_of(path) != ".png") {
      films_.emplace_back(path, settings, production);
    } else if (name.is_sequence()) {
      sequences_.emplace_back(name, production);
    } else {
      stills_.push_back(path);
    }
  }
}

void PictureOutputs::go_on(const Resumption& resumption, Warnings& warnings) {
  for (const Sequence& sequence : sequences_) sequence.go_on(resumption);
  for (Film& film : films_) {
    if (film.reel) film.reel->go_on_or_refuse(resumption, warnings);
  }
  if (const auto note = resumption.notes.find("renderer"); note != resumption.notes.end()) {
    Unpacker in(note->second);
    renderer_.restore(in);
  }
}

std::vector<Claim> PictureOutputs::claims(const Crowd& /*counts*/) const {
  const double pixels = static_cast<double>(production_.size.width) * production_.size.height;
  const auto frames =
      static_cast<double>(production_.selection.count_from(production_.first_frame));
  // Bytes per pixel, as measured on the built-in scenes.
  constexpr double kPng = 0.8;
  constexpr double kGif = 0.25;
  constexpr double kMp4 = 0.04;
  std::vector<Claim> claims;
  for (const std::filesystem::path& still : stills_)
    claims.push_back({still, kPng * pixels, kPng * pixels});
  for (const Sequence& sequence : sequences_) claims.push_back(sequence.claim(kPng * pixels));
  for (const Film& film : films_) {
    if (!film.reel) continue;
    const double bytes = frames * pixels * (extension_of(film.path) == ".gif" ? kGif : kMp4);
    claims.push_back(
        {film.path, bytes, bytes + (film.reel->draft.is_kept() ? frames * pixels * kPng : 0)});
  }
  return claims;
}

bool PictureOutputs::is_last(std::int64_t frame) const {
  return production_.selection.count_from(frame + 1) == 0;
}

bool PictureOutputs::draws(std::int64_t frame) const {
  return production_.selection.has_frame(frame) &&
         (!films_.empty() || !sequences_.empty() || is_last(frame));
}

void PictureOutputs::write(const Excerpt& excerpt) {
  const auto& [whole, frame, skins] = excerpt;
  const auto start = std::chrono::steady_clock::now();
  renderer_.watch_part(whole, frame);
  if (!draws(frame.number)) return;
  renderer_.draw(frame, skins, picture_);
  draw_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  ++pictures_;

  for (Film& film : films_) {
    if (!film.reel || !film.reel->draft.is_kept()) {
      film.writer.write(picture_);
      film.has_pictures = true;
    } else if (film.reel->admits(frame.number)) {
      film.reel->draft.add_record(compress(bytes_of(picture_.rgba), 4));
    }
  }
  const bool has_alpha = scenery_.look.is_transparent;
  for (Sequence& sequence : sequences_) write_png(sequence.next(frame.number), picture_, has_alpha);
  has_last_ = is_last(frame.number);
  if (!has_last_) return;
  for (const std::filesystem::path& still : stills_) write_png(still, picture_, has_alpha);
}

void PictureOutputs::save(Notes& notes) {
  for (Sequence& sequence : sequences_) sequence.sync();
  for (Film& film : films_) {
    if (film.reel) film.reel->save(notes);
  }
  Packer out;
  renderer_.save(out);
  notes["renderer"] = out.bytes;
}

void PictureOutputs::finish(Warnings& warnings) {
  const auto [width, height] = production_.size;
  picture_ = {width, height, std::vector<std::uint8_t>(std::size_t{4} * width * height)};
  for (Film& film : films_) film.finish(picture_);
  for (const Sequence& sequence : sequences_) sequence.warn_of_leftovers(warnings);
  if (production_.selection.count_from(production_.first_frame) == 0) {
    warnings.emplace_back("no frame is left in this run, so no new picture was made");
  } else if (!has_last_) {
    for (const std::filesystem::path& still : stills_) {
      warnings.push_back(still.string() + " was not written, as it is of the last frame");
    }
  }
}

}  // namespace shoal::core
