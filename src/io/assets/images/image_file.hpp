#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/image.hpp"
#include "layers.hpp"
#include "shoal/error.hpp"
#include "shoal/vec3.hpp"

namespace shoal::io {

inline constexpr std::uintmax_t kMaxImageFileBytes = 2'000'000'000;

/// An image that is damaged or of an unknown format, as opposed to one that is past a limit.
class UndecodableImage : public InputError {
 public:
  using InputError::InputError;
};

/// A PNG, JPEG or WebP decoder that gives the size before decoding. Throws InputError.
class ImageFile {
 public:
  /// `bytes` must outlive it.
  ImageFile(std::string_view bytes, std::string name);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] Image decode() const;

  static bool has_signature(std::string_view bytes);

 private:
  [[noreturn]] void refuse_damaged() const;

  std::string_view bytes_;
  std::string name_;
  int width_ = 0;
  int height_ = 0;
};

/// Box-filter resampling in linear color space.
Image resized(Image image, int width, int height);
std::vector<Vec3> resized(std::vector<Vec3> pixels, int old_width, int width, int height);

}  // namespace shoal::io
