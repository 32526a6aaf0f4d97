// The members of the public `Simulation` that write and read checkpoints.
#include "api/access.hpp"
#include "core/base/error.hpp"

#if SHOAL_FILES
#include <ostream>

#include "io/checkpoint/checkpoint_file.hpp"
#include "io/checkpoint/fingerprints.hpp"

namespace shoal {
namespace {

double end_time(const core::Simulation& engine) {
  return std::max(engine.model().timing.duration, engine.time());
}

class StreamSink final : public platform::ByteSink {
 public:
  explicit StreamSink(std::ostream& stream) : stream_(stream) {}

  void put(std::string_view bytes) override {
    if (!stream_.write(bytes.data(), std::ssize(bytes)))
      throw Error("save: the stream cannot be written");
  }

 private:
  std::ostream& stream_;
};

}  // namespace

Simulation api::Access::resume(Checkpoint& checkpoint, const Options& options) {
  auto impl = std::make_unique<Impl>(checkpoint.scene, options, checkpoint.chunks);
  impl->engine.restore(checkpoint, frame_bytes_per_agent(impl->engine.model()),
                       checkpoint.scene.source());
  return shoal::Simulation(std::move(impl));
}

std::optional<std::string> Simulation::save(const std::filesystem::path& file) const {
  return io::write_checkpoint(file, impl_->engine, end_time(impl_->engine));
}

void Simulation::save(std::ostream& stream) const {
  StreamSink sink(stream);
  io::write_checkpoint(sink, impl_->engine.save(end_time(impl_->engine)), impl_->engine.workers());
}

Simulation Simulation::load(const std::filesystem::path& file, const Options& options) {
  core::Checkpoint checkpoint = io::read_checkpoint(file);
  Simulation simulation = api::Access::resume(checkpoint, options);
  simulation.impl_->loaded_from = std::move(checkpoint);
  return simulation;
}

Simulation Simulation::load(std::istream& stream, const std::string& name, const Options& options) {
  core::Checkpoint checkpoint = io::read_checkpoint(stream, name);
  return api::Access::resume(checkpoint, options);
}

std::vector<std::string> Simulation::changed_inputs() {
  std::optional<core::Checkpoint>& loaded = impl_->loaded_from;
  if (!loaded) return {};
  auto changed = io::changed_inputs(loaded->chunks, io::input_fingerprints(impl_->engine));
  for (const std::string& name : changed) loaded->chunks.erase(name);
  return changed;
}

}  // namespace shoal
#else
namespace shoal {
namespace {

[[noreturn]] void refuse_checkpoints() {
  core::refuse("checkpoint",
               "this build has none; use snapshots, or build Shoal with -DSHOAL_FILES=ON");
}

}  // namespace

std::optional<std::string> Simulation::save(const std::filesystem::path&) const {
  refuse_checkpoints();
}
void Simulation::save(std::ostream&) const { refuse_checkpoints(); }
Simulation Simulation::load(const std::filesystem::path&, const Options&) { refuse_checkpoints(); }
Simulation Simulation::load(std::istream&, const std::string&, const Options&) {
  refuse_checkpoints();
}
std::vector<std::string> Simulation::changed_inputs() { return {}; }

}  // namespace shoal
#endif
