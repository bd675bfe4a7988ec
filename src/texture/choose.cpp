#include "texture/choose.h"

#include <ranges>

#include "platform/threads.h"
#include "texture/analysis.h"

namespace shipshape {
namespace {

/// The best LOD may lose this much to the usual formats, at either size.
constexpr double close_up_loss_db = 1.4;
/// Rounding and what is not drawn here keep any LOD under about this score.
constexpr double highest_db = 52;
/// A map that is seen in less of the picture than this is not judged by it.
constexpr double least_share = 0.02;
/// No map is made smaller if the part of the picture that reads it would score under this.
constexpr double least_own_db = 29;

/// What is expected of a KTX2 until it is encoded.
struct CodecEstimate {
    ImageCodec codec;
    double texel_bytes;
    double loss;  ///< As a multiple of that of `simulate_etc1s`.
};
constexpr std::array<CodecEstimate, 3> codec_estimates{{{ImageCodec::ktx2_etc1s, 0.17, 1.7},
                                                        {ImageCodec::ktx2_fine_etc1s, 0.24, 1.32},
                                                        {ImageCodec::ktx2_uastc, 1.1, 0.1}}};

/// Large codebooks take twice as long as the usual ones. This is for a side of 512.
constexpr double fine_trial_db = 0.3;
/// Up to this many ways to ship a LOD's images are all tried.
constexpr double most_combinations = 5000;

struct Option {
    ImageFormat format;
    std::array<double, 2> errors{};  ///< For each probe.
    double bytes = 0;
    double trial_db = 0;  ///< What it must promise to gain, to be worth the time that encoding it takes.
    bool is_oversize = false;
    bool is_constant = false;
    std::optional<Blob> file;  ///< Until this is set, the figures are estimates.
    std::shared_ptr<const MipmappedTexture> drawn;
};

class ImageChooser {
public:
    ImageChooser(std::span<const ImageToChoose> images, const TextureGoal& goal)
        : images_(images), goal_(goal), options_(images.size()), picks_(images.size()), shares_(images.size()) {}

    ChosenImages choose() {
        parallel_for(images_.size(), [&](std::size_t image) { list_options(image); });
        usual_ = totals();
        // An estimate that was chosen is then made real, which may change the choice.
        for (bool is_real = false; !is_real;) {
            improve();
            is_real = std::ranges::all_of(std::views::iota(0U, picks_.size()),
                                          [&](std::size_t image) { return picked(image).file.has_value(); });
            parallel_for(images_.size(), [&](std::size_t image) { realise(image, picked(image)); });
        }
        return picks();
    }

    ChosenImages take_usual(bool halves) {
        parallel_for(images_.size(), [&](std::size_t index) {
            const ImageToChoose& image = images_[index];
            ImageFormat format{image.usual.longest_side, image.encoder->usual(image.usual.codec)};
            const auto [width, height] = image.encoder->extent(format);
            if (halves && !image.encoder->is_palette() && std::max(width, height) >= 256)
                format.longest_side = std::max(width, height) / 8 * 4;
            realise(index, options_[index].emplace_back(format));
        });
        return picks();
    }

private:
    ChosenImages picks() {
        ChosenImages chosen{.error = totals().errors[0]};
        for (std::size_t image = 0; image < images_.size(); ++image) {
            chosen.files.push_back(*picked(image).file);
            chosen.drawn.push_back(picked(image).drawn);
        }
        return chosen;
    }

    Option& picked(std::size_t image) { return options_[image][picks_[image]]; }

    void probe(std::size_t image, const std::shared_ptr<const MipmappedTexture>& texture, Option& option) const {
        for (std::size_t i = 0; i < goal_.probes.size(); ++i)
            option.errors[i] = goal_.probes[i]->error(images_[image].drawn, texture);
    }

    void realise(std::size_t image, Option& option) const {
        if (option.file) return;
        option.file = images_[image].encode(option.format);
        option.bytes = static_cast<double>(option.file->size());
        if (images_[image].drawn == nullptr) return;
        option.drawn =
            std::make_shared<const MipmappedTexture>(decode_levels(option.file->view()), images_[image].is_srgb);
        probe(image, option.drawn, option);
    }

    /// Each codec that may be used, at one size. The usual one comes first.
    void add_options(std::size_t index, int side, bool is_oversize) {
        const ImageToChoose& image = images_[index];
        const auto is_listed = [&](const Option& other) {
            return !other.is_constant &&
                   image.encoder->extent(other.format) == image.encoder->extent({side, image.usual.codec});
        };
        if (std::ranges::any_of(options_[index], is_listed)) return;
        Option usual{.format = {side, image.usual.codec}, .is_oversize = is_oversize};
        const ImageCodec codec = image.encoder->usual(usual.format.codec);
        if (!is_ktx2(codec) || codec == ImageCodec::ktx2_auto || image.drawn == nullptr ||
            image.encoder->reuses_source(usual.format)) {
            realise(index, options_[index].emplace_back(usual));
            return;
        }
        std::array<Option, 2> measured;
        for (const bool is_simulated : {false, true}) {
            std::vector<Pixels> levels;
            for (const Pixels* level : image.encoder->levels(usual.format))
                levels.push_back(is_simulated ? simulate_etc1s(*level) : *level);
            probe(index, std::make_shared<const MipmappedTexture>(std::move(levels), image.is_srgb),
                  measured[is_simulated ? 1 : 0]);
        }
        const auto [width, height] = image.encoder->extent(usual.format);
        std::array estimates = codec_estimates;
        std::ranges::stable_partition(estimates, [&](const CodecEstimate& one) { return one.codec == codec; });
        for (const CodecEstimate& one : estimates) {
            const bool is_named =
                one.codec == codec || (one.codec == ImageCodec::ktx2_fine_etc1s && codec == ImageCodec::ktx2_etc1s);
            if (!is_named && image.usual.codec != ImageCodec::ktx2_auto) continue;
            Option& option = options_[index].emplace_back(usual);
            option.format.codec = one.codec;
            if (one.codec == ImageCodec::ktx2_fine_etc1s)
                option.trial_db = fine_trial_db * std::sqrt(width * height) / 512;
            option.bytes = 300 + (width * height * one.texel_bytes);
            for (std::size_t i = 0; i < 2; ++i)
                option.errors[i] =
                    measured[0].errors[i] + (std::max(measured[1].errors[i] - measured[0].errors[i], 0.0) * one.loss);
        }
    }

    void list_options(std::size_t index) {
        const ImageToChoose& image = images_[index];
        add_options(index, image.usual.longest_side, false);
        if (image.drawn != nullptr) shares_[index] = goal_.probes[0]->share_of(image.drawn);
        if (shares_[index] < least_share) options_[index].resize(1);
        if (image.constant && shares_[index] >= least_share) {
            Option none{.bytes = -image.vertex_bytes, .is_constant = true, .file = Blob(), .drawn = image.constant};
            probe(index, image.constant, none);
            if (none.errors[0] <= image.most_constant_error) options_[index].push_back(none);
        }
        if (shares_[index] < least_share || !goal_.may_resize || image.encoder->is_palette()) return;
        const auto [width, height] = image.encoder->extent(image.usual);
        for (int i = 0, side = std::max(width, height); i < goal_.halvings && side >= 64; ++i)
            add_options(index, side = side / 8 * 4, false);
    }

    Option totals() {
        Option sum;
        for (std::size_t image = 0; image < images_.size(); ++image) {
            sum.bytes += picked(image).bytes;
            for (std::size_t i = 0; i < 2; ++i) sum.errors[i] += picked(image).errors[i];
        }
        return sum;
    }

    /// In decibels; less is better. A broken limit costs more than any bytes.
    double cost() {
        const Option sum = totals();
        const auto level_db = [&](double error) {
            return 10 * std::log10(error + goal_.mesh_error + mean_squared_error(highest_db));
        };
        double cost_db = level_db(sum.errors[0] + goal_.unnoticed_error) +
                         (goal_.db_per_doubling * std::log2(sum.bytes + goal_.mesh_bytes + 1));
        constexpr double steep = 20;
        cost_db += steep * std::max(10 * std::log10((sum.errors[0] + 1e-12) / goal_.most_error), 0.0);
        for (std::size_t i = 0; i < goal_.probes.size() && goal_.serves_close_ups; ++i)
            cost_db += level_db(sum.errors[i]) - level_db(usual_.errors[i]) > close_up_loss_db ? 1000 : 0;
        for (std::size_t image = 0; image < images_.size(); ++image) {
            const Option& option = picked(image);
            const bool is_worse =
                !option.is_constant && option.errors[0] > std::max(options_[image][0].errors[0],
                                                                   shares_[image] * mean_squared_error(least_own_db));
            cost_db += (is_worse ? 1000 : 0) + (option.is_oversize ? 3 : 0) + (option.file ? 0 : option.trial_db);
        }
        return cost_db;
    }

    /// Takes the one change that gains most, until none does. Larger images are listed only when they are needed.
    void improve() {
        for (int side_factor = 2;; side_factor *= 2) {
            while (take_best_change()) {
            }
            if (totals().errors[0] <= goal_.most_error || !goal_.may_resize || !goal_.may_outgrow || side_factor > 4)
                return;
            parallel_for(images_.size(), [&](std::size_t image) {
                if (picked(image).errors[0] > goal_.most_error / 8)
                    add_options(image, side_factor * images_[image].usual.longest_side, true);
            });
        }
    }

    /// One image's loss may be made good by another's gain, so where there are few, all may change at once.
    bool take_best_change() {
        double least = cost() - 1e-3;
        std::optional<std::vector<std::size_t>> best;
        double combinations = 1;
        for (const std::vector<Option>& options : options_) combinations *= static_cast<double>(options.size());
        const std::function<void(std::size_t)> vary = [&](std::size_t image) {
            const std::size_t before = picks_[image];
            for (picks_[image] = 0; picks_[image] < options_[image].size(); ++picks_[image]) {
                if (combinations <= most_combinations && image + 1 < images_.size()) {
                    vary(image + 1);
                } else if (const double one = cost(); one < least) {
                    least = one;
                    best = picks_;
                }
            }
            picks_[image] = before;
        };
        for (std::size_t image = 0;
             image < (combinations <= most_combinations ? std::min<std::size_t>(images_.size(), 1) : images_.size());
             ++image)
            vary(image);
        if (best) picks_ = *best;
        return best.has_value();
    }

    std::span<const ImageToChoose> images_;
    const TextureGoal& goal_;
    std::vector<std::vector<Option>> options_;  ///< For each image; the usual one first.
    std::vector<std::size_t> picks_;
    std::vector<double> shares_;
    Option usual_;
};

}  // namespace

ChosenImages choose_images(std::span<const ImageToChoose> images, const TextureGoal& goal) {
    for (const bool halves : {true, false}) {
        if (!goal.is_hurried || (halves && !goal.may_resize)) continue;
        if (ChosenImages usual = ImageChooser(images, goal).take_usual(halves); usual.error <= goal.most_error)
            return usual;
    }
    return ImageChooser(images, goal).choose();
}

}  // namespace shipshape
