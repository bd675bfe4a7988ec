#include <array>
#include <csignal>
#include <cstring>
#include <mutex>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/process.h"

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

namespace shipshape {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// Returns an error number, or 0.
int start(const Invocation& invocation, int output, pid_t& child) {
    std::vector<std::string> arguments = invocation.arguments;
    // Before glibc 2.29, only a shell can start a program in another folder. It reads none of the arguments.
    if (!invocation.folder.empty())
        arguments.insert(arguments.begin(),
                         {"/bin/sh", "-c", R"(cd -- "$0" && exec "$@")", invocation.folder.string()});
    std::vector<std::string> environment;
    environment.reserve(invocation.environment.size());
    for (const auto& [name, value] : invocation.environment) environment.emplace_back(name).append("=").append(value);
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (!invocation.environment.contains(std::string(*entry, std::strcspn(*entry, "="))))
            environment.emplace_back(*entry);
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    const int error = posix_spawnp(&child, arguments[0].c_str(), &actions, nullptr, pointers_to(arguments).data(),
                                   pointers_to(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/// Reads until the child closes its output, or must be ended.
Ending collect(const Invocation& invocation, int from, std::string& output) {
    const auto deadline = std::chrono::steady_clock::now() + invocation.timeout;
    std::array<char, 16384> buffer{};
    while (true) {
        if (invocation.is_unwanted != nullptr && *invocation.is_unwanted) return Ending::unwanted;
        if (std::chrono::steady_clock::now() > deadline) return Ending::timed_out;
        pollfd waited{from, POLLIN, 0};
        if (poll(&waited, 1, 50) <= 0) continue;
        const ssize_t count = read(from, buffer.data(), buffer.size());
        if (count == 0) return Ending::succeeded;
        if (count > 0 && output.size() < most_process_output) output.append(buffer.data(), count);
    }
}

}  // namespace

ProcessResult run_process(const Invocation& invocation) {
    // No other child may inherit the pipe, or this one's output would not end with it.
    static std::mutex starting;
    std::unique_lock lock(starting);
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) return {Ending::not_started, std::generic_category().message(errno)};
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    pid_t child = 0;
    const int error = start(invocation, ends[1], child);
    close(ends[1]);
    lock.unlock();
    ProcessResult result;
    if (error == 0) result.ending = collect(invocation, ends[0], result.output);
    close(ends[0]);
    if (error != 0) return {Ending::not_started, std::generic_category().message(error)};

    if (result.ending != Ending::succeeded) kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (result.ending == Ending::succeeded && status != 0)
        result.ending = WIFSIGNALED(status) ? Ending::crashed : Ending::failed;
    return result;
}

}  // namespace shipshape
