extends "scenario.gd"


func player_of(unit):
	return unit.model.find_children("*", "AnimationPlayer", true, false)[0]


func node_places(unit):
	var places = {}
	var sites = unit._asset.sites
	for index in sites.paths.size():
		var path = sites.paths[index]
		if path.is_empty():
			continue
		var node = unit.model.get_node(NodePath(path.get_concatenated_names()))
		var place = node.global_transform
		if path.get_subname_count() > 0:
			place *= node.get_bone_global_pose(node.find_bone(path.get_concatenated_subnames()))
		places[index] = xyz(place.origin)
	return places


# For each asset: where its parts and sockets are, and all its nodes part of the way through each state's clips.
func survey():
	var result = {}
	for id in given.ids:
		var unit = spawn(id)
		var found = {"error": unit.error, "parts": {}, "sockets": {}, "poses": [], "states": []}
		result[id] = found
		if unit.error:
			continue
		unit.fade_time = 0
		for part in unit.get_parts():
			found.parts[part] = xyz(unit.get_part(part).global_position)
		for socket in unit.get_sidecar().sockets:
			found.sockets[socket] = xyz(unit.get_socket(socket).global_position)
		for state in ["idle", "walk", "run", "attack", "death", "gather", "hop", "special_1", "special_2", "special_3"]:
			if unit.play_state(state) and unit.get_state() == state:
				found.states.append(state)
		var clips = unit.get_sidecar().otherClips.slice(0, 2)
		for pool in unit.get_sidecar().clips.values():
			clips.append(pool[0])
		for clip in clips:
			unit.play_clip(clip.name)
			player_of(unit).seek(0.37 * clip.duration, true)
			found.poses.append({"name": clip.name, "time_s": 0.37 * clip.duration, "nodes": node_places(unit)})
		await physics_frame
		unit.collision = Unit.Collision.UNDER_WAY
		await wait(0.05)
		found.hulls = PhysicsServer3D.body_get_shape_count(unit.get_rid())
		unit.free()
	return result


func act():
	var knight = spawn("knight", Unit.Collision.NONE)
	var finished = []
	knight.state_finished.connect(finished.append)
	var hand = knight.get_socket("hand_r")
	var player = player_of(knight)
	var result = {"first": knight.get_state()}
	var travel = func(seconds):
		var steps = []
		for frame in roundi(seconds * 60):
			var before = hand.global_position
			await physics_frame
			steps.append(before.distance_to(hand.global_position))
		return steps.max()
	knight.play_state("walk")
	knight.walk_speed = 2 * knight.get_sidecar().clips.walk[0].speed
	await wait(5)
	result.walk = {"rate": player.speed_scale, "step_m": await travel.call(0.5), "finished": finished.duplicate()}
	knight.play_state("attack")
	await wait(4)
	knight.play_state("attack")
	result.second_blow_m = await travel.call(0.5)
	knight.play_state("death")
	await wait(5)
	result.death = {"step_m": await travel.call(0.5), "state": knight.get_state(), "finished": finished.duplicate()}
	var fallen = hand.global_position
	knight.fade_time = 1
	knight.play_state("idle")
	result.rise = {"step_m": await travel.call(1.2), "whole_m": fallen.distance_to(hand.global_position)}
	result.missing = [knight.play_state("special_3"), knight.get_state()]
	return result


func idles():
	var runs = []
	for seed_value in [1, 1, 2]:
		var unit = spawn(given.id, Unit.Collision.NONE)
		unit.random.seed = seed_value
		unit.play_state("walk")
		unit.play_state("idle")
		var played = []
		player_of(unit).animation_finished.connect(played.append)
		await wait(20)
		runs.append(played)
		unit.free()
	return runs


func fail():
	var unit = spawn("")
	var heard = []
	unit.load_failed.connect(heard.append)
	for pair in given.attempts:
		unit.manifest = pair[0]
		unit.asset_id = pair[1]
		await wait(0.05)
	var answers = [unit.play_state("idle"), unit.aim_at(Vector3.ONE), unit.move_to_state("down"), unit.get_socket("torso")]
	var is_empty = unit.model == null
	unit.manifest = given.manifest
	unit.asset_id = "truck"
	return {"heard": heard, "answers": answers, "is_empty": is_empty, "recovers": unit.load_asset()}


func tiers():
	var triangles = func(unit):
		var count = 0
		for holder in unit.model.find_children("*", "MeshInstance3D", true, false):
			count += holder.mesh.get_faces().size() / 3
		return count
	var mesh_of = func(unit): return unit.model.find_children("*", "MeshInstance3D", true, false)[0].mesh
	var before = Performance.get_monitor(Performance.OBJECT_NODE_COUNT)
	var units = [spawn("truck"), spawn("truck", Unit.Collision.UNDER_WAY)]
	var result = {"shared": mesh_of.call(units[0]) == mesh_of.call(units[1]), "best": triangles.call(units[0])}
	units[1].tier = 256
	units[0].collision = Unit.Collision.NONE
	await wait(0.1)
	result.lighter = triangles.call(units[1])
	for unit in units:
		unit.queue_free()
	await wait(0.1)
	result.nodes_left = Performance.get_monitor(Performance.OBJECT_NODE_COUNT) - before
	return result


func placed(unit):
	var found = {"error": unit.error, "name": unit.placement.get("name"), "at": xyz(unit.global_position)}
	found.meshes = unit._asset.sites.mesh_paths.filter(func(path): return not path.is_empty()).size() if unit.model else 0
	found.placements = unit.placements.map(placed)
	return found


func scene():
	var unit = spawn(given.id)
	await wait(0.05)
	var hit = cast(Vector3(2, 50, 22), Vector3(2, -1, 22))
	return {"unit": placed(unit), "roof": roundi(hit.position.y) if hit else null}
