#pragma once

#include <memory>

#include "io/export/cast.hpp"
#include "io/usd/usd_looks.hpp"

namespace shoal::core::usd {

/// A part of the USD stage, which accumulates each frame in order and is then written.
class Prim {
 public:
  Prim() = default;
  Prim(const Prim&) = delete;
  Prim& operator=(const Prim&) = delete;
  virtual ~Prim() = default;

  /// `frame` is the USD time code.
  virtual void add(std::int64_t frame, const Moment& moment) = 0;
  virtual void write_to(ByteSink& file, Looks& looks) const = 0;
};

/// The inputs shared by all prims.
struct Backstage {
  const Delivery& delivery;
  const Cast& cast;
  Spool& spool;
};

/// The manifest's agents, as instances of posed meshes.
std::unique_ptr<Prim> make_animals(const Backstage& backstage);
/// The agents of the species flagged in `is_dot`, as points.
std::unique_ptr<Prim> make_dots(const Backstage& backstage, std::vector<bool> is_dot);
std::unique_ptr<Prim> make_surfaces(const Backstage& backstage);
std::unique_ptr<Prim> make_set(const Backstage& backstage);
std::unique_ptr<Prim> make_camera(const Backstage& backstage);

}  // namespace shoal::core::usd
