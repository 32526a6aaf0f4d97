#include "io/checkpoint/checkpoint_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/base/memory.hpp"
#include "core/model/compile/compile.hpp"
#include "core/model/state/state_validation.hpp"
#include "core/scene/scene_reader.hpp"
#include "core/scene/scene_writer.hpp"
#include "io/checkpoint/checkpoint_paths.hpp"
#include "io/checkpoint/fingerprints.hpp"
#include "io/stream/compression.hpp"
#include "platform/input_file.hpp"
#include "platform/output_file.hpp"

namespace shoal::io {
namespace {

using Tag = std::array<char, 8>;

constexpr Tag kMagic = {'S', 'H', 'O', 'A', 'L', '\r', '\n', '\x1a'};
constexpr std::uint32_t kVersion = 4;
/// It differs only in its paths, which are absolute and not encoded.
constexpr std::uint32_t kOldestVersion = 3;

struct Header {
  Tag magic;
  std::uint32_t version;
  std::uint32_t columns;
  std::int64_t step;
  std::uint64_t agents;
  std::uint64_t scene_bytes;
};

Tag tag_of(std::string_view name) {
  Tag tag{};
  std::ranges::copy(name, tag.begin());
  return tag;
}

/// Parses a checkpoint, validating each size before it allocates.
class CheckpointReader {
 public:
  CheckpointReader(std::istream& file, std::string name) : name_(std::move(name)), file_(file) {}

  /// `path` is that of the file, or empty.
  Checkpoint read(const std::filesystem::path& path) {
    verify_checksum();
    const Header header = read_header();
    require_free_memory(unread_);
    const auto next_id = read_raw<std::uint64_t>();

    Checkpoint checkpoint{.scene = read_stored_scene(header)};
    const Model model = compile(checkpoint.scene);
    checkpoint.state = read_state(header, model);
    checkpoint.state.next_id = next_id;
    checkpoint.chunks = read_chunks();
    require(unread_ == 0);
    require(is_valid_state(checkpoint.state, header.agents, model) &&
            std::ranges::is_sorted(checkpoint.state.id));
    if (header.version > kOldestVersion) decode_paths(path, checkpoint.scene, checkpoint.chunks);
    return checkpoint;
  }

  /// Its simulated time, for which only its start is read.
  double read_time() {
    unread_ = file_.seekg(0, std::ios::end).tellg();
    file_.seekg(0);
    const Header header = read_header();
    read_raw<std::uint64_t>();
    return static_cast<double>(header.step) *
           read_stored_scene(header).time().number(keys_of<TimeKeys>().step);
  }

 private:
  Header read_header() {
    const auto header = read_raw<Header>();
    if (header.version < kOldestVersion || header.version > kVersion) {
      refuse(name_, "this checkpoint has version {}, and this release reads versions {} and {}; {}",
             header.version, kOldestVersion, kVersion,
             header.version > kVersion ? "update Shoal" : "run its scene again from the start");
    }
    require(header.scene_bytes <= unread_ && header.agents <= kMaxAgents &&
            std::abs(static_cast<double>(header.step)) < 0x1p62);
    return header;
  }

  Scene read_stored_scene(const Header& header) {
    std::string text(header.scene_bytes, '\0');
    read_raw(text.data(), text.size());
    return parse_scene(text, name_ + " (its scene)");
  }

  void require(bool condition) const {
    if (condition) return;
    refuse(name_, "this checkpoint is damaged or truncated; resume from an earlier one");
  }

  void require_free_memory(std::size_t bytes) const {
    require_memory(static_cast<double>(bytes), name_, "this checkpoint",
                   "resume it on a larger machine");
  }

  void read_raw(void* to, std::size_t size) {
    require(size <= unread_ &&
            file_.read(static_cast<char*>(to), static_cast<std::streamsize>(size)));
    unread_ -= size;
  }

  template <class T>
  T read_raw() {
    T value{};
    read_raw(&value, sizeof value);
    return value;
  }

  std::string read_block() {
    const auto size = read_raw<std::uint64_t>();
    require(size <= unread_);
    std::string block(size, '\0');
    read_raw(block.data(), size);
    return block;
  }

  template <class T>
  void read_column(const Header& header, Column<T>& column) {
    const std::size_t bytes = header.agents * sizeof(T);
    const std::string packed = read_block();
    constexpr std::size_t kBestRatio = 32768;  // zstd's, for a run of one byte
    require(bytes <= kBestRatio * packed.size());
    require_free_memory(2 * bytes);
    column.resize(header.agents);
    require(shuffle_decompress(packed, sizeof(T),
                               std::as_writable_bytes(std::span(column.data(), column.size()))));
  }

  Chunks read_chunks() {
    Chunks chunks;
    while (unread_ > 0) {
      const std::string name = read_block();
      chunks[name] = read_block();
    }
    return chunks;
  }

  /// Every version starts with the magic and ends with the checksum of all before it.
  void verify_checksum() {
    Tag magic{};
    if (file_.read(magic.data(), magic.size()) && magic != kMagic) {
      refuse(name_,
             "this is not a checkpoint, or it is damaged; use a file that "
             "--checkpoint wrote");
    }
    const std::streamoff size = file_.seekg(0, std::ios::end).tellg();
    require(size >= static_cast<std::streamoff>(sizeof(Header) + sizeof(std::uint64_t)));

    file_.seekg(0);
    unread_ = size;
    Hasher hasher;
    std::vector<char> block(1U << 16U);
    while (unread_ > sizeof(std::uint64_t)) {
      const std::size_t count = std::min(block.size(), unread_ - sizeof(std::uint64_t));
      read_raw(block.data(), count);
      hasher.add(block.data(), count);
    }
    require(read_raw<std::uint64_t>() == hasher.value());
    file_.seekg(0);
    unread_ = size - sizeof(std::uint64_t);
  }

  State read_state(const Header& header, const Model& model) {
    State state;
    state.dimensions = model.world.dimensions;
    state.step = header.step;
    for (std::uint32_t k = 0; k < header.columns; ++k) {
      const auto tag = read_raw<Tag>();
      bool known = false;
      for_each_array(
          [&](const ArrayInfo& info, auto& column) {
            if (!info.is_used_in(state.dimensions) || tag != tag_of(info.stored_as())) return;
            known = true;
            read_column(header, column);
          },
          state);
      require(known);
    }
    return state;
  }

  std::string name_;
  std::istream& file_;
  std::size_t unread_ = 0;
};

/// One that this release cannot read may be too.
bool is_further_along(const std::filesystem::path& path, const Simulation& simulation) {
  try {
    std::ifstream file(path, std::ios::binary);
    return CheckpointReader(file, path.string()).read_time() >
           simulation.time() + simulation.model().timing.step / 2;
  } catch (const InputError&) {
    return true;
  }
}

/// Renames NAME to the first of NAME.1.shoal, NAME.2.shoal and so on that is free.
std::string set_aside(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path target =
      is_symlink(path, error) ? platform::resolve_output_path(path) : path;
  std::filesystem::path kept;
  for (int number = 1; kept.empty() || exists(kept, error); ++number) {
    kept = fmt::format("{}.{}.shoal", target.string(), number);
  }
  rename(target, kept, error);
  if (error) {
    throw Error(fmt::format(
        "{}: this checkpoint is further along, and cannot be renamed ({}); choose another name",
        path.string(), error.message()));
  }
  return fmt::format("{} held a checkpoint that is further along, which is kept as {}",
                     path.string(), kept.string());
}

}  // namespace

Checkpoint read_checkpoint(std::istream& file, const std::string& name) {
  return CheckpointReader(file, name).read({});
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  std::ifstream file = platform::open_input(path);
  return CheckpointReader(file, path.string()).read(path);
}

bool is_checkpoint_file(const std::filesystem::path& path) {
  std::error_code ignored;
  Tag magic{};
  return is_regular_file(path, ignored) &&
         std::ifstream(path, std::ios::binary).read(magic.data(), magic.size()) && magic == kMagic;
}

std::optional<std::string> write_checkpoint(const std::filesystem::path& path,
                                            const Simulation& simulation, double end_time,
                                            std::optional<Chunks> chunks) {
  CheckpointView checkpoint = simulation.save(end_time);
  checkpoint.chunks.merge(chunks ? std::move(*chunks) : input_fingerprints(simulation));
  using Inputs = platform::OutputFile::Inputs;
  const bool replaces_checkpoint = is_checkpoint_file(path);
  platform::OutputFile file(path, replaces_checkpoint ? Inputs::kReplace : Inputs::kKeep);
  write_checkpoint(file, std::move(checkpoint), simulation.workers(),
                   platform::is_stream(path) ? "" : path);
  file.sync();
  std::optional<std::string> warning;
  if (replaces_checkpoint && is_further_along(path, simulation)) warning = set_aside(path);
  file.commit();
  return warning;
}

void write_checkpoint(platform::ByteSink& file, CheckpointView checkpoint,
                      const ThreadPool& workers, const std::filesystem::path& path) {
  const State& state = checkpoint.state;
  Hasher hasher;
  const auto put = [&](const void* data, std::size_t size) {
    hasher.add(data, size);
    file.write(data, size);
  };
  const auto put_block = [&](std::string_view block) {
    const std::uint64_t size = block.size();
    put(&size, sizeof size);
    put(block.data(), size);
  };

  Scene scene = resolved(std::move(checkpoint.scene));
  encode_paths(path, scene, checkpoint.chunks);
  const std::string text = unresolved_scene_toml(scene);
  Header header{kMagic, kVersion, 0, state.step, state.size(), text.size()};
  for_each_array([&](const ArrayInfo&, const auto& column) { header.columns += !column.empty(); },
                 state);
  put(&header, sizeof header);
  put(&state.next_id, sizeof state.next_id);
  put(text.data(), text.size());

  // Writing in id order makes identical runs give identical files.
  const Column<std::uint32_t> order = id_order(state, workers);
  for_each_array(
      [&]<class T>(const ArrayInfo& info, const Column<T>& column) {
        if (column.empty()) return;
        std::vector<T> sorted(column.size());
        workers.for_each(column.size(), kLightGrain,
                         [&](std::size_t k) { sorted[k] = column[order[k]]; });
        put(tag_of(info.stored_as()).data(), sizeof(Tag));
        put_block(shuffle_compress(bytes_of(sorted), sizeof(T)));
      },
      state);
  for (const auto& [name, chunk] : checkpoint.chunks) {
    put_block(name);
    put_block(chunk);
  }

  const std::uint64_t checksum = hasher.value();
  file.write(&checksum, sizeof checksum);
}

}  // namespace shoal::io
