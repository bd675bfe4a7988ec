#include <mutex>
#include <random>
#include <thread>

#include <gmock/gmock.h>

#include "edit/flatten.h"
#include "geometry/shelf_packing.h"
#include "platform/threads.h"
#include "support/models.h"
#include "support/workspace.h"
#include "verify/flattening.h"

namespace shipshape::test {
namespace {

using testing::Each;
using testing::IsEmpty;

TEST(Assets, ThoseOpenAtOnceStayWithinTheBudgetAndOneOverItRunsAlone) {
    std::mt19937 dice(1);
    std::vector<std::uint64_t> weights(60);
    std::ranges::generate(weights, [&] { return dice() % 10 == 0 ? 150 : 1 + (dice() % 50); });
    std::mutex mutex;
    std::uint64_t load = 0;
    int open = 0;
    int most_open = 0;
    std::vector<int> runs(weights.size());
    with_threads(4, [&] {
        for_each_asset(weights, 100, [&](std::size_t i) {
            {
                const std::scoped_lock lock(mutex);
                load += weights[i];
                most_open = std::max(most_open, ++open);
                EXPECT_TRUE(load <= 100 || open == 1) << load << " in " << open;
            }
            parallel_for(4, [](std::size_t) { std::this_thread::sleep_for(std::chrono::milliseconds(1)); });
            const std::scoped_lock lock(mutex);
            load -= weights[i];
            --open;
            ++runs[i];
        });
    });
    EXPECT_THAT(runs, Each(1));
    EXPECT_THAT(most_open, testing::AllOf(testing::Gt(1), testing::Le(4)));
}

TEST(Shelves, RandomRectanglesLieInsideTheirPagesAndNeverOverlap) {
    for (unsigned seed = 0; seed < 50; ++seed) {
        std::mt19937 dice(seed);
        std::vector<Size2> sizes(dice() % 60);
        for (Size2& size : sizes) size = {1 + static_cast<int>(dice() % 64), 1 + static_cast<int>(dice() % 64)};
        const ShelfPacking packing = pack_shelves(sizes, seed % 2 == 0 ? 64 : 150);
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            const auto [page, left, top] = packing.places[i];
            ASSERT_LE(left + sizes[i][0], packing.pages.at(page)[0]) << seed;
            ASSERT_LE(top + sizes[i][1], packing.pages.at(page)[1]) << seed;
            for (std::size_t j = 0; j < i; ++j) {
                const ShelfPlace& other = packing.places[j];
                ASSERT_TRUE(other.page != page || other.left >= left + sizes[i][0] ||
                            left >= other.left + sizes[j][0] || other.top >= top + sizes[i][1] ||
                            top >= other.top + sizes[j][1])
                    << seed;
            }
        }
        EXPECT_THAT(packing.pages, Each(Each(testing::Le(seed % 2 == 0 ? 64 : 150))));
    }
}

TEST(Flattening, VerifyCatchesAMergeThatMovesTurnsOverOrStealsTriangles) {
    Model model;
    add_mesh(model, "wall", box({0, 0, 0}, {1, 1, 1}), -1, {3, 0, 0});
    add_mesh(model, "roof", sheet(2, 2, [](double u, double v) { return Vec3(u, 2, v); }));
    add_mesh(model, "step", box({0, 0, 0}, {1, 1, 1}), -1, {0, 0, 3});
    const int door = add_mesh(model, "door", box({0, 1, 0}, {1, 2, 0.1}));
    const Master plain = prepare(model, default_conventions());
    const auto failures_after = [&](const KeepList& made_with, const std::function<void(Primitive&)>& spoil) {
        Model flat = plain.model;
        flatten(flat, plain.unit, made_with);
        EXPECT_EQ(flat.nodes[door].mesh >= 0, !made_with.empty());
        for (Primitive& primitive : flat.meshes.back().primitives) spoil(primitive);
        FileVerdict verdict;
        judge_flattening(plain, flat, {"do*"}, verdict);
        return verdict.failures;
    };
    EXPECT_THAT(failures_after({"door"}, [](Primitive&) {}), IsEmpty());
    EXPECT_THAT(failures_after({}, [](Primitive&) {}), testing::Not(IsEmpty()));
    EXPECT_THAT(failures_after({"door"}, [](Primitive& p) { std::ranges::reverse(p.indices); }), testing::SizeIs(1));
    const auto shift = [](Primitive& p) { find(p.attributes, "POSITION")->values[0] += 0.1F; };
    EXPECT_THAT(failures_after({"door"}, shift), testing::SizeIs(1));
}

TEST(Draft, ADenseSourceKeepsAThinSpikeAndItsBytesWhateverTheThreads) {
    Model model;
    const auto hills = [](double u, double v) {
        const bool is_spike = std::abs(u - 0.3) < 0.002 && std::abs(v - 0.6) < 0.002;
        return Vec3(u, (0.02 * std::sin(9 * u) * std::sin(7 * v)) + (is_spike ? 0.2 : 0), v);
    };
    add_mesh(model, "land", sheet(200, 200, hills));
    const Workspace space;
    space.put("land.glb", model);
    space.put("shipshape.json", R"({"maxTriangles": 3000, "tiers": [1024, 128]})");
    BuildOptions options = space.build_options();
    options.use_cache = false;
    options.threads = 1;
    const BuildReport report = build(options);
    ASSERT_THAT(report.errors, IsEmpty());
    EXPECT_LE(report.assets[0].rungs[0].cost.triangles, 3300);
    EXPECT_THAT(failed_rules(space.verify()), IsEmpty());
    EXPECT_GT(rest_bounds(space.lod("land", 128)).max().y(), 0.15);
    options.threads = 3;
    options.check = true;
    EXPECT_THAT(build(options).differences, IsEmpty());
}

}  // namespace
}  // namespace shipshape::test
