// Fuzzes the sanitizer that runs before Assimp. The input is an extension, a newline and a file.
#include "io/assets/vetting.hpp"
#include "core/base/math/words.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  const std::string_view extension = take_line(bytes);
  vet_model_file(std::string(bytes), extension, "input");
}

}  // namespace shoal::core::fuzz
