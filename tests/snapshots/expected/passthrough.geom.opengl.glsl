#version 450

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

layout(location = 0) in vec3 normal_geom[];
layout(location = 1) in vec2 uv_geom[];
layout(location = 0) out vec3 passed_normal;
layout(location = 1) out vec2 passed_uv;

int primitiveLayer = 0;

void main() {
    vec3 facing = abs(normal_geom[0] + normal_geom[1] + normal_geom[2]);
    if (facing.x > facing.y && facing.x > facing.z) {
        primitiveLayer = 0;
    } else if (facing.y > facing.z) {
        primitiveLayer = 1;
    } else {
        primitiveLayer = 2;
    }
    for (int i = 0; i < 3; i++) {
        gl_Layer = primitiveLayer;
        passed_normal = normal_geom[i];
        passed_uv = uv_geom[i];
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
}
