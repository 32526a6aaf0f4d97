// Bindings for runs, checkpoints and images.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <sstream>

#include "bindings/arrays.hpp"
#include "bindings/py_simulation.hpp"
#include "io/checkpoint/fingerprints.hpp"
#include "io/file_loader.hpp"
#include "io/image/png_writer.hpp"
#include "render/frame_renderer.hpp"
#include "run/outputs/image_outputs.hpp"
#include "run/run.hpp"

namespace shoal::python {
namespace {

namespace fs = std::filesystem;

/// The report as JSON, and messages for the user.
using RunResult = std::pair<std::string, std::vector<std::string>>;

RunResult run_with_hooks(const PySimulation& self, run::RunRequest request,
                         const core::Checkpoint* resumed, const core::StepHooks& hooks) {
  std::vector<std::string> messages;
  std::exception_ptr interruption;
  const auto keep_running = [&](std::int64_t /*done*/, std::int64_t /*total*/) {
    try {
      if (hooks.poll) hooks.poll();
    } catch (const nb::python_error&) {
      interruption = std::current_exception();
    }
    return !interruption;
  };
  request.options = self.engine().options();
  const run::RunReport report =
      run::run_scene(self.engine(), resumed, request,
                     {.on_message = [&](const std::string& line) { messages.push_back(line); },
                      .on_progress = keep_running,
                      .before_step = hooks.before_step});
  if (interruption) std::rethrow_exception(interruption);
  return {run::to_json(report), messages};
}

RunResult run_outputs(PySimulation& self, const run::RunRequest& request, nb::handle poll,
                      const Hook& before_step) {
  const GilRelease gil_release(self.clock(), poll, before_step);
  self.clock().snap_to_step();
  if (!request.resume.empty()) {
    self.loaded_from = io::read_checkpoint(request.resume);
    core::State& state = self.loaded_from->state;
    const std::int64_t step = std::exchange(state, {}).step;
    state.step = step;
  }
  const bool is_resuming =
      self.loaded_from && self.loaded_from->state.step == self.engine().state_info().step;
  return run_with_hooks(self, request, is_resuming ? &*self.loaded_from : nullptr,
                        self.clock().hooks);
}

RunResult write_final(const PySimulation& self, run::RunRequest request) {
  request.steps = self.engine().state_info().step;
  return run_with_hooks(self, std::move(request), nullptr, {});
}

PySimulation resume_from(core::Checkpoint checkpoint, const Options& options) {
  auto impl = std::make_unique<core::Access::Impl>(checkpoint.scene, options, checkpoint.chunks);
  impl->engine.restore(checkpoint, frame_bytes_per_agent(impl->engine.model()),
                       checkpoint.scene.source());
  return {core::Access::wrap(std::move(impl)), std::move(checkpoint)};
}

/// Each changed input is reported only once.
std::vector<std::string> changed_inputs_since_load(PySimulation& self) {
  if (!self.loaded_from) return {};
  auto changed =
      io::changed_inputs(self.loaded_from->chunks, io::input_fingerprints(self.engine()));
  for (const std::string& name : changed) self.loaded_from->chunks.erase(name);
  return changed;
}

double end_time(const core::Simulation& engine) {
  return std::max(engine.model().timing.duration, engine.time());
}

struct StringSink final : platform::ByteSink {
  void put(std::string_view more) override { bytes += more; }
  std::string bytes;
};

nb::bytes to_bytes(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

void bind_requests(nb::module_& module) {
  nb::class_<run::ExportOptions>(module, "ExportOptions")
      .def(nb::init<>())
      .def_rw("units", &run::ExportOptions::units)
      .def_rw("up", &run::ExportOptions::up)
      .def_rw("first_frame", &run::ExportOptions::first_frame)
      .def_rw("frames", &run::ExportOptions::frames)
      .def_rw("every", &run::ExportOptions::every)
      .def_rw("species", &run::ExportOptions::species)
      .def_rw("hide", &run::ExportOptions::hide)
      .def_rw("poses", &run::ExportOptions::poses);
  nb::class_<run::RunRequest>(module, "RunRequest")
      .def(nb::init<>())
      .def_rw("seconds", &run::RunRequest::seconds)
      .def_rw("out", &run::RunRequest::out)
      .def_rw("size", &run::RunRequest::size)
      .def_rw("exports", &run::RunRequest::exports)
      .def_rw("final", &run::RunRequest::final)
      .def_rw("measure", &run::RunRequest::measure)
      .def_rw("checkpoint", &run::RunRequest::checkpoint)
      .def_rw("checkpoint_interval", &run::RunRequest::checkpoint_interval)
      .def_rw("resume", &run::RunRequest::resume);
}

void bind_images(nb::module_& module) {
  nb::class_<render::FrameRenderer>(module, "FrameRenderer")
      .def(
          "__init__",
          [](render::FrameRenderer* self, const PySimulation& subject, const std::string& size) {
            const nb::gil_scoped_release released;
            new (self)
                render::FrameRenderer(subject.engine(), io::file_loader(), run::parse_size(size));
          },
          nb::keep_alive<1, 2>())
      .def("is_transparent",
           [](render::FrameRenderer& self) { return self.assets().look.is_transparent; })
      .def("warnings",
           [](render::FrameRenderer& self, const PySimulation& subject) {
             return self.assets().warnings(subject.engine().scene(), subject.engine().model());
           })
      .def("render", [](render::FrameRenderer& self, const PySimulation& subject) {
        core::Image image;
        {
          const nb::gil_scoped_release released;
          core::Frame frame;
          subject.clock().capture_now(frame);
          image = self.render(frame);
        }
        return to_array<std::uint8_t, std::uint8_t>(image.rgba);
      });

  using Pixels =
      nb::ndarray<const std::uint8_t, nb::shape<-1, -1, 4>, nb::c_contig, nb::device::cpu>;
  static constexpr auto kImageOf = [](const Pixels& pixels) {
    return core::Image{static_cast<int>(pixels.shape(1)),
                       static_cast<int>(pixels.shape(0)),
                       {pixels.data(), pixels.data() + pixels.size()}};
  };
  module.def("encode_png", [](const Pixels& pixels, bool keeps_alpha) {
    return to_bytes(io::encode_png(kImageOf(pixels), keeps_alpha));
  });
  module.def("write_png", [](const fs::path& path, const Pixels& pixels, bool keeps_alpha) {
    io::write_png(path, kImageOf(pixels), keeps_alpha);
  });
}

}  // namespace

void bind_outputs(nb::module_& module) {
  bind_requests(module);
  bind_images(module);
  module.def("run", run_outputs);
  module.def("write_final", write_final, WithoutGil());
  module.def(
      "save",
      [](const PySimulation& self, const fs::path& path) {
        return io::write_checkpoint(path, self.engine(), end_time(self.engine()));
      },
      WithoutGil());
  module.def("changed_inputs", changed_inputs_since_load, WithoutGil());
  module.def(
      "load",
      [](const fs::path& path, const Options& options) {
        return resume_from(io::read_checkpoint(path), options);
      },
      WithoutGil());
  module.def("dumps", [](const PySimulation& self) {
    StringSink sink;
    io::write_checkpoint(sink, self.engine().save(end_time(self.engine())),
                         self.engine().workers());
    return to_bytes(sink.bytes);
  });
  module.def("loads", [](const nb::bytes& bytes, const Options& options) {
    std::istringstream file(std::string(bytes.c_str(), bytes.size()));
    const nb::gil_scoped_release released;
    return PySimulation{resume_from(io::read_checkpoint(file, "pickle"), options).simulation};
  });
}

}  // namespace shoal::python
