#include "net/transfer.h"
#include "platform/host_node.h"
#include "platform/system.h"

namespace shipshape {
namespace {

bool is_fault(const nlohmann::json& answer, Transfer& transfer) {
    if (!answer.contains("fault")) return false;
    transfer.fault = "the server gave no whole answer: " + answer["fault"].get<std::string>();
    transfer.fault_may_pass = answer.at("mayPass");
    return true;
}

}  // namespace

// Node.js keeps connections open by itself.
std::shared_ptr<void> new_connection() {
    return {};
}

void perform(void* /*connection*/, Transfer& transfer) {
    const Request& request = transfer.request;
    nlohmann::json asked{{"method", request.method},
                         {"url", request.url},
                         {"headers", request.headers},
                         {"decodes", !request.wants_identity},
                         {"authorities", trusted_certificates().string()},
                         {"mostRedirects", most_redirects},
                         {"stallSeconds", stall_timeout_s}};
    if (const Signer* signer = request.signer)
        asked["signer"] = {{"region", signer->region}, {"keyId", signer->key_id}, {"secret", signer->secret}};
    const nlohmann::json head = call_host("sendRequest", asked, request.body);
    if (is_fault(head, transfer)) return;
    transfer.response.status = head.at("status");
    head.at("headers").get_to(transfer.response.headers);
    transfer.redirects = head.at("redirects");

    const nlohmann::json id{{"id", head.at("id")}};
    Bytes buffer(65'536);
    while (true) {
        const nlohmann::json part = call_host("readResponse", id, buffer);
        if (is_fault(part, transfer) || part.at("size") == 0) break;
        if (!transfer.receive(ByteView(buffer).first(part.at("size")), head.at("length"))) break;
    }
    transfer.bytes_received = call_host("closeResponse", id);
}

}  // namespace shipshape
