@tool
extends EditorExportPlugin
## Adds built folders to an export as they are. The exporter would leave them out, since they have a .gdignore.


func _get_name() -> String:
	return "Shipshape"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	_search("res://")


func _search(folder: String) -> void:
	var path: String = folder.path_join("manifest.json")
	var manifest: JSON = JSON.new()
	if FileAccess.file_exists(path) and manifest.parse(FileAccess.get_file_as_string(path)) == OK:
		if manifest.data is Dictionary:
			var document: Dictionary = manifest.data
			if document.get("format") == "shipshape-manifest":
				_add_built_folder(folder, document)
	for below: String in DirAccess.get_directories_at(folder):
		if not below.begins_with("."):
			_search(folder.path_join(below))


## Only what the manifest names, so files of earlier builds stay behind.
func _add_built_folder(folder: String, manifest: Dictionary) -> void:
	var files: Dictionary[String, bool] = {"manifest.json": true}
	var assets: Dictionary = manifest.get("assets", {})
	for asset: Dictionary in assets.values():
		files[asset["sidecar"]] = true
		files[asset.get("animations", asset["sidecar"])] = true
		for lod: Dictionary in asset["models"]:
			files[lod["path"]] = true
	for file: String in files:
		var path: String = folder.path_join(file)
		if FileAccess.file_exists(path):
			add_file(path, FileAccess.get_file_as_bytes(path), false)
		else:
			push_error("Shipshape: %s is missing; build it again, and then export" % path)
