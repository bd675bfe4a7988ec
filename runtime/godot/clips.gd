@tool
extends RefCounted
## An asset's clips as Godot animations, key for key. Godot's own importer would resample them at 30 Hz.

const Glb := preload("glb.gd")
const Sites := preload("sites.gd")

const _REPEATING: PackedStringArray = ["walk", "run", "gather"]
const _CURVE_SAMPLES_PER_S: float = 60.0
const _TRACK_TYPES: Dictionary = {
	"translation": Animation.TYPE_POSITION_3D, "rotation": Animation.TYPE_ROTATION_3D, "scale": Animation.TYPE_SCALE_3D
}

var library: AnimationLibrary = AnimationLibrary.new()
## The names in [member library], by state.
var pools: Dictionary[String, PackedStringArray] = {}
## The metres a second at which a walk's feet do not slide, by its name in [member library].
var speeds: Dictionary[String, float] = {}
## The name in [member library] of each clip, by its name in the source.
var names: Dictionary[String, String] = {}
## The paths of the nodes, bones aside, that some clip moves.
var moved: Dictionary[NodePath, bool] = {}

var _sites: Sites
var _root: Node
var _rest: Animation = Animation.new()


func _init(sidecar: Dictionary, lod: Glb, shared: Glb, sites: Sites, root: Node) -> void:
	_sites = sites
	_root = root
	var by_state: Dictionary = sidecar["clips"]
	by_state = by_state.merged({"": sidecar.get("otherClips", [])})
	var twins: Array = sidecar.get("animationNodes", [])
	for state: String in by_state:
		var entries: Array = by_state[state]
		var pool: PackedStringArray = []
		for entry: Dictionary in entries:
			var is_shared: bool = entry["file"] == "animations"
			var index: int = entry["index"]
			var animation: Animation = _convert(shared if is_shared else lod, index, twins if is_shared else [])
			animation.length = maxf(0.001, 0.0 + entry["duration"])
			if state in _REPEATING or (state == "idle" and entries.size() == 1):
				animation.loop_mode = Animation.LOOP_LINEAR
			var key: String = "%s_%d" % [state if state else "other", pool.size()]
			library.add_animation(key, animation)
			pool.append(key)
			names.get_or_add(entry["name"], key)
			if entry.get("speed", 0.0) > 0.0:
				speeds[key] = entry["speed"]
		if state:
			pools[state] = pool
	# What one clip moves and the next does not goes back to this.
	if _rest.get_track_count() > 0:
		library.add_animation(&"RESET", _rest)
	_root = null


func _convert(file: Glb, index: int, twins: Array) -> Animation:
	var animation: Animation = Animation.new()
	var clip: Dictionary = file.json["animations"][index]
	for channel: Dictionary in clip["channels"]:
		var target: Dictionary = channel["target"]
		if not target.has("node"):
			continue
		var node: int = target["node"]
		if twins:
			node = -1 if twins[node] == null else twins[node]
		var sampler_index: int = channel["sampler"]
		var sampler: Dictionary = clip["samplers"][sampler_index]
		var property: String = target["path"]
		if node >= 0 and not _sites.paths[node].is_empty():
			_add_channel(animation, file, sampler, node, property)
	return animation


func _add_channel(animation: Animation, file: Glb, sampler: Dictionary, node: int, property: String) -> void:
	var accessors: PackedInt32Array = [sampler["input"], sampler["output"]]
	var times: PackedFloat32Array = file.floats(accessors[0])
	var values: PackedFloat32Array = file.floats(accessors[1])
	if times.is_empty() or values.is_empty():
		return
	if sampler.get("interpolation") == "CUBICSPLINE":
		var sampled: Array[PackedFloat32Array] = _sample_curve(times, values)
		times = sampled[0]
		values = sampled[1]
	var first_track: int = animation.get_track_count()
	if property == "weights":
		_add_morphs(animation, _sites.mesh_paths[node], times, values)
	elif _TRACK_TYPES.has(property):
		var type: Animation.TrackType = _TRACK_TYPES[property]
		_add_motion(animation, _sites.paths[node], type, times, values)
	for track: int in range(first_track, animation.get_track_count()):
		animation.track_set_interpolation_loop_wrap(track, false)
		if sampler.get("interpolation") == "STEP":
			animation.track_set_interpolation_type(track, Animation.INTERPOLATION_NEAREST)


static func _new_track(animation: Animation, type: Animation.TrackType, path: NodePath) -> int:
	var track: int = animation.add_track(type)
	animation.track_set_path(track, path)
	return track


func _add_motion(
	animation: Animation, path: NodePath, type: Animation.TrackType, times: PackedFloat32Array, v: PackedFloat32Array
) -> void:
	var track: int = _new_track(animation, type, path)
	for i: int in times.size():
		if type == Animation.TYPE_ROTATION_3D:
			var turn: Quaternion = Quaternion(v[4 * i], v[4 * i + 1], v[4 * i + 2], v[4 * i + 3])
			animation.track_insert_key(track, times[i], turn.normalized())
		else:
			animation.track_insert_key(track, times[i], Vector3(v[3 * i], v[3 * i + 1], v[3 * i + 2]))
	if path.get_subname_count() == 0 and not moved.has(path):
		moved[path] = true
		var node: Node3D = _root.get_node(path)
		_rest.track_insert_key(_new_track(_rest, Animation.TYPE_POSITION_3D, path), 0.0, node.position)
		_rest.track_insert_key(_new_track(_rest, Animation.TYPE_ROTATION_3D, path), 0.0, node.quaternion)
		_rest.track_insert_key(_new_track(_rest, Animation.TYPE_SCALE_3D, path), 0.0, node.scale)


func _add_morphs(animation: Animation, path: NodePath, times: PackedFloat32Array, values: PackedFloat32Array) -> void:
	if path.is_empty():
		return
	var holder: MeshInstance3D = _root.get_node(path)
	var mesh: ArrayMesh = holder.mesh
	var count: int = mesh.get_blend_shape_count()
	for morph: int in count:
		var morph_path: NodePath = "%s:%s" % [path, mesh.get_blend_shape_name(morph)]
		var track: int = _new_track(animation, Animation.TYPE_BLEND_SHAPE, morph_path)
		for i: int in times.size():
			animation.blend_shape_track_insert_key(track, times[i], values[i * count + morph])
		if _rest.find_track(morph_path, Animation.TYPE_BLEND_SHAPE) < 0:
			track = _new_track(_rest, Animation.TYPE_BLEND_SHAPE, morph_path)
			_rest.blend_shape_track_insert_key(track, 0.0, holder.get_blend_shape_value(morph))


## Godot has no Hermite track. Each key of one is a tangent in, a value and a tangent out. Returns times and values.
static func _sample_curve(times: PackedFloat32Array, keys: PackedFloat32Array) -> Array[PackedFloat32Array]:
	@warning_ignore("integer_division")
	var width: int = keys.size() / (3 * times.size())
	var new_times: PackedFloat32Array = [times[0]]
	var values: PackedFloat32Array = keys.slice(width, 2 * width)
	for key: int in times.size() - 1:
		var span_s: float = times[key + 1] - times[key]
		var steps: int = clampi(ceili(span_s * _CURVE_SAMPLES_PER_S), 4, 600)
		for step: int in range(1, steps + 1):
			var share: float = float(step) / steps
			new_times.append(times[key] + share * span_s)
			for at: int in range((3 * key + 1) * width, (3 * key + 2) * width):
				var end: float = keys[at + 3 * width]
				var leaving: float = keys[at] + span_s * keys[at + width] / 3.0
				values.append(bezier_interpolate(keys[at], leaving, end - span_s * keys[at + 2 * width] / 3.0, end, share))
	return [new_times, values]
