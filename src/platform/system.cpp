#include "platform/system.h"

#include <random>

namespace shipshape {

Path user_cache_folder() {
    if (Path folder = environment_path("XDG_CACHE_HOME"); !folder.empty()) return folder;
    if (host_system() == System::windows) return environment_path("LOCALAPPDATA");
    const Path home = environment_path("HOME");
    return home.empty() ? home : home / (host_system() == System::macos ? "Library/Caches" : ".cache");
}

Path trusted_certificates() {
    for (const char* name : {"CURL_CA_BUNDLE", "SSL_CERT_FILE"})
        if (Path path = environment_path(name); !path.empty()) return path;
    if (host_system() == System::windows) return {};
    for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
                             "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"})
        if (file_status(path)) return path;
    return {};
}

std::uint32_t random_bits() {
    thread_local std::random_device entropy;
    return entropy();
}

}  // namespace shipshape
