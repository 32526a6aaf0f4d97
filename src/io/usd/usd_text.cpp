#include "io/usd/usd_text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

namespace shoal::core::usd {
namespace {

template <class Number>
void put_number(fmt::memory_buffer& text, Number number) {
  constexpr std::size_t kWidest = 24;
  const std::size_t size = text.size();
  text.resize(size + kWidest);
  char* start = text.data() + size;
  text.resize(std::to_chars(start, start + kWidest, number).ptr - text.data());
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
void put_value(fmt::memory_buffer& text, Quat turn) {
  const auto half = [](float part) { return std::rint(1e4F * part) / 1e4F; };
  put_tuple(text, {half(turn.w), half(turn.x), half(turn.y), half(turn.z)});
}

std::string matrix_of(const Affine& transform, const Convention& convention, bool keeps_lengths) {
  const auto row = [&](const Point& point, double unit, int last) {
    const Point p =
        (1 / unit) * (convention.is_z_up ? Point(point.x, 0 - point.z, point.y) : point);
    return fmt::format("({:.9g},{:.9g},{:.9g},{})", p.x, p.y, p.z, last);
  };
  const double unit = keeps_lengths ? 1 : convention.meters_per_unit;
  return fmt::format("({},{},{},{})", row(transform.axes[0], unit, 0),
                     row(transform.axes[1], unit, 0), row(transform.axes[2], unit, 0),
                     row(transform.origin, convention.meters_per_unit, 1));
}

std::string Names::add(std::string_view name) {
  std::string plain(name);
  std::ranges::replace_if(
      plain, [](unsigned char c) { return c >= 0x80 || std::isalnum(c) == 0; }, '_');
  if (plain.empty() || std::isdigit(plain[0]) != 0) plain.insert(0, "_");
  std::string free = plain;
  for (int k = 2; !taken_.insert(free).second; ++k) free = fmt::format("{}_{}", plain, k);
  return free;
}

Track::Track(Spool& spool, std::string declaration, bool varies, std::string_view interpolation)
    : values_(spool.add()),
      declaration_(std::move(declaration)),
      varies_(varies),
      metadata_(Attributes::metadata_of(interpolation)) {}

bool Track::start_value(std::int64_t frame) {
  if (!varies_) return values_.size() == 0;
  values_.write(fmt::format("{}\n      {}: ", values_.size() == 0 ? "" : ",", frame));
  return true;
}

void Track::add(std::int64_t frame, std::string_view value) {
  if (start_value(frame)) values_.write(value);
}

void Track::write_to(ByteSink& file) const {
  if (values_.size() == 0) return;
  if (varies_ && !metadata_.empty()) file.write(fmt::format("    {}{}\n", declaration_, metadata_));
  file.write(fmt::format("    {}{}", declaration_, varies_ ? ".timeSamples = {" : " = "));
  values_.copy_to(file);
  file.write(varies_ ? "\n    }\n" : metadata_ + '\n');
}

std::string Attributes::metadata_of(std::string_view interpolation) {
  return interpolation.empty() ? "" : fmt::format(" (interpolation = \"{}\")", interpolation);
}

}  // namespace shoal::core::usd
