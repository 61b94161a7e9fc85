#version {{ version }}
{%- for extension in extensions.names() %}
#extension {{ extension }} : {{ self.behaviour(extension) }}
{%- endfor %}
{{- scan.other_extensions }}
{%- if self.turns_fast_math_off() %}
#pragma optionNV(fastmath off)
{%- endif %}
{%- include "stage.glsl" %}
{%- include "constants.glsl" %}
{%- include "types.glsl" %}
{%- include "resources.glsl" %}
{%- include "capture.glsl" %}
{%- include "per_vertex.glsl" %}
{%- include "varyings.glsl" %}
{%- include "memory.glsl" %}
