{#- Inputs, then outputs, with the built-ins that need redeclaring among them. -#}
{%- for global in self.varyings() %}
{%- let variable = self.varying(global) %}
{%- if loop.first %}
{% endif %}
{% include "variable.glsl" %}
{%- endfor %}
