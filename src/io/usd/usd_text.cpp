#include "io/usd/usd_text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

namespace shoal::io::usd {
namespace {

template <class Number>
void put_number(fmt::memory_buffer& text, Number number) {
  constexpr std::size_t kMaxChars = 24;
  const std::size_t size = text.size();
  text.resize(size + kMaxChars);
  char* start = text.data() + size;
  text.resize(std::to_chars(start, start + kMaxChars, number).ptr - text.data());
}

void put_tuple(fmt::memory_buffer& text, std::initializer_list<float> numbers) {
  for (char before = '('; const float number : numbers) {
    text.push_back(std::exchange(before, ','));
    put_number(text, number);
  }
  text.push_back(')');
}

}  // namespace

void put_value(fmt::memory_buffer& text, float number) { put_number(text, number); }
void put_value(fmt::memory_buffer& text, std::int64_t number) { put_number(text, number); }
void put_value(fmt::memory_buffer& text, std::array<float, 2> pair) {
  put_tuple(text, {pair[0], pair[1]});
}
void put_value(fmt::memory_buffer& text, Vec3 vector) {
  put_tuple(text, {vector.x, vector.y, vector.z});
}
void put_value(fmt::memory_buffer& text, Quat rotation) {
  const auto half = [](float part) { return std::rint(1e4F * part) / 1e4F; };
  put_tuple(text, {half(rotation.w), half(rotation.x), half(rotation.y), half(rotation.z)});
}

std::string matrix_of(const Affine& transform, const ExportSpace& space, bool keeps_lengths) {
  const auto row = [&](const Vec3d& point, double unit, int last) {
    const Vec3d p = (1 / unit) * (space.is_z_up ? Vec3d(point.x, 0 - point.z, point.y) : point);
    return fmt::format("({:.9g},{:.9g},{:.9g},{})", p.x, p.y, p.z, last);
  };
  const double unit = keeps_lengths ? 1 : space.meters_per_unit;
  return fmt::format("({},{},{},{})", row(transform.axes[0], unit, 0),
                     row(transform.axes[1], unit, 0), row(transform.axes[2], unit, 0),
                     row(transform.origin, space.meters_per_unit, 1));
}

std::string extent_of(const Aabb& bounds) {
  const bool is_empty = bounds.low.x > bounds.high.x;
  fmt::memory_buffer text;
  for (char before = '['; const Vec3d& corner : {bounds.low, bounds.high}) {
    text.push_back(std::exchange(before, ','));
    put_value(text, is_empty ? Vec3() : to_vec3(corner));
  }
  text.push_back(']');
  return {text.data(), text.size()};
}

std::string PrimNames::add(std::string_view name) {
  std::string identifier(name);
  std::ranges::replace_if(
      identifier, [](unsigned char c) { return c >= 0x80 || std::isalnum(c) == 0; }, '_');
  if (identifier.empty() || std::isdigit(identifier[0]) != 0) identifier.insert(0, 1, '_');
  std::string unique = identifier;
  for (int k = 2; !taken_.insert(unique).second; ++k) unique = fmt::format("{}_{}", identifier, k);
  return unique;
}

Track::Track(platform::SpillFile& spill, std::string declaration, bool varies,
             std::string_view interpolation)
    : values_(spill.add_stream()),
      declaration_(std::move(declaration)),
      varies_(varies),
      metadata_(AttributeWriter::metadata_of(interpolation)) {}

bool Track::start_value(double time) {
  if (!varies_) return values_.size() == 0;
  values_.write(fmt::format("{}\n      {}: ", values_.size() == 0 ? "" : ",", time));
  return true;
}

void Track::add(double time, std::string_view value) {
  if (start_value(time)) values_.write(value);
}

void Track::write_to(platform::ByteSink& file) const {
  if (values_.size() == 0) return;
  if (varies_ && !metadata_.empty()) file.write(fmt::format("    {}{}\n", declaration_, metadata_));
  file.write(fmt::format("    {}{}", declaration_, varies_ ? ".timeSamples = {" : " = "));
  values_.copy_to(file);
  file.write(varies_ ? "\n    }\n" : metadata_ + '\n');
}

std::string AttributeWriter::metadata_of(std::string_view interpolation) {
  return interpolation.empty() ? "" : fmt::format(" (interpolation = \"{}\")", interpolation);
}

}  // namespace shoal::io::usd
