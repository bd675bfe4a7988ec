#pragma once

#include "model/test_poses.h"
#include "render/difference.h"

namespace shipshape {

/// `build` optimises for one set of views and poses, and `verify` looks from another.
enum class ViewSet : std::uint8_t { tuned, held_out };

/// Rest first, and then a few of the model's `test_poses`.
std::vector<TestPose> choose_view_poses(const Model& model, std::span<const TestPose> test_poses, ViewSet set);

/// A scene in each of those poses.
using PosedScene = std::vector<PosedVertices>;

PosedScene pose_scene(const RenderScene& scene, std::span<const WorldPose> poses);

enum class ViewGroup : std::uint8_t { above, below, posed };

struct ReferenceView {
    Shot shot;
    ViewGroup group = ViewGroup::above;
    std::size_t pose = 0;
    Picture picture;
};

/// A source from all round, at the size at which a LOD is shown.
using Reference = std::vector<ReferenceView>;

/// `size_m`, the diagonal of the model's bounds, takes `size_px` pixels.
Reference draw_reference(const RenderScene& scene, const PosedScene& posed, double size_m, int size_px, ViewSet set);

/// Small pictures of one sample a pixel, with textures as sharp as they are at `size_px`.
std::vector<Shot> spot_check_shots(const PosedVertices& posed, double size_m, int size_px);

/// The triangles of the two scenes at a hotspot. Either may be `no_triangle`.
struct PictureFault {
    std::uint32_t source_triangle = no_triangle;
    std::uint32_t copy_triangle = no_triangle;
};

struct Appearance {
    double psnr_db = 0;  ///< Over the pixels that either covers: of all views, or of those from above if that is less.
    double worst_patch = 0;  ///< From 0 to 1.
    std::size_t worst_view = 0;
    std::size_t worst_patch_view = 0;
    std::vector<PictureFault> faults;  ///< Where a patch is beyond the limit.
};

/// As reports give it: rounded, and never for the better.
AppearanceScore to_score(const Appearance& appearance);

/// Pictures that are equal score this.
constexpr double perfect_psnr_db = 60;

/// As a share of the full range, squared.
double mean_squared_error(double psnr_db);
double to_psnr_db(double mean_squared_error);

Appearance measure_appearance(const Reference& reference, const RenderScene& copy, const PosedScene& posed,
                              double patch_limit = 1);

}  // namespace shipshape
