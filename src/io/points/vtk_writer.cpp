// VTK's XML PolyData, with its arrays appended as raw bytes.
#include "io/points/vtk_writer.hpp"

#include <functional>

#include "core/model/appearance.hpp"
#include "io/export/frame_format.hpp"
#include "io/stream/parallel_write.hpp"

namespace shoal::io {
namespace {

/// Writes each DataArray tag at once, and defers its data to the AppendedData section.
class AppendedArrays {
 public:
  AppendedArrays(platform::ByteSink& file, std::size_t count, const ThreadPool& workers)
      : file_(file), count_(count), workers_(workers) {}

  /// Writes the tag of an array that holds `value_of(i)` for each agent.
  template <class ValueOf>
  void declare(std::string_view name, std::string_view type, int components, ValueOf value_of) {
    file_.write(fmt::format(
        R"(<DataArray Name="{}" type="{}" NumberOfComponents="{}" format="appended" offset="{}"/>{})",
        name, type, components, offset_, '\n'));
    const std::uint64_t bytes = count_ * sizeof value_of(0);
    offset_ += sizeof bytes + bytes;
    writers_.emplace_back([=, this] {
      file_.write(bytes_of(bytes));
      write_parallel(file_, count_, workers_, [&](fmt::memory_buffer& block, std::size_t i) {
        put_bytes(block, value_of(i));
      });
    });
  }

  void append() const {
    file_.write("<AppendedData encoding=\"raw\">\n_");
    for (const auto& write : writers_) write();
    file_.write("\n</AppendedData>\n");
  }

 private:
  platform::ByteSink& file_;
  std::size_t count_;
  const ThreadPool& workers_;
  std::uint64_t offset_ = 0;
  std::vector<std::function<void()>> writers_;
};

/// VTK encodes a string as its byte values followed by a 0.
std::string field_data(const Frame& frame, const WriteContext& context) {
  std::string names;
  for (const Species& species : context.model.species) {
    for (const char c : species.name) names += fmt::format("{} ", static_cast<signed char>(c));
    names += "0 ";
  }
  return fmt::format(R"(<FieldData>
<DataArray Name="TimeValue" type="Float64" NumberOfTuples="1" format="ascii">{:.15g}</DataArray>
<DataArray Name="meters_per_unit" type="Float64" NumberOfTuples="1" format="ascii">{}</DataArray>
<Array Name="species_names" type="String" NumberOfTuples="{}" format="ascii">{}</Array>
</FieldData>
)",
                     frame.time / context.model.timing.speed, context.space.meters_per_unit,
                     context.model.species.size(), names);
}

void write_vtp(platform::ByteSink& file, const Frame& frame, const WriteContext& context) {
  const Model& model = context.model;
  const ExportSpace& space = context.space;
  const MotionData motion(model);
  const Appearance appearance(model);
  using Index = std::size_t;

  file.write(fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<PolyData>
{0}<Piece NumberOfPoints="{1}" NumberOfVerts="{1}">
<PointData Scalars="species" Vectors="velocity">
)",
                         field_data(frame, context), frame.size()));
  AppendedArrays arrays(file, frame.size(), context.workers);
  arrays.declare("id", "UInt32", 1, [&](Index i) { return frame.id[i]; });
  arrays.declare("species", "UInt16", 1, [&](Index i) { return frame.species[i]; });
  arrays.declare("velocity", "Float32", 3,
                 [&](Index i) { return space.velocity(frame.velocity[i], model.timing.speed); });
  arrays.declare("radius", "Float32", 1,
                 [&](Index i) { return space.length(radius_of(frame, i, motion)); });
  arrays.declare("color", "UInt8", 3,
                 [&](Index i) { return appearance.color(frame.species[i], frame.id[i]); });
  if (model.needs_pose()) {
    arrays.declare("orientation", "Float32", 4, [&](Index i) {
      const Quat q = space.orientation(frame.orientation[i]);
      return std::array{q.w, q.x, q.y, q.z};
    });
  }
  for (const Attribute& attribute : attributes_of(frame, model, Visibility::kExports)) {
    arrays.declare(attribute.name, "Float32", 1,
                   [attribute](Index i) { return attribute.values[i]; });
  }
  file.write("</PointData>\n<Points>\n");
  arrays.declare("position", "Float32", 3,
                 [&](Index i) { return space.position(frame.position[i]); });
  file.write("</Points>\n<Verts>\n");
  arrays.declare("connectivity", "Int32", 1, [](Index i) { return static_cast<std::int32_t>(i); });
  arrays.declare("offsets", "Int32", 1, [](Index i) { return static_cast<std::int32_t>(i + 1); });
  file.write("</Verts>\n</Piece>\n</PolyData>\n");
  arrays.append();
  file.write("</VTKFile>\n");
}

}  // namespace

std::string pvd_entry(const std::filesystem::path& file, double time) {
  std::string name;
  for (const char c : file.filename().string()) {
    const bool is_markup = std::string_view("<>&\"\t\n\r").find(c) != std::string_view::npos;
    name += is_markup ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return fmt::format("<DataSet timestep=\"{:.15g}\" file=\"{}\"/>\n", time, name);
}

const FrameFormat kVtpFormat{".vtp", nullptr, write_vtp, {.agent = 45, .pose = 20}};

}  // namespace shoal::io
