#include "geometry/tangents.h"

#include <misc/mikktspace.h>

namespace shipshape {
namespace {

struct TangentJob {
    const Primitive& primitive;
    const Attribute& normals;
    const Attribute& uvs;
    Stream tangents;

    [[nodiscard]] std::uint32_t vertex(int face, int corner) const { return primitive.indices[(3 * face) + corner]; }

    void read(const Stream& stream, int face, int corner, float* out) const {
        std::ranges::copy(stream.at(vertex(face, corner)), out);
    }

    /// A face with no area gets any tangent that is valid.
    void write(Vec3 tangent, float sign, int face, int corner) {
        const Vec3 normal = normals.vec3(vertex(face, corner)).normalized();
        tangent -= normal * normal.dot(tangent);
        tangent = tangent.norm() > 0.1 ? tangent.normalized() : normal.unitOrthogonal();
        Eigen::Map<Eigen::Vector4f>(tangents.at(vertex(face, corner)).data()) << tangent.cast<float>(), sign;
    }
};

TangentJob& job_of(const SMikkTSpaceContext* context) {
    return *static_cast<TangentJob*>(context->m_pUserData);
}

}  // namespace

Stream find_tangents(const Primitive& primitive) {
    TangentJob job{primitive,
                   *find(primitive.attributes, "NORMAL"),
                   *find(primitive.attributes, "TEXCOORD_0"),
                   {4, std::vector<float>(4 * primitive.vertex_count())}};
    using Context = const SMikkTSpaceContext*;
    SMikkTSpaceInterface callbacks{
        .m_getNumFaces = [](Context context) { return static_cast<int>(job_of(context).primitive.triangle_count()); },
        .m_getNumVerticesOfFace = [](Context, int) { return 3; },
        .m_getPosition =
            [](Context context, float* out, int face, int corner) {
                job_of(context).read(job_of(context).primitive.positions(), face, corner, out);
            },
        .m_getNormal = [](Context context, float* out, int face,
                          int corner) { job_of(context).read(job_of(context).normals, face, corner, out); },
        .m_getTexCoord =
            [](Context context, float* out, int face, int corner) {
                job_of(context).read(job_of(context).uvs, face, corner, out);
                // In glTF, V runs down the image and a normal map's green runs up.
                out[1] = 1 - out[1];
            },
        .m_setTSpaceBasic =
            [](Context context, const float* tangent, float sign, int face, int corner) {
                job_of(context).write(Vec3(tangent[0], tangent[1], tangent[2]), sign, face, corner);
            }};
    const SMikkTSpaceContext context{&callbacks, &job};
    if (primitive.triangle_count() > 0 && genTangSpaceDefault(&context) == 0) throw std::bad_alloc();
    return std::move(job.tangents);
}

}  // namespace shipshape
