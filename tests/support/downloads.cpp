#include "support/downloads.h"

#define MINIZ_NO_ZLIB_COMPATIBLE_NAMES
#include <miniz/miniz.h>

namespace shipshape::test {

std::string turning_arm_fbx() {
    return R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: {
  Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "UpAxisSign", "int", "Integer", "",1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "UnitScaleFactor", "double", "Number", "",1
  }
}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 { a: 100,0,0,200,0,0,100,0,50 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
  }
  Model: 2, "Model::arm_lift", "Mesh" {
    Properties70: {
      P: "RotationPivot", "Vector3D", "Vector", "",100,0,0
      P: "ScalingPivot", "Vector3D", "Vector", "",100,0,0
      P: "Lcl Rotation", "Lcl Rotation", "", "A+",0,0,0
      P: "damage", "int", "Integer", "U",7
    }
  }
  Deformer: 3, "Deformer::face", "BlendShape" {
  }
  Deformer: 4, "SubDeformer::face.smile", "BlendShapeChannel" {
    DeformPercent: 25
    FullWeights: *1 { a: 100 }
  }
  Geometry: 5, "Geometry::smile", "Shape" {
    Indexes: *1 { a: 2 }
    Vertices: *3 { a: 0,0,30 }
  }
  AnimationStack: 6, "AnimStack::Lift", "" {
  }
  AnimationLayer: 7, "AnimLayer::Base", "" {
  }
  AnimationCurveNode: 8, "AnimCurveNode::R", "" {
  }
  AnimationCurve: 9, "AnimCurve::", "" {
    KeyTime: *3 { a: 0,23093079000,46186158000 }
    KeyValueFloat: *3 { a: 0,90,90 }
    KeyAttrFlags: *1 { a: 2 }
    KeyAttrDataFloat: *4 { a: 0,0,0,0 }
    KeyAttrRefCount: *1 { a: 3 }
  }
  AnimationCurveNode: 10, "AnimCurveNode::DeformPercent", "" {
  }
  AnimationCurve: 11, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,46186158000 }
    KeyValueFloat: *2 { a: 0,100 }
    KeyAttrFlags: *1 { a: 4 }
    KeyAttrDataFloat: *4 { a: 0,0,0,0 }
    KeyAttrRefCount: *1 { a: 2 }
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,1
  C: "OO",4,3
  C: "OO",5,4
  C: "OO",7,6
  C: "OO",8,7
  C: "OP",8,2, "Lcl Rotation"
  C: "OP",9,8, "d|Z"
  C: "OO",10,7
  C: "OP",10,4, "DeformPercent"
  C: "OP",11,10, "d|DeformPercent"
}
)";
}

std::string zip_of(const std::map<std::string, std::string>& entries) {
    mz_zip_archive zip{};
    mz_zip_writer_init_heap(&zip, 0, 0);
    for (const auto& [name, bytes] : entries)
        mz_zip_writer_add_mem(&zip, name.c_str(), bytes.data(), bytes.size(), MZ_BEST_SPEED);
    void* archive = nullptr;
    std::size_t size = 0;
    mz_zip_writer_finalize_heap_archive(&zip, &archive, &size);
    std::string bytes(static_cast<const char*>(archive), size);
    mz_free(archive);
    mz_zip_writer_end(&zip);
    return bytes;
}

}  // namespace shipshape::test
