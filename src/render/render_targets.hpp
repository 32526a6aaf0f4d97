#pragma once

#include "render/render_context.hpp"

namespace shoal::render {

/// The attachments of a frame: a base layer and, optionally, a supersampled layer for the agents.
class RenderTargets {
 public:
  /// Throws InputError if the size exceeds the device's limit or the free memory.
  RenderTargets(const RenderContext& context, ImageSize size);

  [[nodiscard]] gpu::Attachments base_layer() const { return base_.attachments(); }
  /// These two exist only if `RenderContext::supersampling` is more than 1.
  [[nodiscard]] gpu::Attachments supersampled_layer() const { return supersampled_.attachments(); }
  [[nodiscard]] const gpu::Image& base_depth() const { return base_.depth.result(); }

  /// Submits the recorded commands, reads the layers back, and finishes the picture on the CPU.
  /// `defocus` is from `Lens::defocus`.
  void resolve(gpu::CommandList& commands, std::pair<double, double> defocus, Image& picture) const;

 private:
  struct Target {
    Target() = default;
    /// With several samples, it also has a resolved image if it `is_read`.
    Target(const gpu::Device& device, gpu::ImageDesc desc, bool is_read);

    [[nodiscard]] const gpu::Image& result() const { return resolved ? *resolved : image.value(); }

    std::optional<gpu::Image> image;
    std::optional<gpu::Image> resolved;
  };

  struct LayerTargets {
    [[nodiscard]] gpu::Attachments attachments() const;

    Target depth;
    Target color;
    Target blur;  ///< only with `RenderContext::has_lens_blur`
  };

  [[nodiscard]] LayerTargets make_layer(ImageSize size, int samples, bool has_sampled_depth) const;

  const RenderContext& context_;
  LayerTargets base_;
  LayerTargets supersampled_;
};

}  // namespace shoal::render
