// Fuzzes the sanitizer that runs before Assimp. The input is an extension, a newline and a file.
#include "core/base/tokenize.hpp"
#include "io/assets/model_sanitizer.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  const std::string_view extension = pop_line(bytes);
  io::FileWarnings warnings;
  io::sanitize_model_file(std::string(bytes), extension, "input", warnings);
}

}  // namespace shoal::core::fuzz
