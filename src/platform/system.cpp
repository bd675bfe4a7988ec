#include "platform/system.h"

#include <csignal>
#include <cstdlib>
#include <random>

#include <malloc.h>
#include <unistd.h>

namespace shipshape {

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

Path user_cache_folder() {
    if (std::string folder = environment_variable("XDG_CACHE_HOME"); !folder.empty()) return folder;
    const Path home = environment_variable("HOME");
    return home.empty() ? home : home / ".cache";
}

Path trusted_certificates() {
    for (const char* name : {"CURL_CA_BUNDLE", "SSL_CERT_FILE"})
        if (std::string path = environment_variable(name); !path.empty()) return path;
    for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
                             "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"})
        if (access(path, R_OK) == 0) return path;
    return {};
}

std::uint64_t physical_memory_bytes() {
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

std::uint32_t random_bits() {
    thread_local std::random_device entropy;
    return entropy();
}

void configure_process() {
    // By default each large buffer goes back to the system, and the next one faults every page in again.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    // A quota on file size should be an error that names the file, as a full disk is.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

}  // namespace shipshape
