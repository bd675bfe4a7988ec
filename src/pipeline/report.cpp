#include "base/problem_json.h"
#include "formats/manifest.h"
#include "shipshape/build.h"

namespace shipshape {
namespace {

OrderedJson cost_entry(const Cost& cost) {
    return {{"bytes", cost.bytes}, {"triangles", cost.triangles}, {"gpuBytes", cost.gpu_bytes}};
}

OrderedJson asset_entry(const AssetReport& asset) {
    OrderedJson models = OrderedJson::array();
    for (const LodReport& lod : asset.rungs) {
        OrderedJson model{{"tier", lod.tier}, {"path", lod.path}};
        model.update(cost_entry(lod.cost));
        model.update({{"triangleTarget", lod.triangle_target},
                      {"stoppedShort", lod.stopped_short},
                      {"error", lod.error},
                      {"appearance", to_json(lod.appearance)},
                      {"rebaked", lod.rebaked}});
        models.push_back(std::move(model));
    }
    return {{"cached", asset.cached},
            {"source", cost_entry(asset.source)},
            {"animationsBytes", asset.animations_bytes},
            {"spriteBytes", asset.sprite_bytes},
            {"models", std::move(models)}};
}

}  // namespace

std::string to_json(const BuildReport& report) {
    OrderedJson::object_t assets;
    for (const AssetReport& asset : report.assets) assets.emplace_back(asset.id, asset_entry(asset));
    return to_pretty_text({{"ok", report.errors.empty() && report.differences.empty()},
                           {"texturesEncoded", report.textures_encoded},
                           {"rungsSimplified", report.rungs_simplified},
                           {"assets", std::move(assets)},
                           {"drawnSprites", report.drawn_sprites},
                           {"errors", to_json_list(report.errors)},
                           {"warnings", to_json_list(report.warnings)},
                           {"differences", to_json_list(report.differences)}});
}

}  // namespace shipshape
