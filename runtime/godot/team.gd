@tool
extends RefCounted
## The materials of one LOD that take a team's colour.

const _INCLUDE: ShaderInclude = preload("team.gdshaderinc")
## The properties of a standard material that the shader has under the same names.
const _COPIED: PackedStringArray = [
	"uv1_scale", "uv1_offset", "albedo_color", "albedo_texture", "alpha_scissor_threshold", "metallic",
	"metallic_texture", "roughness", "roughness_texture", "normal_scale", "normal_texture", "ao_texture", "emission",
	"emission_energy_multiplier", "emission_texture"
]

static var _shaders: Dictionary[String, Shader] = {}

## With no colour yet, by the material that each stands for.
var _templates: Dictionary[Material, ShaderMaterial] = {}


func _init(state: GLTFState, json: Dictionary) -> void:
	var entries: Array = json.get("materials", [])
	for index: int in entries.size():
		var entry: Dictionary = entries[index]
		var extensions: Dictionary = entry.get("extensions", {})
		var material: BaseMaterial3D = state.get_materials()[index] as BaseMaterial3D
		if material and extensions.has("SHIPSHAPE_team"):
			var areas: Dictionary = extensions["SHIPSHAPE_team"]
			_templates[material] = _template_of(material, areas, state)


## Overrides each surface of [param model] that takes the colour. Returns the new materials, which share their textures.
func cover(model: Node3D) -> Array[ShaderMaterial]:
	var copies: Dictionary[Material, ShaderMaterial] = {}
	for holder: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false):
		for surface: int in holder.mesh.get_surface_count() if holder.owner == model else 0:
			var own: Material = holder.mesh.surface_get_material(surface)
			if _templates.has(own):
				if not copies.has(own):
					copies[own] = _templates[own].duplicate()
				holder.set_surface_override_material(surface, copies[own])
	return Array(copies.values(), TYPE_OBJECT, &"ShaderMaterial", null)


## Takes [param materials] off again.
static func uncover(model: Node3D, materials: Array[ShaderMaterial]) -> void:
	for holder: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false) if materials else []:
		for surface: int in holder.get_surface_override_material_count():
			if holder.get_surface_override_material(surface) as ShaderMaterial in materials:
				holder.set_surface_override_material(surface, null)


static func _template_of(material: BaseMaterial3D, areas: Dictionary, state: GLTFState) -> ShaderMaterial:
	var mask: Dictionary = areas.get("maskTexture", {})
	var extensions: Dictionary = mask.get("extensions", {})
	var transform: Dictionary = extensions.get("KHR_texture_transform", {})
	var template: ShaderMaterial = ShaderMaterial.new()
	template.shader = _shader_for(material, mask.get("texCoord", 0.0) == 1.0)
	for property: String in _COPIED:
		template.set_shader_parameter(property, material.get(property))
	template.set_shader_parameter(&"team_brightness", areas.get("brightness", 1.0))
	var numbers: PackedFloat32Array = transform.get("scale", [1.0, 1.0]) + transform.get("offset", [0.0, 0.0])
	template.set_shader_parameter(&"mask_scale_offset", Vector4(numbers[0], numbers[1], numbers[2], numbers[3]))
	if mask:
		var index: int = mask["index"]
		var texture: ImageTexture = state.get_images()[state.get_textures()[index].src_image]
		var image: Image = texture.get_image()
		if image and not image.has_mipmaps():
			image.generate_mipmaps()
			texture.set_image(image)
		template.set_shader_parameter(&"team_mask", texture)
	return template


static func _shader_for(material: BaseMaterial3D, reads_second_uvs: bool) -> Shader:
	var is_nearest: bool = material.texture_filter % 2 == BaseMaterial3D.TEXTURE_FILTER_NEAREST
	var adds: bool = material.emission_operator == BaseMaterial3D.EMISSION_OP_ADD
	var is_unlit: bool = material.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED
	var lines: Dictionary[String, bool] = {
		"shader_type spatial;": true,
		"render_mode cull_disabled;": material.cull_mode == BaseMaterial3D.CULL_DISABLED,
		"render_mode unshaded;": is_unlit,
		"render_mode depth_prepass_alpha;": material.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS,
		"#define FILTER filter_%s_mipmap" % ("nearest" if is_nearest else "linear"): true,
		"#define REPEAT repeat_%s" % ("enable" if material.texture_repeat else "disable"): true,
		"#define MASK_UV %s" % ("UV2" if reads_second_uvs else "UV"): true,
		"#define HAS_VERTEX_COLORS": material.vertex_color_use_as_albedo,
		"#define HAS_ALPHA": material.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED,
		"#define IS_CUT_OUT": material.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR,
		"#define HAS_NORMAL_MAP": material.normal_enabled,
		"#define EMISSION_OPERATOR %s" % ("+" if adds else "*"): material.emission_enabled,
		_INCLUDE.code: true,
	}
	var code: String = "\n".join(PackedStringArray(lines.keys().filter(func(line: String) -> bool: return lines[line])))
	if not _shaders.has(code):
		_shaders[code] = Shader.new()
		_shaders[code].code = code
	return _shaders[code]
