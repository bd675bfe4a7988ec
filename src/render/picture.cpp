#include "render/picture.h"

namespace shipshape {
namespace {

/// Faces this close in depth are in one plane, for all that a GPU can tell.
constexpr float contest_px = 0.006F;

std::array<Float4, 3> axes_of(const OrthoCamera& camera) {
    return {to_lanes(Vec3(camera.axes.col(0))), to_lanes(Vec3(camera.axes.col(1))), to_lanes(Vec3(camera.axes.col(2)))};
}

std::vector<Light> lights_in_view(std::vector<Light> lights, const std::array<Float4, 3>& axes) {
    const auto in_view = [&](Float4 v) { return (axes[0] * v[0]) + (axes[1] * v[1]) + (axes[2] * v[2]); };
    for (Light& light : lights) {
        light.place = in_view(light.place);
        light.direction = in_view(light.direction);
    }
    return lights;
}

/// Finds the nearest solid triangle at each sample, and then shades triangle by triangle.
class PictureRenderer {
public:
    PictureRenderer(const RenderScene& scene, const PosedVertices& posed, const Shot& shot, FragmentLog* log)
        : scene_(scene),
          posed_(posed),
          shot_(shot),
          log_(log),
          width_(shot.samples_across * shot.window.width),
          axes_(axes_of(shot.camera)),
          vertices_(project(posed, shot.camera, shot.window, shot.samples_across)),
          depths_(static_cast<std::size_t>(width_) * shot.samples_across * shot.window.height,
                  std::numeric_limits<float>::infinity()),
          nearest_(depths_.size(), no_triangle),
          is_contested_(depths_.size()),
          samples_(depths_.size(), axes_[1], lights_in_view(posed.lights, axes_)) {}

    Picture draw() {
        std::vector<const DrawItem*> see_through;
        for (const DrawItem& item : scene_.items) {
            if (shading_of(item).is_see_through()) {
                see_through.push_back(&item);
            } else {
                find_nearest(item);
            }
        }
        shade_nearest();
        if (log_ != nullptr) log_->solid = samples_;
        // An engine draws glass before what is blended, and the back of each before its front.
        std::ranges::stable_partition(see_through,
                                      [&](const DrawItem* item) { return shading_of(*item).is_transmissive(); });
        for (const DrawItem* item : see_through) {
            for (const bool is_front : {false, true}) blend(*item, is_front);
        }
        return resolve();
    }

private:
    [[nodiscard]] const Shading& shading_of(const DrawItem& item) const { return scene_.shadings[item.shading]; }

    struct ScreenTriangle {
        const std::uint32_t* indices;
        std::array<ScreenVertex, 3> corners;
        bool is_front;
        bool is_drawn;
    };

    [[nodiscard]] ScreenTriangle on_screen(const DrawItem& item, std::size_t triangle) const {
        const std::uint32_t* indices = &item.primitive->indices[3 * triangle];
        const ScreenVertex* own = &vertices_[item.first_vertex];
        const std::array corners{own[indices[0]], own[indices[1]], own[indices[2]]};
        const std::int64_t area = edge_function(corners[0], corners[1], corners[2].x, corners[2].y);
        const bool is_front = (area < 0) != posed_.is_mirrored[&item - scene_.items.data()];
        return {indices, corners, is_front, area != 0 && (is_front || shading_of(item).is_double_sided)};
    }

    [[nodiscard]] TriangleShader shader_of(const DrawItem& item, const ScreenTriangle& triangle) const {
        return {item,  shading_of(item),  posed_, triangle.indices, triangle.corners, triangle.is_front,
                axes_, shot_.texture_step};
    }

    void find_nearest(const DrawItem& item) {
        const Shading& shading = shading_of(item);
        const auto count = static_cast<std::uint32_t>(item.primitive->triangle_count());
        const std::uint32_t* indices = item.primitive->indices.data();
        const ScreenVertex* own = &vertices_[item.first_vertex];
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint32_t* corners = &indices[3 * std::size_t{i}];
            if (is_between_samples(own[corners[0]], own[corners[1]], own[corners[2]])) continue;
            const ScreenTriangle triangle = on_screen(item, i);
            if (!triangle.is_drawn) continue;
            const auto claim = [&](int /*x*/, int /*y*/, std::size_t sample, float depth) {
                const float lead = depths_[sample] - contest_px - depth;
                is_contested_[sample] = lead < contest_px ? 1 : 0;
                if (lead < 0) return;
                depths_[sample] = depth + contest_px;
                nearest_[sample] = item.first_triangle + i;
            };
            if (shading.alpha_mode == AlphaMode::opaque) {
                cover(triangle.corners, width_, depths_, claim);
                continue;
            }
            std::optional<TriangleShader> shader;
            cover(triangle.corners, width_, depths_, [&](int x, int y, std::size_t sample, float depth) {
                if (!shader) shader.emplace(shader_of(item, triangle));
                if (shader->color_at(x, y)[3] >= shading.alpha_cutoff) claim(x, y, sample, depth);
            });
        }
    }

    void shade_nearest() {
        // The samples of each triangle, as a list through `next`.
        std::vector<std::uint32_t> first(scene_.triangles, no_triangle);
        const std::unique_ptr<std::uint32_t[]> next = std::make_unique_for_overwrite<std::uint32_t[]>(nearest_.size());
        for (auto sample = static_cast<std::uint32_t>(nearest_.size()); sample-- > 0;) {
            if (nearest_[sample] != no_triangle) next[sample] = std::exchange(first[nearest_[sample]], sample);
        }
        for (const DrawItem& item : scene_.items) {
            const std::size_t count = item.primitive->triangle_count();
            for (std::size_t i = 0; i < count; ++i) {
                std::uint32_t sample = first[item.first_triangle + i];
                if (sample == no_triangle) continue;
                const TriangleShader shader = shader_of(item, on_screen(item, i));
                const auto width = static_cast<std::uint32_t>(width_);
                for (; sample != no_triangle; sample = next[sample])
                    add(item, shader, static_cast<int>(sample % width), static_cast<int>(sample / width), sample);
            }
            flush(item);
        }
    }

    /// Glass shows only what is solid behind it, so of its faces on one side only the nearest counts.
    void blend(const DrawItem& item, bool is_front) {
        const auto for_each_sample = [&](const auto& visit) {
            for (std::uint32_t i = 0; i < item.primitive->triangle_count(); ++i) {
                const ScreenTriangle triangle = on_screen(item, i);
                if (!triangle.is_drawn || triangle.is_front != is_front) continue;
                std::optional<TriangleShader> shader;
                cover(triangle.corners, width_, depths_, [&](int x, int y, std::size_t sample, float depth) {
                    if (!visit(sample, depth, item.first_triangle + i)) return;
                    if (!shader) shader.emplace(shader_of(item, triangle));
                    add(item, *shader, x, y, sample);
                });
            }
        };
        const bool is_glass = shading_of(item).alpha_mode != AlphaMode::blend;
        for_each_sample([&](std::size_t sample, float depth, std::uint32_t triangle) {
            if (is_glass) depths_[sample] = depth + contest_px;
            nearest_[sample] = triangle;
            return !is_glass;
        });
        if (is_glass)
            for_each_sample([&](std::size_t sample, float, std::uint32_t own) { return nearest_[sample] == own; });
        flush(item);
    }

    void add(const DrawItem& item, const TriangleShader& shader, int x, int y, std::size_t sample) {
        const Shading& shading = shading_of(item);
        const Fragment fragment = shader.fragment_at(x, y);
        samples_.add(shading, fragment, sample);
        if (log_ == nullptr) return;
        if (log_->runs.empty() || log_->runs.back().shading != &shading) log_->runs.push_back({&shading});
        FragmentLog::Run& run = log_->runs.back();
        run.fragments.push_back(fragment);
        run.samples.push_back(static_cast<std::uint32_t>(sample));
        for (std::size_t i = 0; i < Shading::input_count; ++i) {
            if (shading.inputs[i].texture) run.lookups[i].push_back(shader.lookup_at(i, x, y, shot_.texture_step));
        }
    }

    void flush(const DrawItem& item) { samples_.flush(shading_of(item)); }

    [[nodiscard]] Picture resolve() const {
        const auto count = static_cast<std::size_t>(shot_.window.width) * shot_.window.height;
        Picture picture{blank_pixels(shot_.window.width, shot_.window.height),
                        {},
                        std::vector(count, no_triangle),
                        std::vector<bool>(count)};
        std::array<std::uint8_t, 4> background{};
        pack_bytes(SampleBuffer::on_background(Texel{}), background.data());
        for (std::size_t pixel = 0; pixel < count; ++pixel) std::memcpy(&picture.color.rgba[4 * pixel], &background, 4);
        picture.matte = picture.color;
        if (shot_.samples_across == 1) {
            resolve_pixels<1>(picture);
        } else {
            resolve_pixels<2>(picture);
        }
        return picture;
    }

    template <std::size_t Across>
    void resolve_pixels(Picture& picture) const {
        const auto width = static_cast<std::size_t>(width_);
        const std::array<std::size_t, 4> offsets{0, 1, width, width + 1};
        for (std::size_t y = 0, pixel = 0; y < static_cast<std::size_t>(shot_.window.height); ++y) {
            for (std::size_t x = 0; x < width / Across; ++x, ++pixel) {
                const std::size_t corner = ((y * width) + x) * Across;
                std::uint32_t triangle = nearest_[corner];
                for (std::size_t i = 1; i < Across * Across; ++i)
                    triangle = triangle == no_triangle ? nearest_[corner + offsets[i]] : triangle;
                if (triangle == no_triangle) continue;
                Texel color{};
                Texel matte{};
                for (std::size_t i = 0; i < Across * Across; ++i) {
                    color += unpack_bytes(samples_[corner + offsets[i]].color.data());
                    matte += unpack_bytes(samples_[corner + offsets[i]].matte.data());
                }
                picture.triangles[pixel] = triangle;
                if (is_contested_[corner] != 0) picture.is_contested[pixel] = true;
                pack_bytes(SampleBuffer::on_background(color / float{Across * Across}), &picture.color.rgba[4 * pixel]);
                pack_bytes(SampleBuffer::on_background(matte / float{Across * Across}), &picture.matte.rgba[4 * pixel]);
            }
        }
    }

    const RenderScene& scene_;
    const PosedVertices& posed_;
    const Shot& shot_;
    FragmentLog* log_;
    int width_;                   ///< In samples.
    std::array<Float4, 3> axes_;  ///< The model's, as the camera sees them.
    std::vector<ScreenVertex> vertices_;
    std::vector<float> depths_;
    std::vector<std::uint32_t> nearest_;
    std::vector<std::uint8_t> is_contested_;
    SampleBuffer samples_;
};

}  // namespace

Picture draw_picture(const RenderScene& scene, const PosedVertices& posed, const Shot& shot, FragmentLog* log) {
    return PictureRenderer(scene, posed, shot, log).draw();
}

}  // namespace shipshape
