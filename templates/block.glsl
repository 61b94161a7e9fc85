{#- A block or a struct, from the `block` in scope. -#}
{%- let qualifiers = &block.qualifiers -%}
{% include "qualifiers.glsl" %}{{ block.name }} {
{%- for index in self.member_indices(block) %}
{%- let variable = self.member(block, index) %}
    {% include "variable.glsl" %}
{%- else %}
    int unused;
{%- endfor %}
}{% if !block.instance.is_empty() %} {{ block.instance }}{% endif %}
{%- for size in block.sizes.clone() %}[{{ size }}]{% endfor %};
