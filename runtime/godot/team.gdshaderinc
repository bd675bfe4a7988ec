// A glTF material as Godot's standard one draws it, but with its team's areas recoloured. team.gd defines the switches.
uniform vec4 team_color : source_color;
uniform float team_brightness;
uniform sampler2D team_mask : hint_default_white, FILTER, REPEAT;
uniform vec4 mask_scale_offset;

uniform vec3 uv1_scale;
uniform vec3 uv1_offset;
uniform vec4 albedo_color : source_color;
uniform sampler2D albedo_texture : source_color, hint_default_white, FILTER, REPEAT;
uniform float alpha_scissor_threshold;
uniform float metallic;
uniform sampler2D metallic_texture : hint_default_white, FILTER, REPEAT;
uniform float roughness;
uniform sampler2D roughness_texture : hint_default_white, FILTER, REPEAT;
uniform float normal_scale;
uniform sampler2D normal_texture : hint_normal, FILTER, REPEAT;
uniform sampler2D ao_texture : hint_default_white, FILTER, REPEAT;
uniform vec4 emission : source_color;
uniform float emission_energy_multiplier;
uniform sampler2D emission_texture : source_color, hint_default_black, FILTER, REPEAT;

// The Compatibility renderer has its colours in sRGB here, and the others in linear light.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
vec3 to_light(vec3 c) {
	return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, step(c, vec3(0.04045)));
}

vec3 from_light(vec3 c) {
	return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, step(c, vec3(0.0031308)));
}
#else
#define to_light(c) (c)
#define from_light(c) (c)
#endif

vec3 in_team_color(vec3 color, float share, float lift) {
	vec3 light = to_light(color);
	float shade = (max(light.r, max(light.g, light.b)) + lift) / (team_brightness + 0.002);
	return from_light(mix(light, to_light(team_color.rgb) * shade, share));
}

void fragment() {
	vec2 uv = UV * uv1_scale.xy + uv1_offset.xy;
	float share = texture(team_mask, MASK_UV * mask_scale_offset.xy + mask_scale_offset.zw).g;
	vec4 color = albedo_color * texture(albedo_texture, uv);
#ifdef HAS_VERTEX_COLORS
	color *= COLOR;
#endif
	ALBEDO = min(in_team_color(color.rgb, share, 0.002), vec3(1.0));
	METALLIC = metallic * texture(metallic_texture, uv).b;
	ROUGHNESS = roughness * texture(roughness_texture, uv).g;
	AO = texture(ao_texture, uv).r;
#ifdef HAS_ALPHA
	ALPHA = color.a;
#endif
#ifdef IS_CUT_OUT
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
#ifdef HAS_NORMAL_MAP
	NORMAL_MAP = texture(normal_texture, uv).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#ifdef EMISSION_OPERATOR
	vec3 glow = emission.rgb EMISSION_OPERATOR texture(emission_texture, uv).rgb;
	EMISSION = in_team_color(glow, share, 0.0) * emission_energy_multiplier;
#endif
}
