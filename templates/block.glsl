{#- A block or a struct, from the `block` in scope. -#}
{%- let qualifiers = block.qualifiers -%}
{% include "qualifiers.glsl" %}{{ block.name }} {
{%- for variable in self.members(block) %}
    {% include "variable.glsl" %}
{%- else %}
    int unused;
{%- endfor %}
}{% if !block.instance.is_empty() %} {{ block.instance }}{% endif %}
{%- for size in block.sizes.clone() %}[{{ size }}]{% endfor %};
