#pragma once

#include "base/bytes.h"
#include "platform/files.h"

namespace shipshape {

/// The whole of a regular file. Errors name it.
Blob read_file(const Path& path);

/// As much of this range as the file has.
Blob read_file_part(const Path& path, std::uint64_t offset, std::uint64_t length);

/// The new bytes of a file, written beside it. Stage every file of a set before committing any, and a full disk changes
/// none.
class StagedFile {
public:
    StagedFile(Path path, ByteView bytes, Durability durability = Durability::power_loss);
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile();

    void commit();

private:
    Path path_;
    Path partial_;  ///< Empty once committed.
};

/// Where a link leads, so that a file that users keep is changed there and stays linked. Any other path is itself.
Path behind_links(const Path& path);

/// A link to nothing, such as to a share that is not mounted.
bool is_dangling(const Path& path);

/// Replaces `path` in one step, making its folders: a reader sees the old bytes or the new, never a part.
void write_file(const Path& path, ByteView bytes, Durability durability = Durability::power_loss);

/// Whether `path` is a file with exactly these bytes.
bool file_holds(const Path& path, ByteView bytes);

/// Whether its words alone could take it out of the folder that it starts from: a root, a drive or `..`.
bool leads_outside(const Path& relative);

/// Whether `path` is `folder` or lies under it, once links and `..` are resolved. Neither need exist.
bool is_inside(const Path& path, const Path& folder);

/// Makes a folder, and keeps other Shipshape processes that lock it waiting. The system releases it on a crash.
class FolderLock {
public:
    explicit FolderLock(const Path& folder);

private:
    SystemLock lock_;
};

}  // namespace shipshape
