// Stands in for the viewer in a build with SHOAL_VIEWER off.
#include "core/base/error.hpp"
#include "viewer/viewer.hpp"

namespace shoal::viewer {

void view(const ViewRequest& /*request*/, const std::function<bool()>& /*is_to_stop*/) {
  refuse("view",
         "this build has no window; use `shoal run --out`, or build with -DSHOAL_VIEWER=ON");
}

}  // namespace shoal::viewer
