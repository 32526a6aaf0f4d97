#pragma once

#include <memory>

#include "platform/byte_sink.hpp"

namespace shoal::io {

/// Writes a zlib stream of stored (uncompressed) blocks. Floats compress poorly, and deflating them
/// would take far longer than the simulation steps.
class ZlibWriter final : public platform::ByteSink {
 public:
  explicit ZlibWriter(platform::ByteSink& file);
  ~ZlibWriter() override;

  void finish();

 private:
  struct Deflater;

  void put(std::string_view bytes) override;
  void pump(int flush);

  platform::ByteSink& file_;
  std::unique_ptr<Deflater> deflater_;
};

}  // namespace shoal::io
