#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "platform/files.h"

namespace shipshape {

struct Invocation {
    std::vector<std::string> arguments;  ///< The program first, which is looked for on the PATH. No shell reads them.
    Path folder;
    std::map<std::string, std::string> environment;  ///< Besides our own.
    std::chrono::seconds timeout{60};
    const std::atomic<bool>* is_unwanted = nullptr;  ///< Once this is set, the child is ended.
};

constexpr std::size_t most_process_output = 64'000'000;

enum class Ending : std::uint8_t { succeeded, failed, crashed, timed_out, unwanted, not_started };

struct ProcessResult {
    Ending ending = Ending::not_started;
    std::string output;  ///< Standard output and error together, up to the limit; or why it did not start.
};

ProcessResult run_process(const Invocation& invocation);

}  // namespace shipshape
