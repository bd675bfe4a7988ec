#include "import/zip.h"

#include <fmt/format.h>
#define MINIZ_NO_ZLIB_COMPATIBLE_NAMES
#include <miniz/miniz.h>

#include "base/error.h"
#include "base/file_kind.h"
#include "base/limits.h"
#include "base/text.h"
#include "import/model_format.h"

namespace shipshape {
namespace {

constexpr const char* zip_remedy = "download it again; or unpack it yourself, and use the model inside";

class ZipReader {
public:
    explicit ZipReader(ByteView bytes) { require(mz_zip_reader_init_mem(&zip_, bytes.data(), bytes.size(), 0), "it"); }
    ZipReader(const ZipReader&) = delete;
    ZipReader& operator=(const ZipReader&) = delete;
    ~ZipReader() { mz_zip_reader_end(&zip_); }

    mz_uint count() { return mz_zip_reader_get_num_files(&zip_); }

    mz_zip_archive_file_stat entry(mz_uint index) {
        mz_zip_archive_file_stat stat{};
        require(mz_zip_reader_file_stat(&zip_, index, &stat), "its directory");
        return stat;
    }

    Bytes read(const mz_zip_archive_file_stat& entry) {
        Bytes bytes(entry.m_uncomp_size);
        require(mz_zip_reader_extract_to_mem(&zip_, entry.m_file_index, bytes.data(), bytes.size(), 0),
                entry.m_filename);
        return bytes;
    }

private:
    void require(mz_bool has_worked, std::string_view what) {
        if (has_worked != 0) return;
        fail(fmt::format("the ZIP is truncated, damaged or locked: {} cannot be read ({})", what,
                         mz_zip_get_error_string(mz_zip_get_last_error(&zip_))),
             zip_remedy);
    }

    mz_zip_archive zip_{};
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
        entries_ += reader.count();
        if (entries_ > limits::zip_entries)
            fail("it has more than " + grouped(limits::zip_entries) + " entries, which is the limit", zip_remedy);
        for (mz_uint i = 0; i < reader.count(); ++i) {
            const mz_zip_archive_file_stat entry = reader.entry(i);
            static_cast<void>(place_of(entry.m_filename));
            bytes_ += std::min<std::uint64_t>(entry.m_uncomp_size, most_bytes_ + 1);
            if (bytes_ > most_bytes_)
                fail("it unpacks to more than " + byte_size(most_bytes_) + ", which is the limit for its size",
                     zip_remedy);
        }
        for (mz_uint i = 0; i < reader.count(); ++i) {
            const mz_zip_archive_file_stat entry = reader.entry(i);
            const Path place = place_of(entry.m_filename);
            if (entry.m_is_directory != 0 || !place.has_filename() || place.filename().string().starts_with('.'))
                continue;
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
