#pragma once

#include <string>

namespace shipshape {

/// Hands a URL to `$BROWSER`, or else to the user's usual browser, which outlives this program. False if it cannot.
bool open_in_browser(const std::string& url);

}  // namespace shipshape
