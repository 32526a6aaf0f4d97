// Stands in for OpenVDB in a build with SHOAL_SURFACES off, where no surface is accepted.
#include "visual/isosurface/contour.hpp"

namespace shoal::core::skin {

bool can_contour() { return false; }

Contour contour(std::span<const Cell> /*blocks*/,
                const std::function<void(std::size_t, Samples)>& /*sample*/,
                const Workers& /*workers*/) {
  return {};
}

}  // namespace shoal::core::skin
