{#- Specialisation constants and what follows from them. Types may need them as lengths. -#}
{%- for variable in self.numeric_constants() %}
{%- if loop.first %}
{% endif %}
{% include "variable.glsl" %}
{%- endfor %}
