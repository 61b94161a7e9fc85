{#- Buffers, then textures, images, samplers, counters and plain uniforms. -#}
{%- for block in self.buffers() %}

{% include "block.glsl" %}
{%- endfor %}
{%- for variable in self.uniforms() %}
{%- if loop.first %}
{% endif %}
{% include "variable.glsl" %}
{%- endfor %}
