#include "contract/clip_states.h"

#include <algorithm>
#include <map>

#include "contract/names.h"

namespace shipshape {
namespace {

constexpr std::size_t nowhere = std::string::npos;

/// A normalised name that remembers where its words began.
class ClipName {
public:
    explicit ClipName(std::string_view name) {
        for (const std::string& word : words_of(name)) {
            starts_.push_back(letters_.size());
            letters_ += word;
        }
        is_one_lower_case_word_ = starts_.size() == 1 && letters_ == name;
    }

    /// Where the first of `aliases` begins.
    [[nodiscard]] std::size_t find(const std::vector<std::string>& aliases) const {
        std::size_t first = nowhere;
        for (const std::string& alias : aliases) {
            for (std::size_t at = letters_.find(alias); at < first; at = letters_.find(alias, at + 1)) {
                // `cast1` is not in `Cast_12`.
                const bool splits_number = alias.back() <= '9' && !is_boundary(at + alias.size());
                if ((is_one_lower_case_word_ || is_boundary(at)) && !splits_number) first = at;
            }
        }
        return first;
    }

    [[nodiscard]] bool has(const std::vector<std::string>& aliases) const { return find(aliases) != nowhere; }

private:
    [[nodiscard]] bool is_boundary(std::size_t at) const {
        return at == letters_.size() || std::ranges::binary_search(starts_, at);
    }

    std::string letters_;
    std::vector<std::size_t> starts_;
    bool is_one_lower_case_word_ = false;
};

/// A clip's claim to a pool. A pool takes only the claims of its lowest rank.
struct Claim {
    ClipAssignment assignment;
    int rank = 0;
    const char* why_second = "";
};

/// The states whose aliases are in `name`, the first in the name first.
std::vector<std::string> matching_states(const ClipName& name, const Conventions& conventions, bool weak) {
    std::vector<std::pair<std::size_t, std::string>> found;
    for (const StateRule& rule : conventions.states) {
        const std::size_t at = name.find(weak ? rule.weak_aliases : rule.aliases);
        if (at != nowhere && rule.state != "run") found.emplace_back(at, rule.state);
    }
    std::ranges::sort(found);
    std::vector<std::string> states;
    states.reserve(found.size());
    for (const auto& [at, state] : found) states.push_back(state);
    if (std::ranges::any_of(states, [](const std::string& state) { return state.starts_with("special_"); })) {
        std::erase(states, "gather");
    }
    return states;
}

Claim claim_of(const Clip& clip, const Conventions& conventions) {
    const ClipName name(clip.name);
    if (name.has({"hitrec", "hitreact", "hittaken", "hitstun", "gethit", "gettinghit", "gothit", "blockhit", "takehit",
                  "takinghit", "behit", "beinghit", "receivehit", "recievehit"})) {
        return {{"", "being hit is not attacking"}};
    }
    Claim claim;
    std::vector<std::string> states = matching_states(name, conventions, false);
    if (states.empty()) {
        states = matching_states(name, conventions, true);
        claim = {{}, 1, "it has only a weak alias"};
    }
    if (states.empty()) return {{"", "no alias is in its name"}};
    claim.assignment.state = states.front();
    if (states.size() > 1) claim.assignment.doubt = "its name also matches " + states[1];
    const bool is_pose = duration_s(clip) <= start_s(clip);
    if (is_pose || name.has({"lie", "sit", "backwards"})) {
        claim.rank += 2;
        claim.why_second = is_pose ? "it is a pose of zero length" : "it lies, sits or goes backwards";
    }
    return claim;
}

/// A run is a walk to a model that has no other, so only a clip that no pool has taken can be a run.
bool is_spare_run(const Clip& clip, const Claim& claim, const Conventions& conventions) {
    const ClipName name(clip.name);
    const auto rule = std::ranges::find(conventions.states, "run", &StateRule::state);
    return rule != conventions.states.end() && (claim.assignment.state.empty() || claim.assignment.state == "walk") &&
           claim.rank < 2 && duration_s(clip) > start_s(clip) &&
           (name.has(rule->aliases) || name.has(rule->weak_aliases)) &&
           !name.has({"strafe", "left", "right", "back", "hit", "stop", "turn"});
}

}  // namespace

std::vector<ClipAssignment> assign_clip_states(const Model& model, const Conventions& conventions) {
    std::vector<Claim> claims;
    std::map<std::string, int> best_rank;
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
        const auto settled = conventions.state_by_clip.find(clip_label(model, clip));
        const Claim& claim =
            claims.emplace_back(settled != conventions.state_by_clip.end() ? Claim{{settled->second, ""}}
                                                                           : claim_of(model.clips[clip], conventions));
        int& best = best_rank.try_emplace(claim.assignment.state, claim.rank).first->second;
        best = std::min(best, claim.rank);
    }
    std::vector<ClipAssignment> assignments;
    for (const Claim& claim : claims) {
        const std::string& state = claim.assignment.state;
        const bool is_outranked = claim.rank > best_rank[state];
        assignments.push_back(
            is_outranked ? ClipAssignment{"", std::string(claim.why_second) + ", and " + state + " has better clips"}
                         : claim.assignment);
    }
    for (std::size_t clip = 0; clip < claims.size(); ++clip) {
        const bool is_settled = conventions.state_by_clip.contains(clip_label(model, clip));
        if (assignments[clip].state.empty() && !is_settled &&
            is_spare_run(model.clips[clip], claims[clip], conventions))
            assignments[clip] = {"run", ""};
    }
    if (std::ranges::count(assignments, "walk", &ClipAssignment::state) > 0) return assignments;
    for (ClipAssignment& assignment : assignments) {
        if (assignment.state == "run") assignment.state = "walk";
    }
    return assignments;
}

bool is_shared_clip(const Model& model, const Clip& clip) {
    const bool is_skinned =
        std::ranges::any_of(model.nodes, [](const Node& node) { return node.skin >= 0 && node.mesh >= 0; });
    return is_skinned &&
           std::ranges::all_of(clip.tracks, [](const Track& track) { return track.channel < Channel::weights; });
}

}  // namespace shipshape
