{#- `layout(a, b = 1) flat in `, from the `qualifiers` in scope. -#}
{%- for item in qualifiers.layout() -%}
{% if loop.first %}layout({% else %}, {% endif %}{{ item.name }}{% if let Some(value) = item.value %} = {{ value }}{% endif %}{% if loop.last %}) {% endif %}
{%- endfor -%}
{%- for word in qualifiers.words() %}{{ word }} {% endfor -%}
