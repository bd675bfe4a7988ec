#include "gltf/buffer_views.h"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include "gltf/vocabulary.h"

namespace shipshape {
namespace {

enum class Mode : std::uint8_t { attributes, triangles, indices };
enum class Filter : std::uint8_t { none, octahedral, quaternion, exponential, color };

bool layout_is_allowed(Mode mode, Filter filter, std::uint64_t count, std::uint64_t stride) {
    if (mode != Mode::attributes) {
        return filter == Filter::none && (stride == 2 || stride == 4) && (mode == Mode::indices || count % 3 == 0);
    }
    if (filter == Filter::octahedral || filter == Filter::color) return stride == 4 || stride == 8;
    if (filter == Filter::quaternion) return stride == 8;
    return stride > 0 && stride % 4 == 0 && stride <= 256;
}

}  // namespace

BufferViews::BufferViews(const GltfFile& file, const Field& document)
    : file_(file),
      buffer_list_(document["buffers"]),
      view_list_(document["bufferViews"]),
      buffers_(buffer_list_.size()),
      views_(view_list_.size()),
      budget_(file.bytes) {}

const BufferView& BufferViews::get(const Field& reference) {
    const int index = reference.index(views_.size());
    if (views_[index]) return *views_[index];
    const Field view = view_list_.item(index);
    const std::uint64_t stride = view["byteStride"].whole_or(0);
    if (stride > 256) view["byteStride"].refuse("is out of range: it may be 252 at most");
    for (const char* name : {meshopt_extension, "KHR_meshopt_compression"}) {
        if (const Field compressed = view["extensions"][name])
            return views_[index].emplace(decompress(compressed), stride);
    }
    return views_[index].emplace(range_of(view), stride);
}

Blob BufferViews::range_of(const Field& owner) {
    const int index = owner["buffer"].index(buffers_.size());
    if (!buffers_[index]) {
        const Field buffer = buffer_list_.item(index);
        const std::string uri = buffer["uri"].text_or("");
        if (uri.empty() && index > 0) buffer.refuse("has no data");
        const Blob bytes = uri.empty() ? file_.binary : resolve_uri(file_, uri);
        if (const std::uint64_t declared = buffer["byteLength"].whole(); bytes.size() < declared) {
            const bool is_file = file_.resources.contains(uri);
            buffer.refuse(fmt::format("{}is truncated: it has {} of its {} bytes", is_file ? "(" + uri + ") " : "",
                                      grouped(bytes.size()), grouped(declared)));
        }
        buffers_[index] = bytes;
    }
    const std::uint64_t offset = owner["byteOffset"].whole_or(0);
    const std::uint64_t length = owner["byteLength"].whole();
    if (offset + length > buffers_[index]->size()) {
        owner.refuse(fmt::format("is out of range: its offset and length end at byte {} of a buffer of {}",
                                 grouped(offset + length), grouped(buffers_[index]->size())));
    }
    return buffers_[index]->slice(offset, length);
}

Blob BufferViews::decompress(const Field& compressed) {
    const std::uint64_t count = compressed["count"].whole();
    const std::uint64_t stride = compressed["byteStride"].whole();
    const auto mode = static_cast<Mode>(compressed["mode"].choice({"ATTRIBUTES", "TRIANGLES", "INDICES"}));
    const Field filter_name = compressed["filter"];
    const auto filter = static_cast<Filter>(
        filter_name ? filter_name.choice({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}) : 0);
    if (!layout_is_allowed(mode, filter, count, stride))
        compressed.refuse("has a stride or count that its mode forbids");
    const Blob packed = range_of(compressed);
    budget_.charge(count * stride);

    if (count == 0) return {};
    Bytes bytes(count * stride);
    auto* decode = &meshopt_decodeVertexBuffer;
    if (mode == Mode::triangles) decode = &meshopt_decodeIndexBuffer;
    if (mode == Mode::indices) decode = &meshopt_decodeIndexSequence;
    if (decode(bytes.data(), count, stride, packed.view().data(), packed.size()) != 0) {
        compressed.refuse("holds damaged meshopt data");
    }
    if (filter == Filter::octahedral) meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == Filter::quaternion) meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == Filter::exponential) meshopt_decodeFilterExp(bytes.data(), count, stride);
    if (filter == Filter::color) meshopt_decodeFilterColor(bytes.data(), count, stride);
    return Blob(std::move(bytes));
}

}  // namespace shipshape
