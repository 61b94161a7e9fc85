{#- gl_PerVertex in and out. -#}
{%- for per_vertex in self.per_vertex_blocks() %}
{%- let qualifiers = per_vertex.qualifiers %}

{% include "qualifiers.glsl" %}gl_PerVertex {
{%- for member in per_vertex.members.iter().flatten() %}
    {% if let Some(offset) = member.capture_offset %}layout(xfb_offset = {{ offset }}) {% endif %}{% if member.is_invariant %}invariant {% endif %}{{ member.ty }} {{ member.name }}
    {%- if let Some(size) = member.size %}[{{ size }}]{% endif %};
{%- endfor %}
}{% if let Some(instance) = per_vertex.instance %} {{ instance }}[]{% endif %};
{%- endfor %}
{%- for name in self.invariant_builtins() %}
invariant {{ name }};
{%- endfor %}
