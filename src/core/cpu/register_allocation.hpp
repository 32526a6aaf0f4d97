#pragma once

#include "core/language/program.hpp"

namespace shoal::core::cpu {

/// Where the interpreter keeps the value of each instruction of a pass, in units of one vector.
struct RegisterPlan {
  struct Register {
    std::size_t first;
    bool varies;  ///< within a block
  };

  std::vector<Register> registers;
  std::size_t vectors = 0;
};

/// A linear scan. A value that varies takes `block` vectors, which are used again after its last
/// reader, so that a pass stays in the L1 cache. Any other takes `copies`. All loads come first,
/// and `kInverseDistance` shares the register of `kIsNeighbor`.
RegisterPlan allocate_registers(const language::Pass& pass, std::size_t block, std::size_t copies);

}  // namespace shoal::core::cpu
