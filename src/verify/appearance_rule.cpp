#include "verify/appearance_rule.h"

#include <fmt/format.h>

#include "image/png.h"

namespace shipshape {
namespace {

/// How far from a stated score the same views may come out, as triangles are drawn in another order.
constexpr AppearanceScore stated_slack{1, 0.15};
/// Above this, a score is mostly rounding.
constexpr double highest_checked_db = 42;
/// How much worse than its bounds a LOD may look from views that it was not made for.
constexpr AppearanceScore held_out_slack{2, 0.35};

bool misses(const AppearanceScore& measured, const AppearanceScore& stated) {
    return measured.psnr_db < std::min(stated.psnr_db, highest_checked_db) - stated_slack.psnr_db ||
           measured.worst_patch > stated.worst_patch + stated_slack.worst_patch;
}

/// By a whole factor, so that each pixel can be seen.
Pixels enlarged(const Pixels& small) {
    const int factor = std::max(1200 / std::max(small.width, 3 * small.height), 1);
    Pixels large = blank_pixels(factor * small.width, factor * small.height);
    for (std::size_t pixel = 0; pixel < large.rgba.size() / 4; ++pixel)
        std::copy_n(&small.rgba[4 * ((pixel / large.width / factor * small.width) + (pixel % large.width / factor))], 4,
                    &large.rgba[4 * pixel]);
    return large;
}

}  // namespace

AppearanceRule::AppearanceRule(const Master& master)
    : master_(master),
      scene_(make_render_scene(master.model, decode_textures(master.model, images_drawn(master.model)))),
      test_poses_(choose_test_poses(master.model)) {}

AppearanceRule::Comparison AppearanceRule::compare(const Pairing& lod, const RenderScene& copy, const Tier& tier,
                                                   ViewSet set) {
    const Poses rest = rest_poses(lod);
    std::vector<Poses> poses;
    for (const TestPose& test : choose_view_poses(master_.model, test_poses_, set))
        poses.push_back(pose_alike(lod, rest, test));
    if (!master_.unit.parts.empty()) {
        Poses& moved = *poses.insert(poses.begin() + 1, rest);
        move_all_parts(master_.unit.parts, master_.unit.size_m, static_cast<int>(set), {}, moved.master);
        move_all_parts(master_.unit.parts, master_.unit.size_m, static_cast<int>(set), lod.match.to_copy, moved.copy);
    }
    std::vector<WorldPose> of_master;
    std::vector<WorldPose> of_copy;
    for (const Poses& pair : poses) {
        WorldPoses resolved = resolve(lod, pair);
        of_master.push_back(std::move(resolved.master));
        of_copy.push_back(std::move(resolved.copy));
    }
    Comparison result{&references_.get({tier.id, set},
                                       [&] {
                                           return draw_reference(scene_, pose_scene(scene_, of_master),
                                                                 master_.unit.size_m, tier.size_px(), set);
                                       }),
                      pose_scene(copy, of_copy)};
    result.appearance = measure_appearance(*result.reference, copy, result.posed);
    return result;
}

AppearanceScore AppearanceRule::check(const Pairing& lod, const Tier& tier,
                                      const std::optional<AppearanceScore>& stated, const Path& diff,
                                      Findings& findings) {
    const RenderScene copy = make_render_scene(lod.copy, decode_textures(lod.copy, images_drawn(lod.copy)));
    const auto draw = [&](const Comparison& shown, bool is_local) {
        if (diff.empty()) return;
        const ReferenceView& view =
            (*shown.reference)[is_local ? shown.appearance.worst_patch_view : shown.appearance.worst_view];
        write_file(
            diff,
            encode_png(enlarged(draw_difference(view.picture, draw_picture(copy, shown.posed[view.pose], view.shot)))));
    };
    const auto text = [](const AppearanceScore& score) {
        return fmt::format("{:.1f} dB with a worst patch of {:.2f}", score.psnr_db, score.worst_patch);
    };
    const std::string look = diff.empty() ? "add --diff DIR to see where; " : "see " + diff.string() + "; ";
    const Comparison held_out = compare(lod, copy, tier, ViewSet::held_out);
    const AppearanceScore score = to_score(held_out.appearance);

    // Other views give another score, so only those that the figure came from can prove it wrong.
    if (stated && misses(score, *stated)) {
        const Comparison tuned = compare(lod, copy, tier, ViewSet::tuned);
        if (const AppearanceScore same = to_score(tuned.appearance); misses(same, *stated)) {
            draw(tuned, same.psnr_db > stated->psnr_db - stated_slack.psnr_db);
            findings.fail("looks-off",
                          fmt::format("at {} pixels it scores {}, and its manifest says {}", tier.size_px(), text(same),
                                      text(*stated)),
                          look + "build and publish it again");
            return same;
        }
    }
    const bool is_dim = score.psnr_db < tier.psnr_db - held_out_slack.psnr_db;
    if (is_dim || score.worst_patch > tier.worst_patch + held_out_slack.worst_patch) {
        draw(held_out, !is_dim);
        findings.warn(
            "looks-off",
            fmt::format("at {} pixels it does not look like its source: it scores {} (limits {:g} dB and {:g})",
                        tier.size_px(), text(score), tier.psnr_db - held_out_slack.psnr_db,
                        tier.worst_patch + held_out_slack.worst_patch),
            look + (stated ? R"(raise "appearance" in shipshape.json, and build again)"
                           : "use shipshape build, which holds each LOD to a bound of appearance"));
    }
    return score;
}

}  // namespace shipshape
