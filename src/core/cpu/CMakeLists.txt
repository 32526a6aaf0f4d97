# The vector kernels need flags of their own, so they are objects that shoal_core takes in.
shoal_sources(sources . EXCEPT kernels/)
shoal_sources(kernels kernels)
shoal_for_each_behavior(kernels/unit.cpp.in cpu cpp laws)
add_library(shoal_cpu OBJECT ${sources})
shoal_settings(shoal_cpu)
shoal_unity(shoal_cpu)
# Each of these includes itself once for each instruction set, and so is a unit of its own.
target_sources(shoal_cpu PRIVATE ${kernels} ${laws})
target_precompile_headers(shoal_cpu PRIVATE [["core/cpu/kernels/kernel.hpp"]])
target_link_libraries(shoal_cpu PRIVATE hwy::hwy)

# Only instruction sets that fuse a multiplication and an addition, and whose vectors have a fixed
# size, give the same bytes. The plain scalar target stands in for all the others.
if(EMSCRIPTEN)
  # A module with vector instructions loads only where they run, so it needs no scalar code.
  target_compile_definitions(shoal_cpu PRIVATE HWY_COMPILE_ONLY_STATIC)
  target_compile_options(shoal_cpu PRIVATE -mrelaxed-simd)
else()
  target_compile_definitions(shoal_cpu PRIVATE
    HWY_COMPILE_ALL_ATTAINABLE
    HWY_BROKEN_EMU128=1
    "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_NEON|HWY_SCALAR))")
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(shoal_cpu PRIVATE
    # Laws pass structs of vectors by value. By default, such large ones are copied through memory.
    --param=sra-max-scalarization-size-Ospeed=4096
    # `real{}` must be zero. NEON's vectors have an empty constructor, and by default the zeros
    # that are stored before it runs are dropped.
    -flifetime-dse=1)
endif()

# Checking each inlined temporary takes minutes a kernel to compile. Stray accesses are still caught.
target_compile_options(shoal_cpu PRIVATE $<$<CONFIG:Sanitize>:-fno-sanitize-address-use-after-scope
  -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr>)

# The generic tuning assumes narrow vectors when it copies and clears them. Zig would take this flag
# for the processor to require.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT ZIG_TARGET)
  target_compile_options(shoal_cpu PRIVATE -mtune=skylake)
endif()
