#include "core/base/math/portable_math.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace shoal::core::portable {

double exp(double x) {
  x = std::clamp(x, -746.0, 710.0);  // past these the result is 0 or infinite
  const double exponent2 = std::floor(x * std::numbers::log2e + 0.5);
  const double remainder = std::fma(-exponent2, std::numbers::ln2, x);
  double series = 1;
  for (int n = 14; n > 0; --n) series = 1 + series * remainder / n;
  return std::ldexp(series, static_cast<int>(exponent2));
}

double log(double x) {
  int exponent2 = 0;
  const double remainder = std::frexp(x, &exponent2) * std::numbers::sqrt2;
  const double ratio = (remainder - 1) / (remainder + 1);
  double series = 0;
  for (int n = 21; n > 0; n -= 2) series = 1.0 / n + series * ratio * ratio;
  return 2 * ratio * series + (exponent2 - 0.5) * std::numbers::ln2;
}

double sin_turns(double turns) {
  const double halves = std::floor(2 * turns + 0.5);
  const double angle = 2 * std::numbers::pi * (turns - halves / 2);
  double series = 1;
  for (int n = 23; n > 1; n -= 2) series = 1 - series * angle * angle / (n * (n - 1));
  const bool odd = halves != 2 * std::floor(halves / 2);
  return odd ? -angle * series : angle * series;
}

double cos_turns(double turns) { return sin_turns(turns + 0.25); }

double acos_turns(double cosine) {
  double turns = 0;
  double bit = 0.25;
  for (int i = 0; i < 50; ++i, bit /= 2) {
    if (cos_turns(turns + bit) >= cosine) turns += bit;
  }
  return turns;
}

double root(double x, int degree) {
  if (degree == 2 || x == 0) return std::sqrt(x);
  int exponent = 0;
  std::frexp(x, &exponent);
  double side = std::ldexp(1.0, exponent / 3);
  for (int i = 0; i < 10; ++i) side -= (side - x / (side * side)) / 3;
  return side;
}

}  // namespace shoal::core::portable
