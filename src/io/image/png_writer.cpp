#include "io/image/png_writer.hpp"

#include <png.h>

#include "core/base/error.hpp"
#include "platform/output_file.hpp"

namespace shoal::io {

std::string encode_png(const Image& image, bool keeps_alpha) {
  std::vector<std::uint8_t> rgb(keeps_alpha ? 0 : image.rgba.size() / 4 * 3);
  for (std::size_t k = 0; k < rgb.size(); ++k) rgb[k] = image.rgba[k + k / 3];

  png_image header{.version = PNG_IMAGE_VERSION,
                   .width = static_cast<png_uint_32>(image.width),
                   .height = static_cast<png_uint_32>(image.height),
                   .format = keeps_alpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB,
                   .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&header, bytes.data(), &size, 0,
                                (keeps_alpha ? image.rgba : rgb).data(), 0, nullptr) == 0) {
    throw Error(fmt::format("a picture cannot be encoded ({})", header.message));
  }
  bytes.resize(size);
  return bytes;
}

void write_png(const std::filesystem::path& path, const Image& image, bool keeps_alpha) {
  platform::OutputFile file(path);
  file.write(encode_png(image, keeps_alpha));
  file.commit();
}

}  // namespace shoal::io
