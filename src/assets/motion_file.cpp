#include "assets/motion_file.hpp"

#include <algorithm>
#include <cstring>

#include "assets/gltf_library.hpp"
#include "assets/vetting.hpp"
#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"

namespace shoal::core {
namespace {

using Sample = Channel::Sample;

template <class Number>
double read_as(const unsigned char* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  if constexpr (std::is_integral_v<Number>) {
    return std::max(-1.0, number / static_cast<double>(std::numeric_limits<Number>::max()));
  }
  return number;
}

/// Whole numbers stand for fractions. NaN if the type is none that an animation may use.
double read_number(const unsigned char* bytes, int type) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return read_as<float>(bytes);
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return read_as<std::int8_t>(bytes);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return read_as<std::uint8_t>(bytes);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return read_as<std::int16_t>(bytes);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return read_as<std::uint16_t>(bytes);
    default:
      return NAN;
  }
}

class MotionReader {
 public:
  explicit MotionReader(const MotionSource& source)
      : source_(source), name_(source.file.string()) {}

  NodeMotion read() {
    load();
    if (!source_.clip.empty()) find(model_.animations, source_.clip, "clip");
    NodeMotion motion;
    bool is_moved = false;
    for (int node = find(model_.nodes, source_.node, "node"); node >= 0; node = parent_of(node)) {
      require(motion.links.size() < kDeepestNode, "its nodes nest without end");
      motion.links.push_back(link_of(node));
      is_moved = is_moved || clip_for(node) != nullptr;
    }
    if (!source_.clip.empty() && !is_moved) {
      refuse(name_, "the clip {} does not move the node {}; name another", quote(source_.clip),
             quote(source_.node));
    }
    return motion;
  }

 private:
  void require(bool sound, std::string_view reason) const {
    if (sound) return;
    refuse(name_, "cannot be read as glTF, and may be cut short ({}); export it again", reason);
  }

  void load() {
    const std::string extension = lower_case(source_.file.extension().string());
    if (extension != ".glb" && extension != ".gltf") {
      refuse(name_, "motion is read only from glTF; use \".glb\" or \".gltf\"");
    }
    const std::string bytes =
        vet_model_file(read_bytes(source_.file, kLargestModelFile), extension, name_);
    const std::string folder = source_.file.parent_path().string();
    const auto size = static_cast<unsigned>(bytes.size());
    tinygltf::TinyGLTF loader;
    loader.SetImageLoader([](auto...) { return true; }, nullptr);
    std::string error;
    std::string warning;
    const bool loaded =
        extension == ".glb"
            ? loader.LoadBinaryFromMemory(&model_, &error, &warning,
                                          reinterpret_cast<const unsigned char*>(bytes.data()),
                                          size, folder)
            : loader.LoadASCIIFromString(&model_, &error, &warning, bytes.data(), size, folder);
    require(loaded, error.substr(0, std::min<std::size_t>(error.find('\n'), 200)));
  }

  template <class Named>
  int find(const std::vector<Named>& all, const std::string& name, std::string_view kind) const {
    std::vector<std::string> names;
    for (const Named& one : all) {
      if (one.name == name) return static_cast<int>(&one - all.data());
      if (!one.name.empty()) names.push_back(one.name);
    }
    refuse(name_, "has no {} named {}; {}", kind, quote(name), suggest(name, names));
  }

  template <class Item>
  [[nodiscard]] const Item& at(const std::vector<Item>& all, int index) const {
    require(index >= 0 && index < std::ssize(all), "an animation refers to data that is not there");
    return all[index];
  }

  [[nodiscard]] int parent_of(int node) const {
    const auto parent = std::ranges::find_if(model_.nodes, [&](const tinygltf::Node& other) {
      return std::ranges::count(other.children, node) > 0;
    });
    return parent == model_.nodes.end() ? -1 : static_cast<int>(parent - model_.nodes.begin());
  }

  [[nodiscard]] double checked(double number) const {
    require(std::abs(number) < 1e12, "a node has a number that is not finite");
    return number;
  }

  [[nodiscard]] std::vector<Sample> samples_of(int index, int width) const {
    const tinygltf::Accessor& accessor = at(model_.accessors, index);
    require(!accessor.sparse.isSparse, "an animation is sparse");
    const tinygltf::BufferView& view = at(model_.bufferViews, accessor.bufferView);
    const std::vector<unsigned char>& data = at(model_.buffers, view.buffer).data;
    const int size = tinygltf::GetComponentSizeInBytes(accessor.componentType);
    const int stride = accessor.ByteStride(view);
    require(tinygltf::GetNumComponentsInType(accessor.type) == width && stride > 0 && size > 0 &&
                accessor.count > 0 &&
                std::max({accessor.count, view.byteOffset, accessor.byteOffset}) <= data.size(),
            "an animation has data of the wrong shape");
    const std::size_t first = view.byteOffset + accessor.byteOffset;
    require(first + (accessor.count - 1) * stride + width * size <= data.size(),
            "an animation runs past its data");

    std::vector<Sample> samples(accessor.count);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      for (int k = 0; k < width; ++k) {
        samples[i][k] =
            checked(read_number(&data[first + i * stride + k * size], accessor.componentType));
      }
    }
    return samples;
  }

  [[nodiscard]] Channel channel_of(const tinygltf::AnimationSampler& sampler, int width) const {
    using enum Channel::Interpolation;
    const bool is_cubic = sampler.interpolation == "CUBICSPLINE";
    Channel channel{is_cubic ? kCubic : (sampler.interpolation == "STEP" ? kStep : kLinear),
                    {},
                    samples_of(sampler.output, width)};
    for (const Sample& time : samples_of(sampler.input, 1)) channel.times.push_back(time[0]);
    require(std::ranges::is_sorted(channel.times) &&
                channel.samples.size() == channel.times.size() * (is_cubic ? 3 : 1),
            "an animation's times do not fit its values");
    return channel;
  }

  /// Each node has its own, as Blender gives each object's action a clip. Null if it is at rest.
  [[nodiscard]] const tinygltf::Animation* clip_for(int node) const {
    const auto found =
        std::ranges::find_if(model_.animations, [&](const tinygltf::Animation& clip) {
          return (source_.clip.empty() || clip.name == source_.clip) &&
                 std::ranges::count(clip.channels, node, &tinygltf::AnimationChannel::target_node) >
                     0;
        });
    return found == model_.animations.end() ? nullptr : &*found;
  }

  /// Sets a property from the node's clip, or else from its value at rest.
  void fill(Channel& channel, int node, std::string_view path,
            const std::vector<double>& rest) const {
    const int width = path == "rotation" ? 4 : 3;
    for (int k = 0; k < width && std::ssize(rest) == width; ++k) {
      channel.samples[0][k] = checked(rest[k]);
    }
    const tinygltf::Animation* clip = clip_for(node);
    if (clip == nullptr) return;
    for (const tinygltf::AnimationChannel& moved : clip->channels) {
      if (moved.target_node != node || moved.target_path != path) continue;
      channel = channel_of(at(clip->samplers, moved.sampler), width);
    }
  }

  [[nodiscard]] NodeMotion::Link link_of(int index) const {
    const tinygltf::Node& node = model_.nodes[index];
    NodeMotion::Link link;
    for (int column = 0; column < 4 && node.matrix.size() == 16; ++column) {
      Point& to = column < 3 ? link.matrix.axes[column] : link.matrix.origin;
      for (int row = 0; row < 3; ++row) to[row] = checked(node.matrix[4 * column + row]);
    }
    fill(link.translation, index, "translation", node.translation);
    fill(link.rotation, index, "rotation", node.rotation);
    fill(link.scale, index, "scale", node.scale);
    return link;
  }

  const MotionSource& source_;
  std::string name_;
  tinygltf::Model model_;
};

}  // namespace

NodeMotion read_motion_file(const MotionSource& source) { return MotionReader(source).read(); }

}  // namespace shoal::core
