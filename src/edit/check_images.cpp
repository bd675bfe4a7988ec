#include "edit/check_images.h"

#include "base/error.h"
#include "image/image.h"
#include "platform/threads.h"

namespace shipshape {

void check_images(const Model& model) {
    parallel_for(model.images.size(), [&](std::size_t i) {
        about_image(model.images[i], [&] { check_image(model.images[i].bytes.view()); });
    });
}

}  // namespace shipshape
