{#- Constant tables, shared memory, and each invocation's own globals. -#}
{%- for variable in self.tables().chain(self.memory()) %}
{%- if loop.first %}
{% endif %}
{% include "variable.glsl" %}
{%- endfor %}
