#include "core/base/number_type.hpp"

#include <cmath>
#include <cstdint>

namespace shoal::core {
namespace {

/// IEEE 754's binary16: a sign, five bits of exponent and ten of fraction.
double from_half(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10U & 0x1FU);
  const auto fraction = static_cast<double>(bits & 0x3FFU);
  const double sign = (bits & 0x8000U) == 0 ? 1 : -1;
  if (exponent == 0x1F) return fraction == 0 ? sign * HUGE_VAL : NAN;
  if (exponent == 0) return sign * std::ldexp(fraction, -24);
  return sign * std::ldexp(1024 + fraction, exponent - 25);
}

}  // namespace

double NumberType::read(std::string_view bytes, std::endian order) const {
  const auto byte = [&](std::size_t from_top) {
    return static_cast<std::uint8_t>(
        bytes[order == std::endian::big ? from_top : size - 1 - from_top]);
  };
  std::uint64_t bits = kind == kSigned && byte(0) >= 0x80 ? UINT64_MAX : 0;
  for (std::size_t k = 0; k < size; ++k) bits = bits << 8U | byte(k);

  if (kind == kSigned) return static_cast<double>(static_cast<std::int64_t>(bits));
  if (kind == kUnsigned) return static_cast<double>(bits);
  if (size == 2) return from_half(bits);
  if (size == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

}  // namespace shoal::core
