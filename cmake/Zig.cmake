# A toolchain that builds for another platform with Zig's Clang and libc++. ZIG_TARGET names it, as
# in the presets that use this file. `scripts/cross` installs the compiler.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG_TARGET ZIG_TOOLS)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})
if(ZIG_TARGET MATCHES windows)
  set(CMAKE_SYSTEM_NAME Windows)
elseif(ZIG_TARGET MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL true)  # the linker sets the name
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()

set(CMAKE_CXX_COMPILER ${ZIG_TOOLS}/clang++)
set(CMAKE_AR ${ZIG_TOOLS}/ar)
set(CMAKE_RANLIB ${ZIG_TOOLS}/ranlib)
set(CMAKE_RC_COMPILER ${ZIG_TOOLS}/rc)
# Zig adds debug information unless told. toml++ needs FLT_RADIX, which macOS's headers lack here.
set(CMAKE_CXX_FLAGS_INIT "-target ${ZIG_TARGET} -g0")
if(ZIG_TARGET MATCHES macos)
  string(APPEND CMAKE_CXX_FLAGS_INIT " -DFLT_RADIX=2")
elseif(ZIG_TARGET MATCHES x86_64)
  # This enables no instruction. It lets the functions that ask for AVX-512 have its full width.
  string(APPEND CMAKE_CXX_FLAGS_INIT " -mcpu=x86_64+evex512")
endif()
set(CMAKE_SHARED_LINKER_FLAGS_INIT -s)
set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
