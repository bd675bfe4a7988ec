#pragma once

#include <string>
#include <vector>

#include "contract/conventions.h"

namespace shipshape {

/// A clip's name without what exporters add: `Armature|Walk|baselayer` gives `Walk`, and `mixamo.com` nothing.
std::string meaningful_part(const std::string& clip_name);

/// What each file's name says of its clip: the stems, less the words at either end that they all share.
std::vector<std::string> titles_from_files(const std::vector<std::string>& stems, const Conventions& conventions);

/// The state that a name has when no other clip competes for it; empty when it has none.
std::string state_alone(const std::string& name, const Conventions& conventions);

/// Hands out names that are unique, and that even a bare substring match files under their own state and no other.
class ClipNamer {
public:
    explicit ClipNamer(const Conventions& conventions) : conventions_(conventions) {}

    /// As near to `title` as that allows. An empty `state` gives a name with no alias in it.
    std::string name(const std::string& title, const std::string& state);

private:
    [[nodiscard]] bool is_safe(const std::string& name, const std::string& state) const;

    const Conventions& conventions_;
    std::vector<std::string> taken_;
};

}  // namespace shipshape
