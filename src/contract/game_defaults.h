#pragma once

#include <array>

/// Names that come from one game's assets, misspellings included. They are defaults only so that its files keep their
/// states; add nothing here, since `shipshape.json` can say the same. The kit's copy is in `game-defaults.ts`.
namespace shipshape::game_defaults {

constexpr std::array idle_aliases{"confusedscratch"};
constexpr std::array gather_aliases{"magespellcast", "magesoellcast", "soellcast"};
constexpr std::array torso_aliases{"mounthead"};

/// How the words of a spell's clip may begin, for `merge --caster`.
constexpr std::array spell_words{"soell", "magespell", "magesoell"};

/// An id that ends so is a machine, which has no clips.
constexpr std::array rigid_suffixes{"_ram", "_cannon", "_wagon", "_wheel", "_tank", "_engine", "_shredder", "_chariot"};

}  // namespace shipshape::game_defaults
