#include "import/zip.h"

#include <fmt/format.h>
#include <minizip/unzip.h>

#include "base/error.h"
#include "base/file_kind.h"
#include "base/limits.h"
#include "base/text.h"
#include "import/model_format.h"

namespace shipshape {
namespace {

constexpr const char* zip_remedy = "download it again; or unpack it yourself, and use the model inside";

struct ZipEntry {
    std::string name;
    std::uint64_t size = 0;
    bool is_locked = false;
    unz64_file_pos place{};
};

class ZipReader {
public:
    explicit ZipReader(ByteView bytes) : bytes_(bytes) {
        zlib_filefunc64_def memory{
            .zopen64_file = [](void* self, const void* /*name*/, int /*mode*/) { return self; },
            .zread_file = [](void* self, void* /*file*/, void* to, uLong size) { return of(self).copy(to, size); },
            .ztell64_file = [](void* self, void* /*file*/) { return of(self).position_; },
            .zseek64_file = [](void* self, void* /*file*/, ZPOS64_T offset,
                               int from) { return of(self).seek(offset, from); },
            .zclose_file = [](void* /*self*/, void* /*file*/) { return 0; },
            .zerror_file = [](void* /*self*/, void* /*file*/) { return 0; },
            .opaque = this};
        zip_.reset(unzOpen2_64("", &memory));
        require(zip_ != nullptr, "it");
    }
    ZipReader(const ZipReader&) = delete;
    ZipReader& operator=(const ZipReader&) = delete;
    ~ZipReader() = default;

    std::uint64_t count() {
        unz_global_info64 about{};
        unzGetGlobalInfo64(zip_.get(), &about);
        return about.number_entry;
    }

    std::vector<ZipEntry> entries() {
        std::vector<ZipEntry> all(count());
        std::string name(UINT16_MAX, 0);
        for (ZipEntry& entry : all) {
            unz_file_info64 about{};
            require((&entry == all.data() ? unzGoToFirstFile : unzGoToNextFile)(zip_.get()) == UNZ_OK &&
                        unzGetCurrentFileInfo64(zip_.get(), &about, name.data(), name.size(), nullptr, 0, nullptr, 0) ==
                            UNZ_OK,
                    "its directory");
            entry = {name.substr(0, std::min<std::size_t>(about.size_filename, name.find('\0'))),
                     about.uncompressed_size, (about.flag & 1U) != 0};
            unzGetFilePos64(zip_.get(), &entry.place);
        }
        return all;
    }

    Bytes read(const ZipEntry& entry) {
        Bytes bytes(entry.size);
        // Closing it tests the checksum.
        require(!entry.is_locked && unzGoToFilePos64(zip_.get(), &entry.place) == UNZ_OK &&
                    unzOpenCurrentFile(zip_.get()) == UNZ_OK &&
                    unzReadCurrentFile(zip_.get(), bytes.data(), bytes.size()) == std::ssize(bytes) &&
                    unzCloseCurrentFile(zip_.get()) == UNZ_OK,
                entry.name);
        return bytes;
    }

private:
    static ZipReader& of(void* self) { return *static_cast<ZipReader*>(self); }

    static void require(bool has_worked, std::string_view what) {
        if (!has_worked)
            fail(fmt::format("the ZIP archive is truncated, damaged or locked: {} cannot be read", what), zip_remedy);
    }

    uLong copy(void* to, uLong size) {
        size = static_cast<uLong>(std::min<ZPOS64_T>(size, bytes_.size() - position_));
        std::copy_n(bytes_.data() + position_, size, static_cast<std::uint8_t*>(to));
        position_ += size;
        return size;
    }

    long seek(ZPOS64_T offset, int from) {
        offset += from == ZLIB_FILEFUNC_SEEK_END ? bytes_.size() : from == ZLIB_FILEFUNC_SEEK_CUR ? position_ : 0;
        if (offset > bytes_.size()) return -1;
        position_ = offset;
        return 0;
    }

    ByteView bytes_;
    ZPOS64_T position_ = 0;
    std::unique_ptr<void, int (*)(unzFile)> zip_{nullptr, unzClose};
};

/// Empty for what an archiver leaves beside the real files.
Path place_of(std::string name) {
    std::ranges::replace(name, '\\', '/');
    const Path path(name);
    if (name.starts_with('/') || (name.size() > 1 && name[1] == ':') || std::ranges::count(path, "..") > 0)
        fail("the entry " + name + " would lie outside the archive",
             "do not trust this ZIP; download it again from its maker");
    return std::ranges::count(path, "__MACOSX") > 0 ? Path() : path.lexically_normal();
}

/// The limits hold for an archive and all within it together.
class Unpacker {
public:
    explicit Unpacker(std::uint64_t archive_bytes)
        : most_bytes_(std::min(limits::file_bytes, limits::free_expansion + (zip_expansion * archive_bytes))) {}

    void unpack(ByteView archive, const Path& folder, int depth) {
        if (depth > limits::zip_depth)
            fail(fmt::format("it nests archives more than {} deep, which is the limit", limits::zip_depth), zip_remedy);
        ZipReader reader(archive);
        entries_ += std::min<std::uint64_t>(reader.count(), limits::zip_entries + 1);
        if (entries_ > limits::zip_entries)
            fail("it has more than " + grouped(limits::zip_entries) + " entries, which is the limit", zip_remedy);
        const std::vector<ZipEntry> entries = reader.entries();
        for (const ZipEntry& entry : entries) {
            static_cast<void>(place_of(entry.name));
            bytes_ += std::min<std::uint64_t>(entry.size, most_bytes_ + 1);
            if (bytes_ > most_bytes_)
                fail("it unpacks to more than " + byte_size(most_bytes_) + ", which is the limit for its size",
                     zip_remedy);
        }
        for (const ZipEntry& entry : entries) {
            const Path place = place_of(entry.name);
            if (!place.has_filename() || place.filename().string().starts_with('.')) continue;
            if (format_named(place) == ModelFormat::zip) {
                unpack(reader.read(entry), folder / place, depth + 1);
            } else {
                write_file(folder / place, reader.read(entry), Durability::process_crash);
            }
        }
    }

private:
    static constexpr std::uint64_t zip_expansion = 20;

    std::uint64_t most_bytes_;
    std::uint64_t bytes_ = 0;
    std::uint64_t entries_ = 0;
};

}  // namespace

void unpack_zip(ByteView archive, const Path& folder) {
    refuse_placeholder(archive, "the file");
    Unpacker(archive.size()).unpack(archive, folder, 1);
}

}  // namespace shipshape
