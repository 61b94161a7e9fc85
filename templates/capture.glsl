{#- Transform feedback strides. glslang drops one that stands on gl_PerVertex, but not these. -#}
{%- for (buffer, stride) in self.capture_strides() %}
{%- if loop.first %}
{% endif %}
layout(xfb_buffer = {{ buffer }}, xfb_stride = {{ stride }}) out;
{%- endfor %}
