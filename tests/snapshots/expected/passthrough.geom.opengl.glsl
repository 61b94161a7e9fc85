#version 450
#extension GL_NV_geometry_shader_passthrough : require

layout(triangles) in;

layout(passthrough) in gl_PerVertex {
    vec4 gl_Position;
} gl_in[];

layout(location = 0, passthrough) in vec3 normal_geom[];
layout(location = 1, passthrough) in vec2 uv_geom[];

void main() {
    vec3 facing = abs(normal_geom[0] + normal_geom[1] + normal_geom[2]);
    if (facing.x > facing.y && facing.x > facing.z) {
        gl_Layer = 0;
    } else if (facing.y > facing.z) {
        gl_Layer = 1;
    } else {
        gl_Layer = 2;
    }
}
