# The C API as WebAssembly. scripts/web configures this folder with Emscripten.
cmake_minimum_required(VERSION 3.25)
project(shoal_web LANGUAGES CXX)

# One build serves with threads and without, as a page can have shared memory even where it may not
# share it.
set(features -pthread -msimd128 -fwasm-exceptions)
add_compile_options(${features} "SHELL:-Xclang -fno-pch-timestamp")
# Nothing is linked dynamically, and position-independent code is larger and slower.
set(CMAKE_CXX_COMPILE_OPTIONS_PIC "")

set(SHOAL_C_LIBRARY ON CACHE BOOL "")
set(SHOAL_FILES OFF CACHE BOOL "")
set(SHOAL_TBB OFF CACHE BOOL "")
add_subdirectory(../.. shoal EXCLUDE_FROM_ALL)

set(header ${shoal_SOURCE_DIR}/include/shoal/shoal.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX MATCHALL "\nSHOAL_API [^(]+" functions "${declarations}")
list(TRANSFORM functions REPLACE ".* " "_")
list(JOIN functions "," exports)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(shoal-engine ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(shoal-engine PRIVATE shoal_c_api)
target_link_options(shoal-engine PRIVATE ${features} -O2 --no-entry
  # Growth slows only the JavaScript glue, and conda-forge has no binaryen of the expected version.
  -Wno-pthreads-mem-growth -Wno-version-check
  -sEXPORTED_FUNCTIONS=${exports},_malloc,_free
  -sEXPORTED_RUNTIME_METHODS=PThread
  -sINCOMING_MODULE_JS_API=wasmMemory,instantiateWasm
  -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0
  # module/engine.ts makes the memory, within these sizes.
  -sINITIAL_MEMORY=32MB -sMAXIMUM_MEMORY=2GB -sALLOW_MEMORY_GROWTH
  -sSTACK_SIZE=4MB -sDEFAULT_PTHREAD_STACK_SIZE=1MB
  # With no worker ready, starting a thread fails, where it would otherwise wait forever.
  -sPTHREAD_POOL_SIZE_STRICT=2)

set(unfuse ${shoal_SOURCE_DIR}/scripts/web_unfuse.py)
add_custom_command(OUTPUT shoal-unfused.wasm DEPENDS shoal-engine ${unfuse}
  COMMAND python3 ${unfuse} shoal-engine.wasm shoal-unfused.wasm)
add_custom_target(shoal-unfused ALL DEPENDS shoal-unfused.wasm)
