#include "io/gltf/glb_document.hpp"

#include <fmt/core.h>

#include "io/export/scene_format.hpp"

namespace shoal::io::glb {
namespace {

std::size_t padding_after(std::uint64_t size) { return (4 - size % 4) % 4; }

}  // namespace

std::size_t Document::add(std::string_view array, std::string_view json) {
  Array& list = arrays_[std::string(array)];
  if (list.count > 0) list.items += ',';
  list.items += json;
  return list.count++;
}

std::size_t Document::add_view(const platform::SpillFile::Stream& stream) {
  views_.push_back(&stream);
  const std::uint64_t offset = buffer_size_;
  buffer_size_ += stream.size() + padding_after(stream.size());
  return add("bufferViews", fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}}})", offset,
                                        stream.size()));
}

std::size_t Document::add_accessor(const platform::SpillFile::Stream& stream,
                                   const AccessorType& accessor_type, std::string_view extra_json) {
  return add(
      "accessors",
      fmt::format(
          R"({{"bufferView":{},"type":"{}","componentType":{},"count":{}{}{}}})", add_view(stream),
          accessor_type.type, accessor_type.component, stream.size() / accessor_type.bytes,
          accessor_type.component == kUnorm8.component ? R"(,"normalized":true)" : "", extra_json));
}

std::size_t Document::add_positions(const std::vector<Vec3>& positions) {
  Aabb box;
  for (const Vec3 position : positions) box.include(to_vec3d(position));
  return add_accessor(positions, kFloat3,
                      fmt::format(R"(,"min":[{},{},{}],"max":[{},{},{}])", box.low.x, box.low.y,
                                  box.low.z, box.high.x, box.high.y, box.high.z));
}

void Document::add_root(const Vec3d& origin) {
  first_root_ =
      add("nodes", fmt::format(R"({{"name":"Origin","translation":[{},{},{}],"children":[{}]}})",
                               origin.x, origin.y, origin.z, list_roots()));
}

std::string Document::list_roots() const {
  std::string list = std::to_string(first_root_);
  for (std::size_t node = first_root_ + 1; node < arrays_.at("nodes").count; ++node)
    list += fmt::format(",{}", node);
  return list;
}

std::string Document::json() const {
  std::string text = R"({"asset":{"version":"2.0","generator":"Shoal"})";
  std::string animation;
  for (const auto& [name, array] : arrays_) {
    (name == "channels" || name == "samplers" ? animation : text) +=
        fmt::format(R"(,"{}":[{}])", name, array.items);
  }
  if (!animation.empty()) text += fmt::format(R"(,"animations":[{{"name":"Take"{}}}])", animation);
  text += R"(,"scene":0,"scenes":[{"nodes":[)" + list_roots();
  text += fmt::format(R"(]}}],"buffers":[{{"byteLength":{}}}]}})", buffer_size_);
  return text.append(padding_after(text.size()), ' ');
}

void Document::write_to(platform::ByteSink& file) const {
  const std::string text = json();
  constexpr std::uint64_t kHeaders = 28;
  const std::uint64_t total = kHeaders + text.size() + buffer_size_;
  if (static_cast<double>(total) > kMaxGlbBytes) {
    throw Error(path_.string() + ": a GLB cannot hold over 4 GB; write fewer frames, or use .usda");
  }
  const auto put = [&](std::uint64_t number) {
    file.write(bytes_of(static_cast<std::uint32_t>(number)));
  };
  file.write("glTF");
  put(2);
  put(total);
  put(text.size());
  file.write("JSON");
  file.write(text);
  put(buffer_size_);
  file.write({"BIN\0", 4});
  for (const platform::SpillFile::Stream* view : views_) {
    view->copy_to(file);
    file.write(std::string(padding_after(view->size()), '\0'));
  }
}

}  // namespace shoal::io::glb
