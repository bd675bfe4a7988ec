extends AnimationPlayer
## Plays the clip states of one unit.

## A clip that plays once has reached its end, which it holds.
signal state_finished(state: String)

const Clips := preload("clips.gd")

var state: String = ""
var random: RandomNumberGenerator
var fade_s: float = 0.0

var _clips: Clips


func _init(clips: Clips, model: Node) -> void:
	_clips = clips
	deterministic = true
	add_animation_library(&"", clips.library)
	animation_finished.connect(_on_finished)
	model.add_child(self)


func play_state(wanted: String) -> bool:
	if wanted == "run" and not _clips.pools.has(wanted):
		wanted = "walk"
	if not _clips.pools.has(wanted):
		return false
	if wanted == state and wanted in ["idle", "walk", "run", "gather"] and is_playing():
		return true
	_start(wanted, _pick(_clips.pools[wanted]))
	return true


func play_clip(clip: String) -> bool:
	if _clips.names.has(clip):
		_start("", _clips.names[clip])
	return _clips.names.has(clip)


## Sets the rate of a walk so that its feet do not slide. Without a speed, clips play as they were made.
func match_pace(speed_m_s: float) -> void:
	var is_paced: bool = state in ["walk", "run"] and speed_m_s > 0.0 and _clips.speeds.has(assigned_animation)
	speed_scale = speed_m_s / _clips.speeds[assigned_animation] if is_paced else 1.0


func _pick(pool: PackedStringArray) -> String:
	return pool[random.randi_range(0, pool.size() - 1)]


func _start(new_state: String, key: String) -> void:
	var is_again: bool = key == assigned_animation
	state = new_state
	speed_scale = 1.0
	play(key, fade_s)
	if is_again:
		seek(0.0)


func _on_finished(key: StringName) -> void:
	if state != "idle":
		state_finished.emit(state)
		return
	var others: PackedStringArray = _clips.pools["idle"].duplicate()
	others.erase(key)
	_start("idle", _pick(others))
