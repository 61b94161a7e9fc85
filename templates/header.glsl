#version {{ version }}
{%- for extension in extensions.names() %}
#extension {{ extension }} : {{ self.behaviour(extension) }}
{%- endfor %}
{%- if self.may_lack_shadow_lod() %}
#extension GL_EXT_texture_shadow_lod : enable
{%- endif %}
{{- scan.other_extensions }}
{%- if self.turns_fast_math_off() %}
#pragma optionNV(fastmath off)
{%- endif %}
{%- if self.makes_all_invariant() %}
#pragma STDGL invariant(all)
{%- endif %}
{%- include "stage.glsl" %}
{%- include "constants.glsl" %}
{%- include "types.glsl" %}
{%- include "resources.glsl" %}
{%- include "capture.glsl" %}
{%- include "per_vertex.glsl" %}
{%- include "varyings.glsl" %}
{%- include "memory.glsl" %}
{%- if self.may_lack_shadow_lod() %}

#ifndef GL_EXT_texture_shadow_lod
// Exact for a texture with one level.
float textureLod(samplerCubeArrayShadow cubes, vec4 at, float depth, float level) {
    return texture(cubes, at, depth);
}
#endif
{%- endif %}
