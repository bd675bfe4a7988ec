#include "gltf/accessors.h"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

namespace shipshape {
namespace {

Component read_component(const Field& field) {
    const std::uint64_t code = field.whole();
    if (code < 5120 || code > 5126 || code == 5124)
        field.refuse(fmt::format("is {}, which is no component type", code));
    return static_cast<Component>(code);
}

/// Calls `work` with a zero of the C++ type that stores `component`.
template <class Work>
void with_type(Component component, const Work& work) {
    switch (component) {
        case Component::int8: return work(std::int8_t{});
        case Component::uint8: return work(std::uint8_t{});
        case Component::int16: return work(std::int16_t{});
        case Component::uint16: return work(std::uint16_t{});
        case Component::uint32: return work(std::uint32_t{});
        case Component::float32: return work(float{});
    }
}

template <class Stored, class Number>
void read_element(ByteView bytes, std::size_t offset, const AccessorShape& shape, Number* out) {
    for (std::size_t i = 0; i < shape.width; ++i) {
        const auto stored = load<Stored>(bytes, offset + (i * sizeof(Stored)));
        out[i] = static_cast<Number>(+stored);
        if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>) {
            if (shape.normalized)
                out[i] = std::max(out[i] / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F);
        }
    }
}

Storage storage_of(const AccessorShape& shape) {
    if (shape.component == Component::uint8) return shape.normalized ? Storage::unorm8 : Storage::uint8;
    if (shape.component == Component::uint16) return shape.normalized ? Storage::unorm16 : Storage::uint16;
    return Storage::float32;
}

}  // namespace

Accessors::Accessors(const Field& document, BufferViews* views)
    : list_(document["accessors"]), views_(views), layouts_(list_.size()) {}

Field Accessors::declaration(const Field& reference) const {
    return list_.item(reference.index(layouts_.size()));
}

Accessors::Layout& Accessors::declared(const Field& reference) {
    std::optional<Layout>& layout = layouts_[reference.index(layouts_.size())];
    if (layout) return *layout;
    const Field accessor = declaration(reference);
    constexpr std::array<std::size_t, 7> widths{1, 2, 3, 4, 4, 9, 16};
    const std::uint64_t count = accessor["count"].whole();
    const AccessorShape shape{
        read_component(accessor["componentType"]), accessor["normalized"].flag_or(false),
        widths.at(accessor["type"].choice({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"})),
        static_cast<std::size_t>(count)};
    if (count > limits::accessor_elements) {
        accessor.refuse(
            fmt::format("declares a count of {} (limit {})", grouped(count), grouped(limits::accessor_elements)));
    }
    layout = Layout{.shape = shape};
    return *layout;
}

AccessorShape Accessors::shape(const Field& reference) {
    return declared(reference).shape;
}

ByteView Accessors::bytes_of_elements(const Field& owner, std::size_t count, std::size_t size, std::size_t& stride) {
    const BufferView& view = views_->get(owner["bufferView"]);
    if (stride == 0) stride = view.stride == 0 ? size : view.stride;
    if (stride < size) owner.refuse(fmt::format("has elements of {} bytes in a view whose stride is {}", size, stride));
    const std::uint64_t offset = owner["byteOffset"].whole_or(0);
    const std::uint64_t end = offset + (count == 0 ? 0 : (std::uint64_t{count - 1} * stride) + size);
    if (end > view.bytes.size()) {
        owner.refuse(fmt::format("is out of range: its offset and count of {} end at byte {} of a view of {}",
                                 grouped(count), grouped(end), grouped(view.bytes.size())));
    }
    return view.bytes.view().subspan(offset, end - offset);
}

const Accessors::Layout& Accessors::located(const Field& reference) {
    Layout& layout = declared(reference);
    if (std::exchange(layout.located, true)) return layout;
    const Field accessor = declaration(reference);
    std::size_t size = layout.shape.width * size_of(layout.shape.component);
    if (accessor["bufferView"]) layout.bytes = bytes_of_elements(accessor, layout.shape.count, size, layout.stride);
    const Field sparse = accessor["sparse"];
    if (!sparse) return layout;

    Layout places{
        .shape = {.component = read_component(sparse["indices"]["componentType"]),
                  .count = static_cast<std::size_t>(std::min(sparse["count"].whole(), limits::accessor_elements))}};
    if (places.shape.component == Component::float32) sparse["indices"].refuse("must be whole numbers");
    places.stride = size_of(places.shape.component);
    places.bytes = bytes_of_elements(sparse["indices"], places.shape.count, places.stride, places.stride);
    layout.sparse_values = bytes_of_elements(sparse["values"], places.shape.count, size, size);
    layout.sparse_indices = decode<std::uint32_t>(places, {});
    for (const std::uint32_t index : layout.sparse_indices) {
        if (index >= layout.shape.count) sparse.refuse(fmt::format("has an index out of range: {}", index));
    }
    return layout;
}

template <class Number>
std::vector<Number> Accessors::decode(const Layout& layout, std::span<const std::uint32_t> picks) {
    const AccessorShape& shape = layout.shape;
    const std::size_t count = picks.empty() ? shape.count : picks.size();
    views_->budget().charge(((std::uint64_t{count} * shape.width) + layout.sparse_indices.size()) * sizeof(Number));
    std::vector<Number> numbers(count * shape.width);
    with_type(shape.component, [&]<class Stored>(Stored /*zero*/) {
        for (std::size_t i = 0; i < count && !layout.bytes.empty(); ++i) {
            const std::size_t element = picks.empty() ? i : picks[i];
            read_element<Stored>(layout.bytes, element * layout.stride, shape, &numbers[i * shape.width]);
        }
        for (std::size_t i = 0; i < layout.sparse_indices.size(); ++i) {
            std::size_t place = layout.sparse_indices[i];
            if (!picks.empty()) {
                const auto found = std::ranges::lower_bound(picks, place);
                if (found == picks.end() || *found != place) continue;
                place = found - picks.begin();
            }
            read_element<Stored>(layout.sparse_values, i * shape.width * sizeof(Stored), shape,
                                 &numbers[place * shape.width]);
        }
    });
    return numbers;
}

Stream Accessors::stream(const Field& reference, std::span<const std::uint32_t> picks) {
    const Layout& layout = located(reference);
    return {layout.shape.width, decode<float>(layout, picks), storage_of(layout.shape)};
}

std::vector<std::uint32_t> Accessors::indices(const Field& reference) {
    const Layout& layout = located(reference);
    if (layout.shape.width != 1 || layout.shape.component == Component::float32) {
        reference.refuse("must name an accessor of whole numbers");
    }
    return decode<std::uint32_t>(layout, {});
}

}  // namespace shipshape
