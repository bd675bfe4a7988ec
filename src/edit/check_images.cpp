#include "edit/check_images.h"

#include "base/error.h"
#include "image/image.h"
#include "platform/threads.h"

namespace shipshape {

void about_image(const Image& image, const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        Problem problem = error.problem();
        if (problem.file.empty()) problem.message = "texture " + image.label + " " + problem.message;
        throw Error(std::move(problem));
    }
}

void check_images(const Model& model) {
    parallel_for(model.images.size(), [&](std::size_t i) {
        about_image(model.images[i], [&] { check_image(model.images[i].bytes.view()); });
    });
}

}  // namespace shipshape
