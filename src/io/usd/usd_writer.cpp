// Writes a run as a text USD stage (.usda).
#include "core/base/text.hpp"
#include "io/usd/usd_prims.hpp"

namespace shoal::core {
namespace {

void write_heading(ByteSink& file, const Delivery& delivery, const Cast& cast) {
  const Convention& convention = delivery.convention;
  std::string species;
  for (const std::string& name : delivery.model.species_names()) species += quote(name) + ", ";
  file.write(fmt::format(R"(#usda 1.0
(
  defaultPrim = "Shoal"
  metersPerUnit = {0}
  upAxis = "{1}"
  timeCodesPerSecond = {2}
  framesPerSecond = {2}
  startTimeCode = {3}
  endTimeCode = {4}
)

def Xform "Shoal" {{
  custom uniform string[] species = [{5}]
)",
                         convention.meters_per_unit, convention.is_z_up ? 'Z' : 'Y',
                         delivery.model.timing.fps, convention.number(cast.first_frame),
                         convention.number(cast.last_frame), species));
}

void write_usd(ByteSink& file, const Delivery& delivery) {
  std::vector<bool> is_animal;
  std::vector<bool> is_dot;
  for (const Scenery::Costume& costume : delivery.scenery.costumes) {
    is_animal.push_back(costume.figure >= 0);
    is_dot.push_back(costume.figure < 0 && !costume.is_meshed);
  }
  const Cast cast(delivery, is_animal);
  Spool spool(delivery.path);
  const usd::Backstage backstage{delivery, cast, spool};
  const std::array prims = {make_animals(backstage), make_dots(backstage, is_dot),
                            make_surfaces(backstage), make_set(backstage), make_camera(backstage)};
  delivery.play([&](const Moment& moment) {
    for (const auto& prim : prims)
      prim->add(delivery.convention.number(moment.frame.number), moment);
  });

  write_heading(file, delivery, cast);
  usd::Looks looks(delivery);
  for (const auto& prim : prims) prim->write_to(file, looks);
  looks.write_to(file);
  file.write("}\n");
}

}  // namespace

const SceneFormat kUsdFormat{".usda", write_usd, {.agent = 66, .pose = 60, .skin_vertex = 180},
                             75,      65,        30};

}  // namespace shoal::core
