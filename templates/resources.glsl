{#- Buffers, then textures, images, samplers, counters and plain uniforms. -#}
{%- for global in self.buffers() %}
{%- let block = self.buffer(global) %}

{% include "block.glsl" %}
{%- endfor %}
{%- for global in self.uniforms() %}
{%- let variable = self.uniform(global) %}
{%- if loop.first %}
{% endif %}
{% include "variable.glsl" %}
{%- endfor %}
