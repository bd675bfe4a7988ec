@tool
extends RefCounted
## Fixes what Godot would draw unlike the source when it reads a glTF at run time.


## Call it before the scene is generated.
static func fix(state: GLTFState) -> void:
	for material: Material in state.get_materials():
		_add_mipmaps(material as BaseMaterial3D)
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		for mesh: GLTFMesh in state.get_meshes():
			mesh.mesh = _with_srgb_colors(mesh.mesh)


## Without them a distant unit would shimmer.
static func _add_mipmaps(material: BaseMaterial3D) -> void:
	for slot: int in BaseMaterial3D.TEXTURE_MAX if material else 0:
		var texture: ImageTexture = material.get_texture(slot) as ImageTexture
		var image: Image = texture.get_image() if texture else null
		if image and not image.has_mipmaps():
			image.generate_mipmaps(slot == BaseMaterial3D.TEXTURE_NORMAL)
			texture.set_image(image)


## The Compatibility renderer takes vertex colours as sRGB, and glTF's are linear.
static func _with_srgb_colors(mesh: ImporterMesh) -> ImporterMesh:
	var fixed: ImporterMesh = ImporterMesh.new()
	fixed.resource_name = mesh.resource_name
	fixed.set_blend_shape_mode(mesh.get_blend_shape_mode())
	for morph: int in mesh.get_blend_shape_count():
		fixed.add_blend_shape(mesh.get_blend_shape_name(morph))
	var has_colors: bool = false
	for surface: int in mesh.get_surface_count():
		var arrays: Array = mesh.get_surface_arrays(surface)
		if arrays[Mesh.ARRAY_COLOR] != null:
			has_colors = true
			var colors: PackedColorArray = arrays[Mesh.ARRAY_COLOR]
			for i: int in colors.size():
				colors[i] = colors[i].linear_to_srgb()
			arrays[Mesh.ARRAY_COLOR] = colors
		var morphs: Array[Array] = []
		for morph: int in mesh.get_blend_shape_count():
			morphs.append(mesh.get_surface_blend_shape_arrays(surface, morph))
		fixed.add_surface(
			mesh.get_surface_primitive_type(surface),
			arrays,
			morphs,
			{},
			mesh.get_surface_material(surface),
			mesh.get_surface_name(surface),
			mesh.get_surface_format(surface)
		)
	return fixed if has_colors else mesh
