extends "scenario.gd"

var camera


# Even white light from all sides, so that a matt surface shows its own colour.
func studio():
	camera = Camera3D.new()
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	root.add_child(camera)


func shoot(place, size_m, name):
	camera.global_transform = place
	camera.size = size_m
	await process_frame
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(given.folder.path_join(name + ".png"))


func swatches():
	studio()
	spawn("swatches")
	await shoot(Transform3D(Basis.IDENTITY, Vector3(0, 0, 5)), 4, "swatches")


func camouflage():
	studio()
	var barge = spawn("barge")
	barge.camouflage_colors = PackedColorArray([Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW])
	barge.camouflage_scale = 0.6
	# The camera rides on the ramp, and looks at its outer face.
	var ramp = barge.get_part("ramp")
	var view = ramp.global_transform.inverse() * Transform3D(Basis.IDENTITY, ramp.global_position + Vector3(0, 1.1, 1.6))
	await shoot(ramp.global_transform * view, 1.5, "up")
	barge.set_joint("ramp", 60)
	barge.global_transform = Transform3D(Basis(Vector3.UP, 1), Vector3(7, 3, -4))
	await shoot(ramp.global_transform * view, 1.5, "down")
	barge.camouflage_scale = 1.2
	await shoot(ramp.global_transform * view, 1.5, "coarse")
	barge.camouflage = false
	await shoot(ramp.global_transform * view, 1.5, "plain")
	barge.free()

	for id in ["plate", "halves"]:
		var unit = spawn(id)
		unit.camouflage_scale = 0.6
		await shoot(Transform3D(Basis.IDENTITY, Vector3(0, 0, 5)), 3, id)
		unit.free()


func press(keycode, is_down = true):
	var key = InputEventKey.new()
	key.keycode = keycode
	key.pressed = is_down
	Input.parse_input_event(key)


# The demo, by its own keys: the ramp goes down, and the truck reverses up it.
func demo():
	var beach = load("res://demo/beach.tscn").instantiate()
	root.add_child(beach)
	var truck = beach.get_node("Truck")
	var barge = beach.get_node("Barge")
	for name in ["ramp-up", "ramp-down"]:
		await wait(2.5)
		if given.has("folder"):
			await RenderingServer.frame_post_draw
			root.get_texture().get_image().save_png(given.folder.path_join(name + ".png"))
		if name == "ramp-up":
			press(KEY_R)
	var hold = barge.get_marker("hold").global_position
	truck.position = Vector3(0, 0.05, 13)
	truck.top_speed = 2
	press(KEY_DOWN)
	for frame in 900:
		if truck.position.z > hold.z:
			await physics_frame
	press(KEY_DOWN, false)
	press(KEY_SPACE)
	await wait(2)
	return {"from_hold": xyz(truck.position - hold), "help": beach.get_node("Help").text}


func teams():
	studio()
	var front = Transform3D(Basis.IDENTITY, Vector3(0, 1, 5))
	for paint in given.flags:
		var flag = spawn("flags/" + paint)
		for step in ["plain", "blue", "again"]:
			flag.team_color = Color.BLUE if step == "blue" else Color.TRANSPARENT
			await shoot(front, 2, "%s-%s" % [paint, step])
		flag.free()


# The tiers that a walking knight shows as the view widens and narrows again.
func lods():
	studio()
	var knight = spawn("knight")
	knight.auto_lod = true
	knight.lod_detail = 1
	knight.team_color = Color.BLUE
	knight.play_state("walk")
	var changes = []
	knight.lod_changed.connect(changes.append)
	var shown = []
	for size_m in [2, 8, 2]:
		await shoot(Transform3D(Basis.IDENTITY, Vector3(0, 1, 5)), size_m, "knight-%d" % size_m)
		await shoot(camera.global_transform, size_m, "knight-%d" % size_m)
		var mesh = knight.model.find_children("*", "MeshInstance3D")[0].mesh
		shown.append([knight.get_shown_tier(), mesh.get_faces().size(), knight.get_state()])
	return {"changes": changes, "shown": shown}
