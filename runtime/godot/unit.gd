@tool
class_name ShipshapeUnit
extends RigidBody3D
## Any asset that [code]shipshape build --target godot[/code] wrote: a vehicle, a character or a building.
##
## Set [member manifest] and [member asset_id], and it loads when it enters the tree. All that is particular to the
## model comes from its sidecar. Its front is +Z, as in glTF. Angles are in degrees from rest, and lengths in metres.

## The model is there, and every method can be used.
signal loaded
## It could not be loaded, and the unit is empty. [param message] names the file, the cause and the remedy.
signal load_failed(message: String)
## [member auto_lod] has put another LOD on show.
signal lod_changed(shown_tier: int)
## A part has reached what [method move_joint] or [method move_to_state] asked for.
signal joint_arrived(part: String)
## A clip that plays once has reached its end, which it holds.
signal state_finished(state: String)
## A gun has come to bear on its target.
signal on_target(mount: String)
## A gun's target has left its limits, or was never within them. The gun points as near to it as they allow.
signal target_unreachable(mount: String)

enum Collision {
	NONE,  ## Nothing collides, and the game moves the unit.
	PARKED,  ## It stands still, and each part's own triangles collide and follow its joint.
	UNDER_WAY,  ## It is a rigid body of its convex hulls, on springs where it has wheels.
}

const _Actor := preload("actor.gd")
const _Asset := preload("asset.gd")
const _Chassis := preload("chassis.gd")
const _Colliders := preload("colliders.gd")
const _Joint := preload("joint.gd")
const _Livery := preload("livery.gd")
const _Lods := preload("lods.gd")
const _Mount := preload("mount.gd")
const _Team := preload("team.gd")

## The [code]manifest.json[/code] of a built folder.
@export_file("*.json") var manifest: String = "":
	set(value):
		manifest = value
		_reload_soon()
## The asset's id in that manifest, such as [code]dwarf/units/golem[/code].
@export var asset_id: String = "":
	set(value):
		asset_id = value
		_reload_soon()
## The best LOD that is no better than this is loaded.
@export_enum("1024:1024", "512:512", "256:256", "128:128") var tier: int = 1024:
	set(value):
		tier = value
		_reload_soon()
## Whether lighter LODs are shown as the unit gets smaller on the screen.
@export var auto_lod: bool = false:
	set(value):
		auto_lod = value
		if not value:
			_fit(INF)
## With [member auto_lod], a LOD serves until the unit is its tier, divided by this, pixels across.
@export_range(0.25, 16.0) var lod_detail: float = 2.0
## What the areas that the [code]team[/code] setting marked are shown in. With no alpha, they stay as they were made.
@export var team_color: Color = Color.TRANSPARENT:
	set(value):
		team_color = value
		_apply_team_color()
## How it collides. It may be changed at any time.
@export var collision: Collision = Collision.PARKED:
	set(value):
		collision = value
		_apply_collision.call_deferred()

@export_group("Joints")
## Degrees a second, for [method move_joint] and [method move_to_state].
@export var turn_speed: float = 45.0
## Metres a second, likewise for slides.
@export var slide_speed: float = 0.5
## Degrees a second at which guns traverse and elevate.
@export var aim_speed: float = 90.0
## Degrees a second of every rotor and propeller that [method set_spin] has not named.
@export var rotor_speed: float = 0.0

@export_group("Driving")
## From -1 (full astern) to 1.
@export_range(-1.0, 1.0) var throttle: float = 0.0
## From -1 (right) to 1 (left).
@export_range(-1.0, 1.0) var steering: float = 0.0
## From 0 to 1.
@export_range(0.0, 1.0) var brake: float = 0.0
## Added to the recorded mass, at its centre. Bodies that lie in the unit weigh on it without this.
@export_range(0.0, 100000.0) var cargo_kg: float = 0.0:
	set(value):
		cargo_kg = maxf(value, 0.0)
		if _chassis:
			_chassis.set_cargo(cargo_kg)
## Metres a second squared, at full throttle and empty.
@export var acceleration: float = 4.0
## Metres a second.
@export_range(0.1, 200.0) var top_speed: float = 20.0
## How many times a second the empty unit would bounce: 1 is soft and 3 is hard.
@export_range(0.5, 4.0) var spring_frequency: float = 1.5
## At 1 it does not bounce at all.
@export_range(0.0, 1.0) var spring_damping: float = 0.5
## The tyres' coefficient of friction.
@export_range(0.0, 3.0) var grip: float = 0.8

@export_group("Clips")
## Seconds for one clip to fade into the next.
@export var fade_time: float = 0.15
## Metres a second that the unit is walking, which sets its walk's rate. At 0 the clip plays as it was made.
@export var walk_speed: float = 0.0

@export_group("Camouflage")
## Whether materials with the role [code]paint[/code] are camouflaged.
@export var camouflage: bool = true:
	set(value):
		camouflage = value
		_apply_livery()
## Up to four, the ground colour first. With none, shades of the paint's own colour are used.
@export var camouflage_colors: PackedColorArray = []:
	set(value):
		camouflage_colors = value
		_apply_livery()
## The width of a blotch, in metres.
@export_range(0.05, 20.0) var camouflage_scale: float = 1.5:
	set(value):
		camouflage_scale = value
		_apply_livery()

## Picks among a state's clips. Seed it to have the same picks each time.
var random: RandomNumberGenerator = RandomNumberGenerator.new()
## Why the last load failed; empty if it did not.
var error: String = ""
## The root of the loaded scene, or null.
var model: Node3D
## The units that a package or a scene places, less the hidden ones. Each follows its node of [member model].
var placements: Array[ShipshapeUnit] = []
## If it is one of those, its entry in that sidecar, with its id, name, fields and components.
var placement: Dictionary = {}

var _asset: _Asset
var _joints: Array[_Joint] = []
var _sockets: Dictionary[String, Node3D] = {}
var _markers: Dictionary[String, Node3D] = {}
var _mounts: Dictionary[String, _Mount] = {}
var _actor: _Actor
var _chassis: _Chassis
var _colliders: _Colliders
var _livery: _Livery
var _lods: _Lods
var _team_materials: Array[ShaderMaterial] = []
var _is_stale: bool = true
var _last_transform: Transform3D


func _ready() -> void:
	_load_if_stale()
	_apply_collision()


func _process(_delta: float) -> void:
	if auto_lod and _lods and get_viewport().get_camera_3d() and not Engine.is_editor_hint():
		_fit(lod_detail * _lods.pixels_in(get_viewport().get_camera_3d()))


func _physics_process(delta: float) -> void:
	if _chassis == null:
		return
	_chassis.steer(steering, delta)
	if collision == Collision.UNDER_WAY and not freeze:
		_chassis.drive(_controls(), delta)
	_chassis.roll(_last_transform)
	_last_transform = global_transform
	for joint: _Joint in _joints:
		var rate: float = joint.spin_rate if not is_nan(joint.spin_rate) else 0.0 if joint.rolls else rotor_speed
		if joint.kind == "spin" and rate != 0.0:
			joint.value += rate * delta
		if joint.advance(delta):
			joint_arrived.emit(joint.name)
	for mount: String in _mounts.keys():
		_advance_mount(mount, delta)
	if _actor:
		_actor.match_pace(walk_speed)
	if _colliders:
		_colliders.follow()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _colliders:
		_colliders.free_all()


func _get_configuration_warnings() -> PackedStringArray:
	return PackedStringArray([error] if error else [])


## Loads now what [member manifest], [member asset_id] and [member tier] name, in place of what was there. Without this
## call, a change to them takes effect at the end of the frame. The unit must be in the tree.
func load_asset() -> bool:
	_is_stale = false
	var asset: _Asset = _Asset.open(manifest, asset_id, tier)
	_unload()
	error = asset.error
	update_configuration_warnings()
	if error:
		_apply_collision()
		if not Engine.is_editor_hint():
			push_error("Shipshape: " + error)
		load_failed.emit(error)
		return false
	_asset = asset
	model = asset.scene.instantiate()
	add_child(model, false, Node.INTERNAL_MODE_BACK)
	_lods = _Lods.new(asset, model, manifest, asset_id)
	_livery = _Livery.new(asset, model)
	_apply_livery()
	if not Engine.is_editor_hint():
		_bring_to_life()
	_spawn_placements()
	loaded.emit()
	return true


## The asset's sidecar, with its bounds, parts, clips and provenance. It is shared, so do not change it.
func get_sidecar() -> Dictionary:
	return _asset.sidecar if _asset else {}


## The tier of the LOD on show, or 0.
func get_shown_tier() -> int:
	return _lods.shown.tier if _lods else 0


## The names of the moving parts.
func get_parts() -> PackedStringArray:
	return PackedStringArray(_joints.map(func(joint: _Joint) -> String: return joint.name))


## A part's pivot, or null.
func get_part(part: String) -> Node3D:
	var found: Array[_Joint] = _joints_named(part)
	return found[0].node if found else null


## How far a part is from rest.
func get_joint(part: String) -> float:
	var found: Array[_Joint] = _joints_named(part)
	return found[0].value if found else 0.0


## Puts a part there at once, or as near as its range allows. A gun that it belongs to lets go of its target.
func set_joint(part: String, value: float) -> void:
	for joint: _Joint in _joints_named(part):
		_take_over(joint)
		joint.value = value


## Moves a part there at [member turn_speed] or [member slide_speed], and then emits [signal joint_arrived].
func move_joint(part: String, value: float) -> void:
	for joint: _Joint in _joints_named(part):
		_move(joint, value)


## Moves a part to a named state such as [code]"down"[/code]; without [param part], every part that has that state.
## Returns whether any has.
func move_to_state(state: String, part: String = "") -> bool:
	var is_known: bool = false
	for joint: _Joint in _joints_named(part) if part else _joints:
		if joint.states.has(state):
			var value: float = joint.states[state]
			_move(joint, value)
			is_known = true
	return is_known


## Spins one part at its own rate, in degrees a second.
func set_spin(part: String, rate: float) -> void:
	for joint: _Joint in _joints_named(part):
		joint.spin_rate = rate


## The node of [code]muzzle[/code], [code]weapon_tip[/code], [code]hand_r[/code], [code]torso[/code] or a socket of the
## asset's own; else null. Give it children, and they follow it.
func get_socket(socket: String) -> Node3D:
	return _sockets.get(socket)


## The node of a marker from the CAD, or null.
func get_marker(marker: String) -> Node3D:
	return _markers.get(marker)


## The names of the gun mounts.
func get_mounts() -> PackedStringArray:
	return PackedStringArray(_mounts.keys())


## The node at a gun's tip, whose +Z is the line of fire.
func get_muzzle(mount: String) -> Node3D:
	return _mounts[mount].muzzle if _has_mount(mount) else null


## Lays a gun on a global point, and keeps it there as the unit moves; without [param mount], every gun. Returns
## whether any can reach it.
func aim_at(point: Vector3, mount: String = "") -> bool:
	var is_reached: bool = false
	for named: String in _mounts_named(mount):
		_mounts[named].target = point
		_advance_mount(named, 0.0)
		is_reached = is_reached or (_mounts.has(named) and _mounts[named].is_reachable)
	return is_reached


## Leaves a gun, or every gun, where it is.
func stop_aiming(mount: String = "") -> void:
	for named: String in _mounts_named(mount):
		_mounts[named].target = Vector3.INF
		_mounts[named].is_reachable = true
		_mounts[named].is_on_target = false


## Whether a global point is within a gun's limits, without moving it.
func can_reach(point: Vector3, mount: String) -> bool:
	return _has_mount(mount) and _mounts[mount].can_reach(point)


## Whether a gun points at its target now.
func is_on_target(mount: String) -> bool:
	return _has_mount(mount) and _mounts[mount].is_on_target


## Whether a gun, as it points now, is within its limits and so would not hit its own vehicle.
func is_clear_to_fire(mount: String) -> bool:
	return _has_mount(mount) and _mounts[mount].is_clear()


## Plays [code]idle[/code], [code]walk[/code], [code]run[/code], [code]attack[/code], [code]death[/code],
## [code]gather[/code], [code]hop[/code] or [code]special_1[/code] to [code]special_3[/code]. Without a run it walks.
## Returns false, and plays on as before, if the asset has no clip for it.
func play_state(state: String) -> bool:
	return _cued() and _actor.play_state(state)


## Plays a clip by its name in the source. Returns whether there is one.
func play_clip(clip: String) -> bool:
	return _cued() and _actor.play_clip(clip)


## The state that is playing, or an empty string.
func get_state() -> String:
	return _actor.state if _actor else ""


## Everything of this unit that collides, to leave out of a ray or a shape query.
func get_collider_rids() -> Array[RID]:
	return _colliders.rids() if _colliders else ([get_rid()] as Array[RID])


func _reload_soon() -> void:
	_is_stale = true
	if is_node_ready():
		_load_if_stale.call_deferred()


func _load_if_stale() -> void:
	if _is_stale and is_inside_tree() and manifest and asset_id:
		load_asset()


func _unload() -> void:
	if _colliders:
		_colliders.free_all()
	if model:
		remove_child(model)
		model.queue_free()
	model = null
	placements = []
	_asset = null
	_actor = null
	_chassis = null
	_colliders = null
	_livery = null
	_lods = null
	_team_materials = []
	_joints = []
	_sockets = {}
	_markers = {}
	_mounts = {}


func _node_of(entry: Dictionary, key: String = "node") -> Node3D:
	var index: int = entry.get(key, -1)
	return _asset.sites.find(model, index)


func _bring_to_life() -> void:
	var sidecar: Dictionary = _asset.sidecar
	var by_node: Dictionary[Node3D, _Joint] = {}
	for part: Dictionary in sidecar["parts"]:
		var node: Node3D = _node_of(part)
		if node:
			_joints.append(_Joint.new(part, node, self))
			by_node[node] = _joints.back()
	for socket: String in sidecar["sockets"]:
		var entry: Dictionary = sidecar["sockets"][socket]
		_sockets[socket] = _node_of(entry)
		if _sockets[socket] == null:
			var origin: Array = entry["origin"]
			_sockets[socket] = Marker3D.new()
			_sockets[socket].position = _Asset.to_vector(origin)
			model.add_child(_sockets[socket])
	for marker: String in sidecar.get("markers", {}):
		var entry: Dictionary = sidecar["markers"][marker]
		_markers[marker] = _node_of(entry)
	for mount: String in sidecar.get("mounts", {}):
		var entry: Dictionary = sidecar["mounts"][mount]
		var limits: Array = entry["limits"]
		var traverse: _Joint = by_node.get(_node_of(entry, "traverse"))
		var elevate: _Joint = by_node.get(_node_of(entry, "elevate"))
		if (traverse or elevate) and limits:
			_mounts[mount] = _Mount.new(self, traverse, elevate, _node_of(entry, "muzzle"), limits)
	_chassis = _Chassis.new(self, _asset, _joints)
	_chassis.set_cargo(cargo_kg)
	_colliders = _Colliders.new(self, _asset, model, _joints)
	_last_transform = global_transform
	_apply_collision()
	if _asset.clips.names:
		_actor = _Actor.new(_asset.clips, model)
		_actor.state_finished.connect(state_finished.emit)
		play_state("idle")


func _spawn_placements() -> void:
	var package: Dictionary = _asset.sidecar.get("package", {})
	for entry: Dictionary in package.get("placements", []):
		var node: Node3D = _node_of(entry)
		if node == null or entry.get("hidden", false):
			continue
		var unit: ShipshapeUnit = _plain_unit()
		unit.placement = entry
		unit.manifest = manifest
		unit.asset_id = entry["asset"]
		unit.tier = tier
		unit.auto_lod = auto_lod
		unit.lod_detail = lod_detail
		unit.team_color = team_color
		unit.collision = _placed_collision()
		placements.append(unit)
		node.add_child(unit)


static func _plain_unit() -> ShipshapeUnit:
	return new()


## What stands on a moving unit would collide with it.
func _placed_collision() -> Collision:
	return Collision.PARKED if collision == Collision.PARKED else Collision.NONE


func _apply_collision() -> void:
	if Engine.is_editor_hint() or not is_inside_tree():
		return
	for unit: ShipshapeUnit in placements:
		unit.collision = _placed_collision()
	freeze = _colliders == null or collision != Collision.UNDER_WAY
	if _colliders:
		# Its shapes are made of the best meshes.
		_fit(INF)
		_colliders.use(collision == Collision.PARKED, collision == Collision.UNDER_WAY)


func _apply_livery() -> void:
	if _livery:
		_Team.uncover(model, _team_materials)
		_team_materials = []
		_livery.apply(camouflage, camouflage_colors, camouflage_scale)
		_apply_team_color()


## It goes over the camouflage.
func _apply_team_color() -> void:
	for unit: ShipshapeUnit in placements:
		unit.team_color = team_color
	if team_color.a == 0.0 and _team_materials:
		_apply_livery()
	elif team_color.a > 0.0 and _lods and _team_materials.is_empty():
		_team_materials = _lods.shown.team.cover(model)
	for material: ShaderMaterial in _team_materials:
		material.set_shader_parameter(&"team_color", team_color)


func _fit(least_tier: float) -> void:
	if _lods and _lods.fit(least_tier):
		if _team_materials:
			_apply_livery()
		lod_changed.emit(_lods.shown.tier)


func _controls() -> _Chassis.Controls:
	var controls: _Chassis.Controls = _Chassis.Controls.new()
	controls.throttle = clampf(throttle, -1.0, 1.0)
	controls.brake = clampf(brake, 0.0, 1.0)
	controls.acceleration = acceleration
	controls.top_speed = top_speed
	controls.spring_frequency = spring_frequency
	controls.spring_damping = spring_damping
	controls.grip = grip
	return controls


func _cued() -> bool:
	if _actor:
		_actor.random = random
		_actor.fade_s = fade_time
	return _actor != null


func _joints_named(part: String) -> Array[_Joint]:
	var found: Array[_Joint] = _joints.filter(func(joint: _Joint) -> bool: return joint.name == part)
	if found.is_empty() and model:
		push_error('Shipshape: %s has no part "%s"; it has %s' % [asset_id, part, get_parts()])
	return found


func _has_mount(mount: String) -> bool:
	if model and not _mounts.has(mount):
		push_error('Shipshape: %s has no mount "%s"; it has %s' % [asset_id, mount, get_mounts()])
	return _mounts.has(mount)


func _mounts_named(mount: String) -> PackedStringArray:
	return get_mounts() if mount.is_empty() else PackedStringArray([mount] if _has_mount(mount) else [])


func _take_over(joint: _Joint) -> void:
	joint.goal = NAN
	for mount: String in _mounts:
		if _mounts[mount].moves(joint):
			stop_aiming(mount)


func _move(joint: _Joint, value: float) -> void:
	_take_over(joint)
	joint.move_to(value, slide_speed if joint.kind == "slide" else turn_speed)


func _advance_mount(named: String, delta: float) -> void:
	var mount: _Mount = _mounts.get(named)
	if mount == null:
		return
	var was_reachable: bool = mount.is_reachable
	var was_on_target: bool = mount.is_on_target
	mount.advance(aim_speed * delta)
	if was_reachable and not mount.is_reachable:
		target_unreachable.emit(named)
	if mount.is_on_target and not was_on_target:
		on_target.emit(named)
