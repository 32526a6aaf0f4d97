#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "layers.hpp"

namespace shoal::io {

/// A .pvd file gives ParaView the time of each .vtp file beside it. It consists of this header, one
/// entry per file, and the footer.
inline constexpr std::string_view kPvdHeader =
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n<Collection>\n";
std::string pvd_entry(const std::filesystem::path& file, double time);
inline constexpr std::string_view kPvdFooter = "</Collection>\n</VTKFile>\n";

}  // namespace shoal::io
