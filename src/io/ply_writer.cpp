#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "io/frame_format.hpp"

namespace shoal::core {
namespace {

struct [[gnu::packed]] Vertex {
  std::array<float, 3> position;
  std::array<float, 3> velocity;
  float radius;
  std::uint32_t id;
  std::uint16_t species;
  std::array<std::uint8_t, 3> color;
};

constexpr std::string_view kProperties =
    "property float x\nproperty float y\nproperty float z\n"
    "property float vx\nproperty float vy\nproperty float vz\n"
    "property float radius\nproperty uint id\nproperty ushort species\n"
    "property uchar red\nproperty uchar green\nproperty uchar blue\n";

/// A header is ASCII, and readers split it at spaces.
std::string percent_encode(std::string_view name) {
  std::string out;
  for (const char c : name) {
    const auto code = static_cast<unsigned char>(c);
    out += code > ' ' && code < 0x7f && c != '%' ? std::string(1, c) : fmt::format("%{:02X}", code);
  }
  return out;
}

void write_ply(OutputFile& file, const Frame& frame, const WriteContext& context) {
  const Model& model = context.model;
  file.write(fmt::format(
      "ply\nformat binary_little_endian 1.0\ncomment Shoal: metres, y up\ncomment frame {}\n"
      "comment time {:.15g}\ncomment speed {}\n",
      frame.number, frame.time, model.timing.speed));
  for (std::size_t s = 0; s < model.species.size(); ++s) {
    file.write(fmt::format("comment species {} {}\n", s, percent_encode(model.species[s].name)));
  }
  file.write(fmt::format("element vertex {}\n{}end_header\n", frame.size(), kProperties));

  // Motion blur needs the velocity for a second of output, not of simulated time.
  const auto speed = static_cast<float>(model.timing.speed);
  const MotionData motion(model);
  std::vector<Vertex> vertices;
  for (std::size_t first = 0; first < frame.size(); first += kLightGrain) {
    vertices.resize(std::min(kLightGrain, frame.size() - first));
    for (std::size_t k = 0; k < vertices.size(); ++k) {
      const std::size_t i = first + k;
      const Vec3 p = frame.position[i];
      const Vec3 v = frame.velocity[i];
      vertices[k] = {
          .position = {p.x, p.y, p.z},
          .velocity = {speed * v.x, speed * v.y, speed * v.z},
          .radius = static_cast<float>(motion.traits(frame.species[i], frame.id[i]).radius),
          .id = frame.id[i],
          .species = frame.species[i],
          .color = model.species[frame.species[i]].color};
    }
    file.write(vertices.data(), vertices.size() * sizeof(Vertex));
  }
}

}  // namespace

const FrameFormat kPlyFormat{".ply", "", write_ply};

}  // namespace shoal::core
