#include "io/assets/gltf/gltf_file.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "io/assets/model_sanitizer.hpp"
#include "platform/input_file.hpp"

namespace shoal::io {
namespace {

template <class Number>
double read_as(const char* bytes, bool normalized) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  if (!normalized || !std::is_integral_v<Number>) return number;
  return std::max(-1.0, number / static_cast<double>(std::numeric_limits<Number>::max()));
}

/// Returns NaN for a component type that glTF does not define.
double read_number(const char* bytes, int type, bool normalized) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return read_as<float>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return read_as<std::int8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return read_as<std::uint8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return read_as<std::int16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return read_as<std::uint16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return read_as<std::uint32_t>(bytes, normalized);
    default:
      return NAN;
  }
}

/// TinyGLTF image callback that stores a data URI's bytes without decoding them. Bytes from a
/// buffer view arrive without a bounds check, so they are ignored.
bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                std::string* /*warning*/, int /*width*/, int /*height*/, const unsigned char* bytes,
                int size, void* /*user*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

}  // namespace

Affine affine_from_columns(std::span<const double> matrix) {
  const auto column = [&](int k) {
    return Vec3d(matrix[4 * k], matrix[4 * k + 1], matrix[4 * k + 2]);
  };
  return {{column(0), column(1), column(2)}, column(3)};
}

GltfFile::GltfFile(const std::filesystem::path& file) : name_(file.string()) {
  load(file);
  find_parents();
}

void GltfFile::require(bool ok, std::string_view reason) const {
  if (ok) return;
  refuse(name_, "cannot be read as glTF, and may be cut short ({}); export it again", reason);
}

double GltfFile::checked(double number) const {
  require(std::abs(number) < 1e12, "it has a number that is not finite");
  return number;
}

void GltfFile::load(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  const std::string bytes =
      sanitize_model_file(platform::read_bytes(file, kMaxModelFileBytes), extension, name_);
  const std::string folder = file.parent_path().string();
  const auto size = static_cast<unsigned>(bytes.size());
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader(keep_image, nullptr);
  std::string error;
  std::string warning;
  const bool loaded =
      extension == ".glb"
          ? loader.LoadBinaryFromMemory(&model_, &error, &warning,
                                        reinterpret_cast<const unsigned char*>(bytes.data()), size,
                                        folder)
          : loader.LoadASCIIFromString(&model_, &error, &warning, bytes.data(), size, folder);
  // Checked first, because TinyGLTF reports a compressed file as damaged.
  for (const std::string& needed : model_.extensionsRequired) {
    if (!needed.ends_with("_compression")) continue;
    refuse(name_, "is compressed with {}; export it without compression", quote(needed));
  }
  require(loaded, error.substr(0, std::min<std::size_t>(error.find('\n'), 200)));
}

void GltfFile::find_parents() {
  parents_.assign(model_.nodes.size(), -1);
  for (int node = 0; node < std::ssize(parents_); ++node) {
    for (const int child : model_.nodes[node].children) {
      if (parent_of(child) < 0) parents_[child] = node;
    }
  }
  for (int ancestor : parents_) {
    for (int depth = 0; ancestor >= 0; ancestor = parents_[ancestor]) {
      require(++depth < kMaxNodeDepth, "its nodes nest without end");
    }
  }
}

std::string_view GltfFile::view_bytes(int view) const {
  const tinygltf::BufferView& buffer_view = at(model_.bufferViews, view);
  const std::vector<unsigned char>& data = at(model_.buffers, buffer_view.buffer).data;
  require(buffer_view.byteOffset <= data.size() &&
              buffer_view.byteLength <= data.size() - buffer_view.byteOffset,
          "a view runs past its buffer");
  return {reinterpret_cast<const char*>(data.data()) + buffer_view.byteOffset,
          buffer_view.byteLength};
}

void GltfFile::unpack(std::span<double> numbers, int view, std::size_t offset, int type, int width,
                      bool normalized) const {
  const std::string_view bytes = view_bytes(view);
  const int size = tinygltf::GetComponentSizeInBytes(type);
  require(size > 0, "an accessor has an unknown type");
  const std::size_t stride =
      std::max<std::size_t>(model_.bufferViews[view].byteStride, width * size);
  const std::size_t count = numbers.size() / width;
  require(offset <= bytes.size() && offset + (count - 1) * stride + width * size <= bytes.size(),
          "an accessor runs past its data");
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const char* number = &bytes[offset + i / width * stride + i % width * size];
    numbers[i] = checked(read_number(number, type, normalized));
  }
}

std::vector<double> GltfFile::read_accessor(int accessor, int width) const {
  const tinygltf::Accessor& from = at(model_.accessors, accessor);
  require(tinygltf::GetNumComponentsInType(from.type) == width && from.count > 0,
          "an accessor has the wrong shape");
  require(from.bufferView < 0 || from.count <= view_bytes(from.bufferView).size(),
          "an accessor runs past its data");
  require_memory(static_cast<double>(from.count) * width * sizeof(double), name_, "an accessor",
                 "simplify the model");
  std::vector<double> numbers(from.count * width);
  if (from.bufferView >= 0) {
    unpack(numbers, from.bufferView, from.byteOffset, from.componentType, width, from.normalized);
  }
  const int count = from.sparse.count;
  if (!from.sparse.isSparse || count == 0) return numbers;
  const auto& indices = from.sparse.indices;
  const auto& values = from.sparse.values;

  require(static_cast<std::size_t>(count) <= from.count, "a sparse accessor is too long");
  std::vector<double> targets(count);
  std::vector<double> replacements(targets.size() * width);
  unpack(targets, indices.bufferView, indices.byteOffset, indices.componentType, 1, false);
  unpack(replacements, values.bufferView, values.byteOffset, from.componentType, width,
         from.normalized);
  for (std::size_t k = 0; k < targets.size(); ++k) {
    require(targets[k] >= 0 && targets[k] < from.count, "a sparse accessor runs past its end");
    std::copy_n(&replacements[k * width], width,
                &numbers[static_cast<std::size_t>(targets[k]) * width]);
  }
  return numbers;
}

/// Overwrites `channels` if the clip animates that property. Each keyframe has a sample per
/// channel.
void GltfFile::read_channels(std::span<AnimationChannel> channels, int width, int node,
                             std::string_view path, const tinygltf::Animation* clip) const {
  if (clip == nullptr || channels.empty()) return;
  const auto found = std::ranges::find_if(clip->channels, [&](const auto& channel) {
    return channel.target_node == node && channel.target_path == path;
  });
  if (found == clip->channels.end()) return;

  using enum AnimationChannel::Interpolation;
  const tinygltf::AnimationSampler& sampler = at(clip->samplers, found->sampler);
  const bool is_cubic = sampler.interpolation == "CUBICSPLINE";
  const std::vector<double> times = read_accessor(sampler.input, 1);
  const std::vector<double> values = read_accessor(sampler.output, width);
  require(std::ranges::is_sorted(times) &&
              values.size() == times.size() * (is_cubic ? 3 : 1) * channels.size() * width,
          "an animation's times do not fit its values");
  std::ranges::fill(
      channels,
      AnimationChannel{
          is_cubic ? kCubic : (sampler.interpolation == "STEP" ? kStep : kLinear), times, {}});
  for (std::size_t k = 0; k * width < values.size(); ++k) {
    AnimationChannel::Sample& sample = channels[k % channels.size()].samples.emplace_back();
    std::copy_n(&values[k * width], width, sample.begin());
  }
}

NodeMotion::Link GltfFile::read_node_motion(int node, const tinygltf::Animation* clip) const {
  const auto fill = [&](AnimationChannel& channel, int width, const char* path, const auto& rest) {
    for (int k = 0; k < width && std::ssize(rest) == width; ++k) {
      channel.samples[0][k] = checked(rest[k]);
    }
    read_channels({&channel, 1}, width, node, path, clip);
  };
  const tinygltf::Node& from = at(model_.nodes, node);
  NodeMotion::Link link;
  for (const double number : from.matrix) static_cast<void>(checked(number));
  if (from.matrix.size() == 16) link.matrix = affine_from_columns(from.matrix);
  fill(link.translation, 3, "translation", from.translation);
  fill(link.rotation, 4, "rotation", from.rotation);
  fill(link.scale, 3, "scale", from.scale);
  return link;
}

std::vector<AnimationChannel> GltfFile::read_morph_weights(int node, std::size_t count,
                                                           const tinygltf::Animation* clip) const {
  const tinygltf::Node& from = at(model_.nodes, node);
  const std::vector<double>& rest =
      from.weights.empty() ? at(model_.meshes, from.mesh).weights : from.weights;
  std::vector<AnimationChannel> weights(count);
  for (std::size_t k = 0; k < count; ++k) {
    weights[k].samples = {{k < rest.size() ? checked(rest[k]) : 0}};
  }
  read_channels(weights, 1, node, "weights", clip);
  return weights;
}

}  // namespace shoal::io
