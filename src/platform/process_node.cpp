#include "platform/host_node.h"
#include "platform/process.h"

namespace shipshape {

ProcessResult run_process(const Invocation& invocation) {
    const nlohmann::json child = call_host("startProcess", {{"words", invocation.arguments},
                                                            {"folder", invocation.folder.string()},
                                                            {"environment", invocation.environment},
                                                            {"mostOutput", most_process_output}});
    const auto deadline = std::chrono::steady_clock::now() + invocation.timeout;
    std::optional<Ending> stopped;
    while (true) {
        if (invocation.is_unwanted != nullptr && *invocation.is_unwanted) stopped = Ending::unwanted;
        if (std::chrono::steady_clock::now() > deadline) stopped = Ending::timed_out;
        const nlohmann::json result = call_host("awaitProcess", {{"id", child}, {"kills", stopped.has_value()}});
        if (result.is_null()) continue;
        static const std::map<std::string, Ending> endings{{"succeeded", Ending::succeeded},
                                                           {"failed", Ending::failed},
                                                           {"crashed", Ending::crashed},
                                                           {"not started", Ending::not_started}};
        return {stopped.value_or(endings.at(result.at("ending"))), result.at("output")};
    }
}

}  // namespace shipshape
