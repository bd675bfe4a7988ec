@tool
extends RefCounted
## One tier of one built asset, read once and shared by all the units that show it.

const Asset := preload("asset.gd")
const Clips := preload("clips.gd")
const Glb := preload("glb.gd")
const Looks := preload("looks.gd")
const Sites := preload("sites.gd")
const Team := preload("team.gd")

const _FORMAT_VERSION: int = 1

static var _in_use: Dictionary[String, WeakRef] = {}

## Why it could not be read, or an empty string.
var error: String = ""
var sidecar: Dictionary = {}
var sidecar_path: String = ""
## Its own, and all that the asset has. Of tiers that share a file, it has the best.
var tier: int = 0
var tiers: PackedInt32Array = []
var scene: PackedScene = PackedScene.new()
var sites: Sites
var clips: Clips
var team: Team
## By the path of what draws each.
var meshes: Dictionary[NodePath, Mesh] = {}
## Those with the role [code]paint[/code].
var paints: Array[Material] = []
## Collision shapes that units have made of it, by what they are for.
var shapes: Dictionary = {}


static func open(manifest_path: String, id: String, best_tier: int) -> Asset:
	var asset: Asset = Asset.new()
	var entry: Dictionary = asset._find_entry(manifest_path, id)
	if not asset.error.is_empty():
		return asset
	var folder: String = manifest_path.get_base_dir()
	var lods: Array = entry["models"]
	var files: PackedStringArray = []
	for file: String in [entry["sidecar"], _lod_for(lods, best_tier)["path"], entry.get("animations", "")]:
		files.append(folder.path_join(file) if file else "")
	# Each name holds a hash of its file, so a rebuilt asset is never mistaken for the old.
	var key: String = "\n".join(files)
	var shared: Asset = _in_use[key].get_ref() if _in_use.has(key) else null
	if shared:
		return shared
	asset.sidecar_path = files[0]
	var paths: Array = lods.map(func(lod: Dictionary) -> String: return lod["path"])
	asset.tier = lods[paths.find(_lod_for(lods, best_tier)["path"])]["tier"]
	asset.tiers = lods.map(func(lod: Dictionary) -> int: return lod["tier"])
	asset._read(files[1], files[2])
	if asset.error.is_empty():
		_in_use[key] = weakref(asset)
	return asset


static func to_vector(numbers: Array, first: int = 0) -> Vector3:
	var xyz: PackedFloat32Array = numbers.slice(first, first + 3)
	return Vector3(xyz[0], xyz[1], xyz[2])


func bounds() -> AABB:
	var low: Array = sidecar["bounds"]["min"]
	var high: Array = sidecar["bounds"]["max"]
	return AABB(to_vector(low), to_vector(high) - to_vector(low))


## The best that is no better than [param best_tier], or else the lightest.
static func _lod_for(lods: Array, best_tier: int) -> Dictionary:
	for lod: Dictionary in lods:
		if lod["tier"] <= best_tier:
			return lod
	return lods.back()


## Node 0 may be the root itself, and must be found below one like any other.
static func _under_new_root(node: Node) -> Node:
	var root: Node3D = Node3D.new()
	root.add_child(node)
	for below: Node in root.find_children("*", "", true, false):
		below.owner = root
	return root


static func _has_fields(value: Variant, types: Dictionary) -> bool:
	if value is not Dictionary:
		return false
	var fields: Dictionary = value
	return types.keys().all(func(key: String) -> bool: return typeof(fields.get(key)) == types[key])


static func _is_lod(lod: Variant) -> bool:
	return _has_fields(lod, {"tier": TYPE_FLOAT, "path": TYPE_STRING})


func _read_document(path: String, format: String, types: Dictionary) -> Dictionary:
	var parser: JSON = JSON.new()
	if not FileAccess.file_exists(path):
		error = "%s is missing; check the path, and that the built folder is whole" % path
		if OS.has_feature("template"):
			error += ", and enable the Shipshape plugin before you export"
	elif parser.parse(FileAccess.get_file_as_string(path)) != OK:
		error = "%s is not JSON (%s); build it again" % [path, parser.get_error_message()]
	elif not _has_fields(parser.data, {"format": TYPE_STRING, "version": TYPE_FLOAT}) or parser.data["format"] != format:
		error = "%s is not a %s file; use what shipshape build wrote" % [path, format]
	elif parser.data["version"] > _FORMAT_VERSION:
		var versions: Array = [path, parser.data["version"], _FORMAT_VERSION]
		error = "%s is of format version %d, and this addon reads up to %d; update the addon" % versions
	elif not _has_fields(parser.data, types):
		error = "%s is damaged; build it again" % path
	return parser.data if error.is_empty() else {}


func _find_entry(manifest_path: String, id: String) -> Dictionary:
	var manifest: Dictionary = _read_document(manifest_path, "shipshape-manifest", {"assets": TYPE_DICTIONARY})
	if not error.is_empty():
		return {}
	var assets: Dictionary = manifest["assets"]
	if not assets.has(id):
		var ids: Array = assets.keys()
		ids.sort_custom(func(a: String, b: String) -> bool: return a.similarity(id) > b.similarity(id))
		error = '%s has no asset "%s"; the nearest are %s' % [manifest_path, id, ids.slice(0, 3)]
		return {}
	if _has_fields(assets[id], {"sidecar": TYPE_STRING, "models": TYPE_ARRAY}):
		var lods: Array = assets[id]["models"]
		if not lods.is_empty() and lods.all(_is_lod):
			return assets[id]
	error = '%s has a damaged entry for "%s"; build it again' % [manifest_path, id]
	return {}


func _read(lod_path: String, clips_path: String) -> void:
	var types: Dictionary = {
		"bounds": TYPE_DICTIONARY, "parts": TYPE_ARRAY, "sockets": TYPE_DICTIONARY, "clips": TYPE_DICTIONARY
	}
	sidecar = _read_document(sidecar_path, "shipshape-unit", types)
	var lod: Glb = Glb.new()
	var shared_clips: Glb = Glb.new()
	if error.is_empty():
		error = lod.read(lod_path)
	if error.is_empty() and clips_path:
		error = shared_clips.read(clips_path)
	if not error.is_empty():
		return

	var document: GLTFDocument = GLTFDocument.new()
	var state: GLTFState = GLTFState.new()
	state.create_animations = false
	state.set_handle_binary_image(GLTFState.HANDLE_BINARY_EMBED_AS_UNCOMPRESSED)
	var root: Node = null
	if document.append_from_buffer(lod.bytes, "", state) == OK:
		Looks.fix(state)
		root = document.generate_scene(state)
	if root == null:
		error = "Godot cannot read %s; build it again with --target godot" % lod_path
		return
	if "GODOT_single_root" in lod.json.get("extensionsUsed", []):
		root = _under_new_root(root)
	sites = Sites.new(state, root)
	clips = Clips.new(sidecar, lod, shared_clips, sites, root)
	team = Team.new(state, lod.json)
	for holder: MeshInstance3D in root.find_children("*", "MeshInstance3D", true, false):
		meshes[root.get_path_to(holder)] = holder.mesh
	var roles: Dictionary = sidecar.get("roles", {})
	for index: int in roles.get("paint", []):
		paints.append(state.get_materials()[index])
	scene.pack(root)
	root.free()
