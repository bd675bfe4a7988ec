#include "platform/browser.h"

#include "platform/process.h"
#include "platform/system.h"

namespace shipshape {

bool open_in_browser(const std::string& url) {
    // Explorer passes it to the desktop, so the browser is not our child. Its exit status means nothing.
    if (host_system() == System::windows) return run_process({{"explorer.exe", url}}).ending != Ending::not_started;
    std::string opener = environment_variable("BROWSER");
    if (opener.empty()) opener = host_system() == System::macos ? "open" : "xdg-open";
    // An opener may last as long as the browser does.
    const char* in_background = R"(command -v "$0" && { "$0" "$1" >/dev/null 2>&1 & })";
    return run_process({{"/bin/sh", "-c", in_background, opener, url}}).ending == Ending::succeeded;
}

}  // namespace shipshape
