{#- Inputs, then outputs, with the built-ins that need redeclaring among them. -#}
{%- for variable in self.varyings() %}
{%- if loop.first %}
{% endif %}
{% include "variable.glsl" %}
{%- endfor %}
