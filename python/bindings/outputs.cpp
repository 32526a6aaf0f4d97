// Bindings for runs, checkpoints and images.
#include "shoal/outputs.hpp"

#include <sstream>

#include "bindings/arrays.hpp"
#include "bindings/python_hooks.hpp"

namespace shoal::python {
namespace {

using Pixels = nb::ndarray<const std::uint8_t, nb::shape<-1, -1, 4>, nb::c_contig, nb::device::cpu>;

Picture picture_of(const Pixels& pixels, bool has_alpha) {
  return {static_cast<int>(pixels.shape(1)),
          static_cast<int>(pixels.shape(0)),
          {pixels.data(), pixels.data() + pixels.size()},
          has_alpha};
}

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
  nb::class_<RunOptions>(module, "RunOptions")
      .def(nb::init<>())
      .def_rw("seconds", &RunOptions::seconds)
      .def_rw("out", &RunOptions::out)
      .def_rw("size", &RunOptions::size)
      .def_rw("exports", &RunOptions::exports)
      .def_rw("measure", &RunOptions::measure)
      .def_rw("checkpoint", &RunOptions::checkpoint)
      .def_rw("checkpoint_interval", &RunOptions::checkpoint_interval)
      .def_rw("resume", &RunOptions::resume);
}

void bind_images(nb::module_& module) {
  nb::class_<Renderer>(module, "Renderer")
      .def(nb::init<Simulation&, const std::string&>(), nb::keep_alive<1, 2>(), WithoutGil())
      .def("new_warnings", &Renderer::new_warnings)
      .def("render", [](Renderer& self) {
        Picture picture;
        {
          const nb::gil_scoped_release released;
          picture = self.render();
        }
        return std::pair(to_array<std::uint8_t>(picture.rgba), picture.has_alpha);
      });
  module.def("encode_png", [](const Pixels& pixels, bool has_alpha) {
    return to_bytes(picture_of(pixels, has_alpha).to_png());
  });
  module.def("write_png", [](const std::filesystem::path& path, const Pixels& pixels,
                             bool has_alpha) { picture_of(pixels, has_alpha).save_png(path); });
}

void bind_checkpoints(nb::module_& module) {
  using Path = const std::filesystem::path&;
  module.def(
      "save", [](const Simulation& self, Path path) { return self.save(path); }, WithoutGil());
  module.def(
      "load", [](Path path, const Options& options) { return Simulation::load(path, options); },
      WithoutGil());
  module.def(
      "changed_inputs", [](Simulation& self) { return self.changed_inputs(); }, WithoutGil());
  module.def("dumps", [](const Simulation& self) {
    std::ostringstream stream;
    self.save(stream);
    return to_bytes(stream.str());
  });
  module.def("loads", [](const nb::bytes& bytes, const Options& options) {
    std::istringstream stream(std::string(bytes.c_str(), bytes.size()));
    const nb::gil_scoped_release released;
    return Simulation::load(stream, "pickle", options);
  });
}

}  // namespace

void bind_outputs(nb::module_& module) {
  bind_requests(module);
  bind_images(module);
  bind_checkpoints(module);
  nb::class_<RunResult>(module, "RunResult")
      .def_ro("report_json", &RunResult::report_json)
      .def_ro("messages", &RunResult::messages);
  module.def(
      "run",
      [](Simulation& self, const RunOptions& options, nb::handle poll, const Hook& before_step) {
        return run_with_outputs(self, options, python_hooks(poll, before_step));
      },
      WithoutGil());
  module.def(
      "export_step",
      [](Simulation& self, const std::filesystem::path& file, const RunOptions& options) {
        return export_step(self, file, options.exports, options.size);
      },
      WithoutGil());
}

}  // namespace shoal::python
