@tool
extends RefCounted
## Changes one unit's meshes for those of another tier. All tiers have the same nodes, so all else stays as it is.

const Asset := preload("asset.gd")

## A better LOD is kept until the unit is this much smaller than it need be, so that it does not flicker between two.
const _SLACK: float = 1.3

var shown: Asset

var _best: Asset
var _model: Node3D
var _manifest_path: String
var _id: String
## By tier. One that cannot be read is the best's.
var _opened: Dictionary[int, Asset] = {}


func _init(best: Asset, model: Node3D, manifest_path: String, id: String) -> void:
	shown = best
	_best = best
	_model = model
	_manifest_path = manifest_path
	_id = id
	_opened[best.tier] = best


## How wide the unit is on the screen, in pixels; 0 behind the camera.
func pixels_in(camera: Camera3D) -> float:
	var bounds: AABB = _best.bounds()
	var projection: Projection = camera.get_camera_projection()
	var in_view: Vector3 = camera.get_camera_transform().affine_inverse() * _model.to_global(bounds.get_center())
	var size_m: float = (_model.global_basis * bounds.size).length()
	var depth: float = (projection * Vector4(in_view.x, in_view.y, in_view.z, 1.0)).w
	var height_px: float = camera.get_viewport().get_visible_rect().size.y
	return 0.0 if depth < -size_m else size_m * absf(projection.y.y) * height_px / 2.0 / maxf(depth, 1e-6)


## Shows the lightest LOD that is of tier [param least] or better, up to the best. Returns whether that is a change.
func fit(least: float) -> bool:
	if least < shown.tier:
		least = minf(_SLACK * least, shown.tier)
	var wanted: int = _best.tier
	for tier: int in _best.tiers:
		if tier < wanted and tier >= least:
			wanted = tier
	if not _opened.has(wanted):
		var asset: Asset = Asset.open(_manifest_path, _id, wanted)
		if asset.error:
			push_error("Shipshape: " + asset.error)
		_opened[wanted] = asset if asset.error.is_empty() and asset.sidecar_path == _best.sidecar_path else _best
	if _opened[wanted] == shown:
		return false
	shown = _opened[wanted]
	for path: NodePath in shown.meshes:
		var holder: MeshInstance3D = _model.get_node(path)
		holder.mesh = shown.meshes[path]
	return true
