#include "verify/gate.h"

#include "base/parallel.h"
#include "base/text.h"
#include "verify/rules.h"

namespace shipshape {
namespace {

double error_bound(const Master& master, const ShippedModel& rung, Maker maker) {
    const Conventions& conventions = master.conventions;
    const bool is_whole = rung.reading->triangles >= drawn_triangles(master.model);
    const Tier* tier = rung.tier ? find_tier(conventions, *rung.tier) : nullptr;
    if (tier == nullptr) tier = is_whole ? &conventions.ladder.front() : &conventions.ladder.back();
    const bool is_best = tier == &conventions.ladder.front();
    return is_whole && is_best && maker == Maker::shipshape ? conventions.limits.unsimplified_share : tier->error;
}

void judge_rung(const Master& master, const Shipment& shipment, const Pairing* animations, ShippedModel& rung) {
    Findings findings(rung.verdict, shipment.maker);
    const Pairing pairing = pair_up(master, rung.reading->model);
    check_nodes(pairing, findings);
    check_content(pairing, findings);
    std::vector<const Pairing*> files{&pairing};
    if (animations != nullptr) files.push_back(animations);
    const std::vector<ShippedClip> clips = find_shipped_clips(files);
    // An unreadable file of clips has failed already, and each rung need not say so again.
    if (animations != nullptr || !shipment.animations) check_clips(pairing, clips, findings);
    if (!shipment.deep) return;
    rung.verdict.surface_error = measure_surfaces(pairing, error_bound(master, rung, shipment.maker), findings);
    if (!pairing.copy.clips.empty()) rung.verdict.motion_error = measure_motion(pairing, clips, findings);
}

void judge_animations(const Shipment& shipment, const Pairing& pairing, FileVerdict& verdict) {
    Findings findings(verdict, shipment.maker);
    check_clip_bones(pairing, findings);
    if (!shipment.deep) return;
    std::optional<Pairing> rung;
    std::vector<const Pairing*> files;
    if (!shipment.rungs.empty() && shipment.rungs.front().reading) {
        files.push_back(&rung.emplace(pair_up(pairing.master, shipment.rungs.front().reading->model)));
    }
    files.push_back(&pairing);
    verdict.motion_error = measure_motion(pairing, find_shipped_clips(files), findings);
}

}  // namespace

void run_gate(const Master& master, Shipment& shipment) {
    std::optional<Pairing> animations;
    if (shipment.animations && shipment.animations->reading) {
        animations.emplace(pair_up(master, shipment.animations->reading->model));
        judge_animations(shipment, *animations, shipment.animations->verdict);
    }
    parallel_for(shipment.rungs.size(), [&](std::size_t i) {
        if (shipment.rungs[i].reading)
            judge_rung(master, shipment, animations ? &*animations : nullptr, shipment.rungs[i]);
    });
}

FileVerdict judge_source(const Master& master, const std::string& path) {
    FileVerdict verdict{.file = path};
    Findings findings(verdict, Maker::another);
    check_source(master, path, findings);
    return verdict;
}

}  // namespace shipshape
