#include <array>
#include <mutex>

#include "platform/api_windows.h"
#include "platform/process.h"

namespace shipshape {
namespace {

struct Child {
    Handle process;
    Handle output;
};

/// As the C runtime reads a command line: a backslash is special only before a quote.
std::wstring command_line(const std::vector<std::string>& arguments) {
    std::string line;
    for (const std::string& argument : arguments) {
        line += line.empty() ? "\"" : " \"";
        std::size_t backslashes = 0;
        for (const char c : argument) {
            if (c == '"') line.append(backslashes + 1, '\\');
            backslashes = c == '\\' ? backslashes + 1 : 0;
            line += c;
        }
        line.append(backslashes, '\\') += '"';
    }
    return to_utf16(line);
}

/// Each `NAME=value` ends in a null, and so does the list.
std::wstring environment_block(const std::map<std::string, std::string>& more) {
    std::map<std::wstring, std::wstring> variables;
    for (const auto& [name, value] : more) variables[to_utf16(name)] = to_utf16(value);
    const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> own(GetEnvironmentStringsW(),
                                                                           FreeEnvironmentStringsW);
    for (std::wstring_view entry = own.get(); !entry.empty(); entry = entry.data() + entry.size() + 1) {
        const std::size_t equals = entry.find(L'=', 1);
        variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    }
    std::wstring block;
    for (const auto& [name, value] : variables) block.append(name).append(L"=").append(value) += L'\0';
    return block;
}

std::error_code start(const Invocation& invocation, HANDLE job, Child& child) {
    // No other child may inherit the pipe.
    static std::mutex starting;
    const std::scoped_lock lock(starting);
    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
    if (CreatePipe(&reading, &writing, nullptr, 1U << 20U) == 0) return last_system_error();
    child.output = owned(reading);
    const Handle theirs = owned(writing);
    SetHandleInformation(writing, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

    STARTUPINFOW startup{
        .cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = writing, .hStdError = writing};
    PROCESS_INFORMATION started{};
    if (CreateProcessW(nullptr, command_line(invocation.arguments).data(), nullptr, nullptr, TRUE,
                       CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT, environment_block(invocation.environment).data(),
                       invocation.folder.empty() ? nullptr : invocation.folder.c_str(), &startup, &started) == 0)
        return last_system_error();
    child.process = owned(started.hProcess);
    AssignProcessToJobObject(job, started.hProcess);
    ResumeThread(owned(started.hThread).get());
    return {};
}

/// Reads until the child has ended, or must be.
Ending collect(const Invocation& invocation, const Child& child, std::string& output) {
    const auto deadline = std::chrono::steady_clock::now() + invocation.timeout;
    std::array<char, 16384> buffer{};
    for (bool has_ended = false;;) {
        if (invocation.is_unwanted != nullptr && *invocation.is_unwanted) return Ending::unwanted;
        if (std::chrono::steady_clock::now() > deadline) return Ending::timed_out;
        DWORD count = 0;
        if (PeekNamedPipe(child.output.get(), nullptr, 0, nullptr, &count, nullptr) != 0 && count > 0) {
            ReadFile(child.output.get(), buffer.data(), buffer.size(), &count, nullptr);
            if (output.size() < most_process_output) output.append(buffer.data(), count);
        } else if (has_ended) {
            return Ending::succeeded;
        } else {
            has_ended = WaitForSingleObject(child.process.get(), 50) == WAIT_OBJECT_0;
        }
    }
}

}  // namespace

ProcessResult run_process(const Invocation& invocation) {
    // The child ends when the job does, so also when this program is stopped.
    const Handle job = owned(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    Child child;
    if (const std::error_code error = start(invocation, job.get(), child))
        return {Ending::not_started, error.message()};

    ProcessResult result;
    result.ending = collect(invocation, child, result.output);
    DWORD status = 0;
    if (result.ending != Ending::succeeded) {
        TerminateJobObject(job.get(), 1);
        WaitForSingleObject(child.process.get(), INFINITE);
    } else if (GetExitCodeProcess(child.process.get(), &status) == 0 || status != 0) {
        constexpr DWORD first_exception = 0xC0000000;
        result.ending = status >= first_exception ? Ending::crashed : Ending::failed;
    }
    std::erase(result.output, '\r');
    return result;
}

}  // namespace shipshape
