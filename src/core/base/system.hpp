#pragma once

#include <cstdint>
#include <filesystem>

/// All that the core asks of the operating system. platform/system.cpp defines these, and
/// no_system.cpp does in a build with SHOAL_FILES off.
namespace shoal::core {

/// Bytes that the process may still allocate. It is infinite where that is unknown.
double free_memory();
/// What is left under a limit on virtual memory, against which thread stacks count in full.
double free_address_space();

/// Changes in the child of a fork.
std::int64_t process_id();

/// Makes a path independent of the working folder.
std::filesystem::path absolute_path(const std::filesystem::path& path);
/// The same, with no "." or "..".
std::filesystem::path normal_path(const std::filesystem::path& path);
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace shoal::core
