#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// The names and numbers of the glTF specification that both reading and writing use.
namespace shipshape {

constexpr const char* damaged_model_remedy = "export or download the model again";

constexpr const char* meshopt_extension = "EXT_meshopt_compression";
constexpr const char* draco_extension = "KHR_draco_mesh_compression";
constexpr const char* quantization_extension = "KHR_mesh_quantization";
constexpr const char* instancing_extension = "EXT_mesh_gpu_instancing";
constexpr const char* pointer_extension = "KHR_animation_pointer";
constexpr const char* ktx2_extension = "KHR_texture_basisu";
constexpr const char* webp_extension = "EXT_texture_webp";
constexpr const char* avif_extension = "EXT_texture_avif";

enum class Component : std::uint16_t {
    int8 = 5120,
    uint8 = 5121,
    int16 = 5122,
    uint16 = 5123,
    uint32 = 5125,
    float32 = 5126,
};

constexpr std::size_t size_of(Component component) {
    if (component <= Component::uint8) return 1;
    return component <= Component::uint16 ? 2 : 4;
}

/// In the order of `Channel` and of `Interpolation`.
constexpr std::array<std::string_view, 5> channel_names{"translation", "rotation", "scale", "weights", "pointer"};
constexpr std::array<std::string_view, 3> interpolation_names{"LINEAR", "STEP", "CUBICSPLINE"};

}  // namespace shipshape
