#include "run/outputs/output_format.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "run/outputs/image_outputs.hpp"

namespace shoal::run {
namespace {

std::vector<std::pair<std::string_view, OutputFormat>> data_formats(bool has_surfaces) {
  std::vector<std::pair<std::string_view, OutputFormat>> all;
  for (const io::FrameFormat* format :
       {&io::kAgentTableFormat, has_surfaces ? &io::kSurfacePlyFormat : &io::kPlyFormat,
        &io::kPrtFormat, &io::kVtpFormat, &io::kObjFormat}) {
    all.emplace_back(format->extension, OutputFormat{.frames = format});
  }
  all.emplace_back(".pvd", OutputFormat{.frames = &io::kVtpFormat, .is_collection = true});
  for (const io::SceneFormat* format : {&io::kUsdFormat, &io::kGlbFormat, &io::kGsdFormat}) {
    all.emplace_back(format->extension, OutputFormat{.scene = format});
  }
  return all;
}

OutputFormat find_format(const std::filesystem::path& path, bool has_surfaces, bool is_final) {
  const std::string extension = lower_case(path.extension().string());
  std::string known;
  for (const auto& [name, format] : data_formats(has_surfaces)) {
    const bool is_usable = has_surfaces || format.frames != &io::kObjFormat;
    if (name == extension && is_usable) return format;
    if (name == extension) {
      refuse(path.string(),
             "this format holds surfaces, and the scene has none; add a [[surface]]");
    }
    if (is_usable) known += fmt::format("{}{}", known.empty() ? "" : ", ", name);
  }
  if (is_image_or_video(path) && !is_final) return {};
  if (is_image_or_video(path)) {
    refuse(path.string(), "this output holds data; use one of {}, or give the picture to --out",
           known);
  }
  if (extension.starts_with(".usd")) refuse(path.string(), "USD is written as text; use .usda");
  refuse(path.string(),
         "the extension names no format; use one of {} for data, and {} for pictures", known,
         list_choices({kImageExtensions.begin(), kImageExtensions.end()}));
}

}  // namespace

OutputFormat format_of(const std::filesystem::path& path, bool has_surfaces, bool is_final) {
  const OutputFormat format = find_format(path, has_surfaces, is_final);
  const bool is_sequence = FilePattern(path).is_sequence();
  const bool holds_frames = format.frames != nullptr && !format.is_collection;
  if (is_sequence && !holds_frames && lower_case(path.extension().string()) != ".png") {
    refuse(path.string(), "{} is one file for the whole run; leave # out of its name",
           is_image_or_video(path) ? "a video" : "this");
  }
  if (is_final && format.is_collection) refuse(path.string(), "this lists many frames; use .vtp");
  if (!is_final && !is_sequence && holds_frames && format.frames->header == nullptr) {
    refuse(path.string(),
           "a {0} file holds one frame; put #### in the name, as in {1}.####{0}, or use --final",
           format.frames->extension, path.stem().string());
  }
  return format;
}

std::vector<std::string> known_extensions() {
  std::vector<std::string> all = {".json", ".shoal", ".toml"};
  all.insert(all.end(), kImageExtensions.begin(), kImageExtensions.end());
  for (const auto& [name, format] : data_formats(true)) all.emplace_back(name);
  return all;
}

}  // namespace shoal::run
