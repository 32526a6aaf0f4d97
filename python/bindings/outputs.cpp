// Bindings for runs, checkpoints and images.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <sstream>

#include "bindings/arrays.hpp"
#include "bindings/running.hpp"
#include "io/image/png_writer.hpp"
#include "run/fingerprints.hpp"
#include "render/photographer.hpp"
#include "run/outputs/picture_outputs.hpp"
#include "run/take.hpp"
#include "core/scene/overrides.hpp"
#include "io/file_loader.hpp"

namespace shoal::python {
namespace {

namespace fs = std::filesystem;
using core::ExportOptions;
using core::TakeRequest;

/// The report as JSON, and messages for the user.
using Outcome = std::pair<std::string, std::vector<std::string>>;

Outcome take(const Running& self, TakeRequest request, const core::Checkpoint* resumed,
             const core::StepHooks& hooks) {
  std::vector<std::string> told;
  std::exception_ptr interruption;
  const auto go_on = [&](std::int64_t /*done*/, std::int64_t /*total*/) {
    try {
      if (hooks.poll) hooks.poll();
    } catch (const nb::python_error&) {
      interruption = std::current_exception();
    }
    return !interruption;
  };
  request.options = self.engine().options();
  const core::Report report =
      core::run_take(self.engine(), resumed, request,
                     {.tell = [&](const std::string& line) { told.push_back(line); },
                      .go_on = go_on,
                      .before_step = hooks.before_step});
  if (interruption) std::rethrow_exception(interruption);
  return {to_json(report), told};
}

/// Moves the state out of the checkpoint, leaving only its step number.
core::State take_agents(core::Checkpoint& checkpoint) {
  core::State agents = std::exchange(checkpoint.state, {});
  checkpoint.state.step = agents.step;
  return agents;
}

Outcome run(Running& self, const TakeRequest& request, nb::handle poll, const Hook& before_step) {
  const Stepping stepping(self.playhead(), poll, before_step);
  self.playhead().catch_up();
  if (!request.resume.empty()) {
    self.origin = core::read_checkpoint(request.resume);
    take_agents(*self.origin);
  }
  const bool goes_on = self.origin && self.origin->state.step == self.engine().tally().step;
  return take(self, request, goes_on ? &*self.origin : nullptr, self.playhead().hooks);
}

Outcome write_moment(const Running& self, TakeRequest request) {
  request.steps = self.engine().tally().step;
  return take(self, std::move(request), nullptr, {});
}

Running go_on_from(core::Checkpoint checkpoint, const Options& options) {
  auto impl = std::make_unique<core::Access::Impl>(checkpoint.scene, options, checkpoint.notes);
  impl->engine.require_room(checkpoint.state.size(), frame_bytes_per_agent(impl->engine.model()),
                            checkpoint.scene.source());
  impl->engine.start(take_agents(checkpoint));
  impl->playhead.restore(checkpoint.notes);
  return {core::Access::wrap(std::move(impl)), std::move(checkpoint)};
}

/// Each changed input is reported only once.
std::vector<std::string> inputs_changed_since_origin(Running& self) {
  if (!self.origin) return {};
  auto changed = core::changed_inputs(self.origin->notes, fingerprints_of(self.engine()));
  for (const std::string& name : changed) self.origin->notes.erase(name);
  return changed;
}

template <class Destination>
void save(const Running& self, Destination& destination, core::Notes notes) {
  const core::Simulation& engine = self.engine();
  notes.merge(engine.notes());
  self.playhead().save(notes);
  const double end = std::max(engine.model().timing.duration, engine.time());
  core::write_checkpoint(destination, scene_for_checkpoint(engine.scene(), end), engine.state(),
                         engine.workers(), notes);
}

struct Bytes final : core::ByteSink {
  void put(std::string_view more) override { bytes += more; }
  std::string bytes;
};

nb::bytes to_bytes(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

void bind_requests(nb::module_& module) {
  nb::class_<ExportOptions>(module, "ExportOptions")
      .def(nb::init<>())
      .def_rw("units", &ExportOptions::units)
      .def_rw("up", &ExportOptions::up)
      .def_rw("first_frame", &ExportOptions::first_frame)
      .def_rw("frames", &ExportOptions::frames)
      .def_rw("every", &ExportOptions::every)
      .def_rw("species", &ExportOptions::species)
      .def_rw("hide", &ExportOptions::hide)
      .def_rw("poses", &ExportOptions::poses);
  nb::class_<TakeRequest>(module, "RunRequest")
      .def(nb::init<>())
      .def_rw("seconds", &TakeRequest::seconds)
      .def_rw("out", &TakeRequest::out)
      .def_rw("size", &TakeRequest::size)
      .def_rw("exports", &TakeRequest::exports)
      .def_rw("final", &TakeRequest::final)
      .def_rw("measure", &TakeRequest::measure)
      .def_rw("checkpoint", &TakeRequest::checkpoint)
      .def_rw("checkpoint_interval", &TakeRequest::checkpoint_interval)
      .def_rw("resume", &TakeRequest::resume);
}

void bind_pictures(nb::module_& module) {
  nb::class_<core::Photographer>(module, "FrameRenderer")
      .def(
          "__init__",
          [](core::Photographer* self, const Running& subject, const std::string& size) {
            const nb::gil_scoped_release unlocked;
            new (self) core::Photographer(subject.engine(), core::file_loader(), core::parse_size(size));
          },
          nb::keep_alive<1, 2>())
      .def("is_transparent", &core::Photographer::is_transparent)
      .def("render", [](core::Photographer& self, const Running& subject) {
        core::Image picture;
        {
          const nb::gil_scoped_release unlocked;
          picture = self.shoot(subject.playhead());
        }
        return array_of<std::uint8_t, std::uint8_t>(picture.rgba);
      });

  using Pixels =
      nb::ndarray<const std::uint8_t, nb::shape<-1, -1, 4>, nb::c_contig, nb::device::cpu>;
  static constexpr auto kImageOf = [](const Pixels& pixels) {
    return core::Image{static_cast<int>(pixels.shape(1)),
                       static_cast<int>(pixels.shape(0)),
                       {pixels.data(), pixels.data() + pixels.size()}};
  };
  module.def("encode_png", [](const Pixels& pixels, bool keeps_alpha) {
    return to_bytes(core::encode_png(kImageOf(pixels), keeps_alpha));
  });
  module.def("write_png", [](const fs::path& path, const Pixels& pixels, bool keeps_alpha) {
    core::write_png(path, kImageOf(pixels), keeps_alpha);
  });
}

}  // namespace

void bind_outputs(nb::module_& module) {
  bind_requests(module);
  bind_pictures(module);
  module.def("run", run);
  module.def("write_final", write_moment, Unlocked());
  module.def(
      "save",
      [](const Running& self, const fs::path& path) {
        save(self, path, fingerprints_of(self.engine()));
      },
      Unlocked());
  module.def("changed_inputs", inputs_changed_since_origin, Unlocked());
  module.def(
      "load",
      [](const fs::path& path, const Options& options) {
        return go_on_from(core::read_checkpoint(path), options);
      },
      Unlocked());
  module.def("dumps", [](const Running& self) {
    Bytes sink;
    save(self, sink, {});
    return to_bytes(sink.bytes);
  });
  module.def("loads", [](const nb::bytes& bytes, const Options& options) {
    std::istringstream file(std::string(bytes.c_str(), bytes.size()));
    const nb::gil_scoped_release unlocked;
    return Running{go_on_from(core::read_checkpoint(file, "pickle"), options).simulation};
  });
}

}  // namespace shoal::python
