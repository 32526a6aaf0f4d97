// Stands in for the readers in a build with SHOAL_MODEL_FILES off.
#include "io/assets/figure_file.hpp"
#include "io/assets/mesh_file.hpp"
#include "io/assets/motion_file.hpp"
#include "io/assets/sky_file.hpp"
#include "core/base/error.hpp"

namespace shoal::core {
namespace {

[[noreturn]] void refuse_file(const std::filesystem::path& file) {
  refuse(file.string(),
         "this build reads no model or sky files; build Shoal with -DSHOAL_MODEL_FILES=ON");
}

}  // namespace

MeshFile read_mesh_file(const MeshSource& source) { refuse_file(source.file); }

NodeMotion read_motion_file(const MotionSource& source) { refuse_file(source.file); }

Figure read_figure_file(const FigureSource& source) { refuse_file(source.file); }

Panorama read_sky(std::span<const std::filesystem::path> files) {
  refuse_file(files.empty() ? "the sky" : files.front());
}

}  // namespace shoal::core
