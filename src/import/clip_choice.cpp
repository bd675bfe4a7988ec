#include "import/clip_choice.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "base/text.h"
#include "contract/clip_states.h"
#include "contract/game_defaults.h"
#include "contract/names.h"
#include "import/clip_titles.h"

namespace shipshape {
namespace {

struct Candidate {
    std::string title;
    ClipAssignment assignment;
    bool is_pose = false;
    bool is_settled = false;  ///< By a flag, so that no other flag takes it.
};

bool has_word(const std::string& title, std::initializer_list<std::string_view> beginnings) {
    return std::ranges::any_of(words_of(title), [&](const std::string& word) {
        return std::ranges::any_of(beginnings, [&](std::string_view beginning) { return word.starts_with(beginning); });
    });
}

std::vector<Candidate> file_by_title(const std::vector<FoundClip>& found, const Conventions& conventions) {
    std::vector<std::string> stems;
    for (const FoundClip& one : found) {
        if (stems.empty() || stems.back() != one.file.stem().string()) stems.push_back(one.file.stem().string());
    }
    const std::vector<std::string> file_titles = titles_from_files(stems, conventions);
    std::vector<Candidate> candidates;
    Model titled;
    for (const auto& [file, clip, model] : found) {
        Candidate& candidate = candidates.emplace_back(meaningful_part(clip->name));
        candidate.is_pose = duration_s(*clip) <= start_s(*clip);
        std::string filed_as = candidate.title;
        if (candidate.title.empty()) {
            filed_as = candidate.title = file_titles[std::ranges::find(stems, file.stem().string()) - stems.begin()];
            // With nothing else to go by, Meshy's lone `Unreal Take` is a walk.
            if (found.size() == 1 && !candidate.is_pose && state_alone(filed_as, conventions).empty())
                filed_as = clip->name;
        }
        titled.clips.push_back({filed_as, {{.times_s = {start_s(*clip), duration_s(*clip)}}}});
    }
    const std::vector<ClipAssignment> assignments = assign_clip_states(titled, conventions);
    for (std::size_t i = 0; i < assignments.size(); ++i) candidates[i].assignment = assignments[i];
    return candidates;
}

void apply_map(const std::vector<FoundClip>& found, const MergeOptions& options, const Conventions& conventions,
               std::vector<Candidate>& candidates) {
    std::vector<std::string> states{"none"};
    for (const StateRule& rule : conventions.states) states.push_back(rule.state);
    for (const auto& [wanted, state] : options.states) {
        if (std::ranges::find(states, state) == states.end())
            fail("there is no state " + json_string(state), fmt::format("use one of {}", fmt::join(states, ", ")));
        std::vector<std::string> titles;
        bool is_found = false;
        for (std::size_t i = 0; i < found.size(); ++i) {
            const std::array names{found[i].clip->name, candidates[i].title, found[i].file.stem().string(),
                                   found[i].file.filename().string()};
            titles.push_back(candidates[i].title);
            if (std::ranges::find(names, lower_case(wanted), lower_case) == names.end()) continue;
            candidates[i].assignment =
                state == "none" ? ClipAssignment{"", "--map leaves it out"} : ClipAssignment{state, ""};
            candidates[i].is_settled = is_found = true;
        }
        if (!is_found) fail("no clip or file is called " + json_string(wanted), "use one of " + some_of(titles));
    }
}

/// Each goes to the special that has fewest so far.
void deal_spells(std::vector<Candidate>& candidates) {
    const auto size_of = [&](const std::string& state) {
        return std::ranges::count(candidates, state, [](const Candidate& c) { return c.assignment.state; });
    };
    for (Candidate& candidate : candidates) {
        if (candidate.is_settled || candidate.is_pose || candidate.assignment.state.starts_with("special_") ||
            candidate.assignment.state == "idle")
            continue;
        const auto is_in_title = [&](const char* word) { return has_word(candidate.title, {word}); };
        if (!has_word(candidate.title, {"spell", "cast"}) &&
            std::ranges::none_of(game_defaults::spell_words, is_in_title))
            continue;
        candidate.assignment = {std::ranges::min({"special_1", "special_2", "special_3"}, {}, size_of), ""};
        candidate.is_settled = true;
    }
}

void settle_if(std::vector<Candidate>& candidates, const char* state, std::initializer_list<std::string_view> words) {
    for (Candidate& candidate : candidates) {
        if (candidate.is_settled || candidate.is_pose || candidate.assignment.state == "death" ||
            !has_word(candidate.title, words))
            continue;
        candidate.assignment = {state, ""};
        candidate.is_settled = true;
    }
}

/// One jump stays the hop: the one with the plainest name.
void idle_spare_jumps(std::vector<Candidate>& candidates) {
    std::vector<Candidate*> jumps;
    for (Candidate& candidate : candidates) {
        if (candidate.assignment.state == "hop") jumps.push_back(&candidate);
    }
    std::ranges::stable_sort(jumps, {},
                             [](const Candidate* jump) { return std::pair(!jump->is_settled, jump->title.size()); });
    for (std::size_t i = 1; i < jumps.size(); ++i) {
        if (!jumps[i]->is_settled) *jumps[i] = {"bounce_" + jumps[i]->title, {"idle", ""}, false, true};
    }
}

bool is_same_motion(const FoundClip& a, const FoundClip& b) {
    const auto is_near = [](float one, float other) {
        return std::abs(one - other) <= 1e-4F * std::max(std::abs(one), 1.0F);
    };
    return std::ranges::equal(a.clip->tracks, b.clip->tracks, [&](const Track& one, const Track& other) {
        return one.channel == other.channel && one.interpolation == other.interpolation &&
               one.pointer == other.pointer &&
               (one.node < 0 || a.model->nodes[one.node].name == b.model->nodes[other.node].name) &&
               std::ranges::equal(one.times_s, other.times_s, is_near) &&
               std::ranges::equal(one.keys.values, other.keys.values, is_near);
    });
}

/// Of equal clips in one state, the one with the plainest title stays.
void drop_copies(const std::vector<FoundClip>& found, std::vector<Candidate>& candidates) {
    std::vector<std::size_t> order(found.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(
        order, {}, [&](std::size_t i) { return std::pair(!candidates[i].is_settled, candidates[i].title.size()); });
    std::map<std::string, std::vector<std::size_t>> kept;
    for (const std::size_t i : order) {
        Candidate& candidate = candidates[i];
        if (candidate.assignment.state.empty()) continue;
        std::vector<std::size_t>& pool = kept[candidate.assignment.state];
        const auto twin =
            std::ranges::find_if(pool, [&](std::size_t other) { return is_same_motion(found[i], found[other]); });
        if (twin == pool.end()) {
            pool.push_back(i);
        } else {
            candidate.assignment = {
                "", "it is a copy of " + candidates[*twin].title + " in " + found[*twin].file.filename().string()};
            candidate.is_settled = true;
        }
    }
}

}  // namespace

bool stays_in_place(const MergedClip& clip, const MergeOptions& options) {
    const std::filesystem::path file(clip.file);
    const std::array names{clip.name, clip.source_name, clip.state, file.stem().string(), file.filename().string()};
    const auto is_named = [&](const std::string& wanted) {
        return std::ranges::count(names, lower_case(wanted), lower_case) > 0;
    };
    const bool is_locomotion =
        is_gait(clip.state) || clip.state == "hop" ||
        (clip.state.empty() && has_word(clip.source_name + " " + file.stem().string(),
                                        {"walk", "run", "sprint", "strafe", "sneak", "crawl", "swim"}));
    return (options.in_place && is_locomotion) || std::ranges::any_of(options.in_place_clips, is_named);
}

std::vector<MergedClip> choose_clips(const std::vector<FoundClip>& found, const MergeOptions& options,
                                     const Conventions& conventions) {
    std::vector<Candidate> candidates = file_by_title(found, conventions);
    apply_map(found, options, conventions, candidates);
    if (options.caster) deal_spells(candidates);
    if (options.worker) settle_if(candidates, "gather", {"gather", "harvest", "dig", "mining", "mine"});
    if (options.fun_idles) {
        settle_if(candidates, "idle", {"danc", "taunt", "cheer", "wave", "waving"});
        idle_spare_jumps(candidates);
    }
    if (!options.keep_all) drop_copies(found, candidates);
    ClipNamer namer(conventions);
    std::vector<MergedClip> clips;
    for (std::size_t i = 0; i < found.size(); ++i) {
        const auto& [title, assignment, is_pose, is_settled] = candidates[i];
        MergedClip& clip = clips.emplace_back(found[i].file.string(), found[i].clip->name);
        const bool is_wanted = !assignment.state.empty() && (is_settled || assignment.state != "gather");
        if (is_wanted || (options.keep_all && !is_settled)) {
            clip.state = assignment.state;
            clip.name = namer.name(title, assignment.state);
        } else {
            clip.reason =
                assignment.state.empty() ? assignment.doubt : "it gathers or casts, which takes --worker or --caster";
        }
    }
    return clips;
}

}  // namespace shipshape
