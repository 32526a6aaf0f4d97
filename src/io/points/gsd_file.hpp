#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// The file layer of GSD, the trajectory format of HOOMD-blue: a header, named arrays for each
/// frame, an index of those and a list of their names. All is little-endian.
namespace shoal::io::gsd {

inline constexpr std::uint64_t kMagic = 0x65DF65DF65DF65DF;
/// The list of names is measured in these. In version 1, each name fills one.
inline constexpr std::size_t kNameBytes = 64;

struct Header {
  std::uint64_t magic = kMagic;
  std::uint64_t index_location = 0;
  std::uint64_t index_entries = 0;
  std::uint64_t names_location = 0;
  std::uint64_t names_size = 0;
  std::uint32_t schema_version = 0x10004;  ///< the major version is in the high half
  std::uint32_t version = 0x20000;
  std::array<char, 64> application{"Shoal"};
  std::array<char, 64> schema{"hoomd"};
  std::array<char, 80> reserved{};
};

enum class Type : std::uint8_t {
  kNone,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kFloat,
  kDouble
};

/// The index is in order of frames, and then of names. An entry with no location ends it.
struct IndexEntry {
  std::uint64_t frame = 0;
  std::uint64_t rows = 0;
  std::uint64_t location = 0;
  std::uint32_t columns = 0;
  std::uint16_t name = 0;
  Type type{};
  std::uint8_t flags = 0;
};

static_assert(sizeof(Header) == 256 && sizeof(IndexEntry) == 32);

/// The schema has no ids, attributes or units, so they are logged quantities.
inline constexpr std::string_view kParticleLog = "log/particles/";
inline constexpr std::string_view kMetersPerUnit = "log/shoal/meters_per_unit";
inline constexpr std::string_view kUpAxis = "log/shoal/up_axis";

}  // namespace shoal::io::gsd
