{#- What the stage takes and gives as a whole: its size, primitives and tests. -#}
{%- for (qualifiers, direction) in self.stage_layouts() %}
{%- if loop.first %}
{% endif %}
{% include "qualifiers.glsl" %}{{ direction }};
{%- endfor %}
