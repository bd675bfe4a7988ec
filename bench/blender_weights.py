"""Blender's automatic weights for a mesh and a skeleton, from one JSON file to another."""

import json
import sys

import bpy

source: str = sys.argv[-2]
with open(source, encoding="utf-8") as file:
    job: dict = json.load(file)

bpy.ops.wm.read_factory_settings(use_empty=True)
mesh = bpy.data.meshes.new("statue")
mesh.from_pydata(job["points"], [], job["triangles"])
mesh.validate()
statue = bpy.data.objects.new("statue", mesh)
armature = bpy.data.objects.new("armature", bpy.data.armatures.new("armature"))
for thing in (statue, armature):
    bpy.context.collection.objects.link(thing)
    thing.select_set(True)
bpy.context.view_layer.objects.active = armature
bpy.ops.object.mode_set(mode="EDIT")
for index, head, tail in job["bones"]:
    bone = armature.data.edit_bones.new(str(index))
    bone.head, bone.tail = head, tail
bpy.ops.object.mode_set(mode="OBJECT")
bpy.ops.object.parent_set(type="ARMATURE_AUTO")

weights: list = [
    [[int(statue.vertex_groups[share.group].name), share.weight] for share in vertex.groups if share.weight > 0]
    for vertex in mesh.vertices
]
with open(sys.argv[-1], "w", encoding="utf-8") as file:
    json.dump(weights, file)
