{#- Structs, and the blocks that buffer addresses point at, which may name each other. -#}
{%- for name in self.address_names() %}
{%- if loop.first %}
{% endif %}
layout(buffer_reference) buffer {{ name }};
{%- endfor %}
{%- for block in self.structs().chain(self.addressed_blocks()) %}

{% include "block.glsl" %}
{%- endfor %}
