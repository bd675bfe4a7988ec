#include "import/clip_titles.h"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "contract/clip_states.h"
#include "contract/names.h"

namespace shipshape {
namespace {

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> pieces;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of(separators), text.size());
        if (end > 0) pieces.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return pieces;
}

bool is_meaningless(const std::string& name) {
    static const std::set<std::string> words{"mixamo", "com",      "take",   "unreal", "baselayer", "base",
                                             "layer",  "armature", "action", "anim",   "animation", "clip",
                                             "scene",  "default",  "stack",  "rig",    "root"};
    const bool is_ascii = std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; });
    return is_ascii && std::ranges::all_of(words_of(name), [](const std::string& word) {
               return word[0] <= '9' || words.contains(word);
           });
}

/// Meshy writes `<model>_Animation_<clip>_withSkin`, and Mixamo `<model>@<clip>`.
std::vector<std::string> words_about_clip(const std::string& stem) {
    std::vector<std::string> words = split(stem.substr(stem.find('@') + 1), "_- ");
    const auto marker = std::ranges::find(words, "animation", lower_case);
    if (marker != words.end() && marker + 1 != words.end()) words.erase(words.begin(), marker + 1);
    if (words.size() > 1 && (lower_case(words.back()) == "withskin" || lower_case(words.back()) == "withoutskin"))
        words.pop_back();
    return words;
}

std::vector<std::string> joined(const std::vector<std::vector<std::string>>& names) {
    std::vector<std::string> titles;
    titles.reserve(names.size());
    for (const std::vector<std::string>& words : names) titles.push_back(fmt::format("{}", fmt::join(words, "_")));
    return titles;
}

}  // namespace

std::string meaningful_part(const std::string& clip_name) {
    std::vector<std::string> pieces = split(clip_name, "|");
    // The first of several is the object that the clip belongs to.
    if (pieces.size() > 1 && !is_meaningless(pieces.front()) && normalised(pieces.back()) == "baselayer" &&
        pieces.size() == 2)
        return pieces.front();
    if (pieces.size() > 1) pieces.erase(pieces.begin());
    std::erase_if(pieces, is_meaningless);
    return pieces.empty() ? "" : pieces.back();
}

std::string state_alone(const std::string& name, const Conventions& conventions) {
    const Model model{.clips = {{name, {{.times_s = {0, 1}}}}}};
    return assign_clip_states(model, conventions).front().state;
}

std::vector<std::string> titles_from_files(const std::vector<std::string>& stems, const Conventions& conventions) {
    std::vector<std::vector<std::string>> names;
    std::ranges::transform(stems, std::back_inserter(names), words_about_clip);
    std::vector<std::string> whole = joined(names);
    const auto all_share = [&](const auto& word_of) {
        return names.size() > 1 && std::ranges::all_of(names, [&](const auto& words) {
                   return words.size() > 1 && word_of(words) == word_of(names.front());
               });
    };
    while (all_share([](const auto& words) { return words.front(); })) {
        for (std::vector<std::string>& words : names) words.erase(words.begin());
    }
    while (all_share([](const auto& words) { return words.back(); })) {
        for (std::vector<std::string>& words : names) words.pop_back();
    }
    // `Walk_A` and `Walk_B` share the one word that matters.
    std::vector<std::string> titles = joined(names);
    return std::ranges::all_of(titles,
                               [&](const std::string& title) { return state_alone(title, conventions).empty(); })
               ? whole
               : titles;
}

bool ClipNamer::is_safe(const std::string& name, const std::string& state) const {
    const std::string letters = normalised(name);
    const auto is_in_name = [&](const std::string& alias) { return letters.find(alias) != std::string::npos; };
    for (const StateRule& rule : conventions_.states) {
        // A run is also a weak walk.
        if (rule.state != state && (rule.state == "run" || (rule.state == "walk" && state == "run" &&
                                                            std::ranges::none_of(rule.aliases, is_in_name))))
            continue;
        const bool has_alias = std::ranges::any_of(rule.aliases, is_in_name);
        if (rule.state == state ? !has_alias : has_alias || std::ranges::any_of(rule.weak_aliases, is_in_name))
            return false;
    }
    // Beside a plain clip of its state, one that our own rules rank lower would drop out of the pool.
    const auto rule = std::ranges::find(conventions_.states, state, &StateRule::state);
    if (rule == conventions_.states.end()) return true;
    const Track second{.times_s = {0, 1}};
    return assign_clip_states({.clips = {{name, {second}}, {rule->aliases.front(), {second}}, {"walk", {second}}}},
                              conventions_)
               .front()
               .state == state;
}

std::string ClipNamer::name(const std::string& title, const std::string& state) {
    std::string name = title;
    if (title.empty() || !is_safe(name, state)) {
        name = state.empty() ? "extra" : state == "hop" ? "jump" : state;
        for (const std::string& word : words_of(title)) {
            std::string longer = name;
            longer += "_" + word;
            if (word != name && is_safe(longer, state)) name = longer;
        }
    }
    std::string unique = name;
    for (int copy = 2; std::ranges::count(taken_, lower_case(unique)) > 0; ++copy) {
        unique = fmt::format("{}_v{}", name, copy);
    }
    taken_.push_back(lower_case(unique));
    return unique;
}

}  // namespace shipshape
