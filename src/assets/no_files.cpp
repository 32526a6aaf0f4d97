// Stands in for the readers in a build with SHOAL_MODEL_FILES off.
#include "assets/mesh_file.hpp"
#include "assets/motion_file.hpp"
#include "base/error.hpp"

namespace shoal::core {
namespace {

[[noreturn]] void refuse_file(const std::filesystem::path& file) {
  refuse(file.string(), "this build reads no model files; build Shoal with -DSHOAL_MODEL_FILES=ON");
}

}  // namespace

MeshFile read_mesh_file(const MeshSource& source) { refuse_file(source.file); }

NodeMotion read_motion_file(const MotionSource& source) { refuse_file(source.file); }

}  // namespace shoal::core
