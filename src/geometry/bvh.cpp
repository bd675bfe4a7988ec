#include "geometry/bvh.h"

#include <algorithm>
#include <new>
#include <tuple>

#include <embree4/rtcore.h>

#include "platform/threads.h"

namespace shipshape {
namespace {

RTCDevice device() {
    static RTCDevice shared = rtcNewDevice("hugepages=0");
    return shared;
}

bool is_before(const SurfaceHit& a, const SurfaceHit& b) {
    return std::tie(a.distance, a.triangle) < std::tie(b.distance, b.triangle);
}

/// A little over, so that rounding to floats never hides a triangle that ties.
float search_radius(double distance) {
    return static_cast<float>(std::min((distance * 1.00001) + 1e-6, 1e18));
}

struct Search {
    const Surface& surface;
    const Vec3& point;
    double scale;
    SurfaceHit best;
};

bool visit(RTCPointQueryFunctionArguments* arguments) {
    Search& search = *static_cast<Search*>(arguments->userPtr);
    // The tree offers whole leaves, most of whose triangles their own boxes rule out.
    const auto [a, b, c] = search.surface.corners(arguments->primID);
    const Vec3 outside = (a.cwiseMin(b).cwiseMin(c) - search.point).cwiseMax(search.point - a.cwiseMax(b).cwiseMax(c));
    if (outside.cwiseMax(0).squaredNorm() > 1.000001 * search.best.distance * search.best.distance) return false;
    const SurfaceHit contact{arguments->primID, distance_to_triangle(search.surface, arguments->primID, search.point)};
    if (!is_before(contact, search.best)) return false;
    search.best = contact;
    arguments->query->radius = search_radius(contact.distance * search.scale);
    return true;
}

struct Cast {
    RTCRayQueryContext context{};
    std::vector<SurfaceHit>* crossings = nullptr;
};

/// Notes a hit and rejects it, so that the ray goes on.
void collect(const RTCFilterFunctionNArguments* arguments) {
    reinterpret_cast<Cast*>(arguments->context)
        ->crossings->push_back({RTCHitN_primID(arguments->hit, 1, 0), RTCRayN_tfar(arguments->ray, 1, 0)});
    arguments->valid[0] = 0;
}

}  // namespace

void Bvh::build() const {
    Box bounds;
    for (const Vec3& point : surface_.points) bounds.extend(point);
    center_ = bounds.center();
    scale_ = diagonal(bounds) > 1e-100 ? 1 / diagonal(bounds) : 1;

    scene_.reset(rtcNewScene(device()), rtcReleaseScene);
    const std::shared_ptr<RTCGeometryTy> geometry(rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE),
                                                  rtcReleaseGeometry);
    auto* points = static_cast<Eigen::Vector3f*>(rtcSetNewGeometryBuffer(
        geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Eigen::Vector3f), surface_.points.size()));
    if (points == nullptr) throw std::bad_alloc();
    for (const Vec3& point : surface_.points) *points++ = ((point - center_) * scale_).cast<float>();
    rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, surface_.triangles.data(), 0,
                               sizeof(Triangle), surface_.triangles.size());
    rtcSetGeometryIntersectFilterFunction(geometry.get(), collect);
    // Most trees here answer few queries, so a quick build beats a good one.
    rtcSetGeometryBuildQuality(geometry.get(), RTC_BUILD_QUALITY_LOW);
    rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_LOW);
    rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_COMPACT);
    rtcCommitGeometry(geometry.get());
    rtcAttachGeometry(scene_.get(), geometry.get());
    // While it waits here, this thread must not take up a job that queries this same tree.
    run_isolated([&] { rtcCommitScene(scene_.get()); });
    if (rtcGetDeviceError(device()) != RTC_ERROR_NONE) throw std::bad_alloc();
}

SurfaceHit Bvh::nearest(const Vec3& point, std::uint32_t guess) const {
    Search search{surface_, point, 1, {guess, distance_to_triangle(surface_, guess, point)}};
    constexpr std::size_t too_few_for_a_tree = 24;
    if (surface_.triangles.size() <= too_few_for_a_tree) {
        for (std::uint32_t triangle = 0; triangle < surface_.triangles.size(); ++triangle) {
            search.best = std::min(search.best, {triangle, distance_to_triangle(surface_, triangle, point)}, is_before);
        }
        return search.best;
    }
    std::call_once(built_, [this] { build(); });
    search.scale = scale_;
    const Eigen::Vector3f at = ((point - center_) * scale_).cwiseMin(1e15).cwiseMax(-1e15).cast<float>();
    RTCPointQuery query{at.x(), at.y(), at.z(), 0, search_radius(search.best.distance * scale_)};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene_.get(), &query, &context, visit, &search);
    return search.best;
}

std::vector<SurfaceHit> Bvh::crossings(const Vec3& from, const Vec3& direction, double reach) const {
    std::call_once(built_, [this] { build(); });
    std::vector<SurfaceHit> found;
    Cast cast{.crossings = &found};
    rtcInitRayQueryContext(&cast.context);
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &cast.context;
    const Eigen::Vector3f at = ((from - center_) * scale_).cwiseMin(1e15).cwiseMax(-1e15).cast<float>();
    const Eigen::Vector3f along = direction.cast<float>();
    RTCRayHit ray{
        {at.x(), at.y(), at.z(), 0, along.x(), along.y(), along.z(), 0, search_radius(reach * scale_), ~0U, 0, 0}, {}};
    ray.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene_.get(), &ray, &arguments);
    for (SurfaceHit& contact : found) contact.distance /= scale_;
    std::ranges::sort(found, is_before);
    return found;
}

}  // namespace shipshape
