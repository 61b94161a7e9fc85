{#- One declaration, from the `variable` in scope. -#}
{%- let qualifiers = &variable.qualifiers -%}
{% include "qualifiers.glsl" %}{{ variable.ty }} {{ variable.name }}
{%- for size in variable.sizes.clone() %}[{{ size }}]{% endfor %}
{%- if let Some(initializer) = variable.initializer %} = {{ initializer }}{% endif %};
