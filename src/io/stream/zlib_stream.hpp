#pragma once

#include <memory>

#include "platform/byte_sink.hpp"

namespace shoal::core {

/// Writes a zlib stream of stored (uncompressed) blocks. Floats compress poorly, and deflating them
/// would take far longer than the simulation steps.
class ZlibStream final : public ByteSink {
 public:
  explicit ZlibStream(ByteSink& file);
  ~ZlibStream() override;

  void finish();

 private:
  struct Deflater;

  void put(std::string_view bytes) override;
  void pump(int flush);

  ByteSink& file_;
  std::unique_ptr<Deflater> deflater_;
};

}  // namespace shoal::core
