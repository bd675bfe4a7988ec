#include "cli/progress.h"

#include <iostream>
#include <memory>

#include <indicators/progress_bar.hpp>

#include "platform/console.h"

namespace shipshape::cli {

std::function<void(std::size_t, std::size_t)> progress_bar(const std::string& label) {
    if (!errors_go_to_terminal()) return {};
    namespace option = indicators::option;
    const auto bar =
        std::make_shared<indicators::ProgressBar>(option::BarWidth{30}, option::PrefixText{label + " "},
                                                  option::ShowElapsedTime{true}, option::Stream{std::cerr});
    return [bar](std::size_t done, std::size_t total) {
        if (done == total) {
            std::cerr << "\r\033[K";
            return;
        }
        bar->set_option(option::MaxProgress{total});
        bar->set_option(option::PostfixText{std::to_string(done) + "/" + std::to_string(total)});
        bar->set_progress(done);
    };
}

}  // namespace shipshape::cli
