#version 450
// The buffer starts as 0, 1, 2 and so on, so that each value is its own offset in words.
layout(local_size_x = 1) in;
struct Inner { float pad; mat2x3 m[2]; };
layout(binding = 0, std430, row_major) buffer Matrices { mat3x2 plain; Inner inner[2]; mat4 rest[]; };
layout(binding = 1) buffer Seen { float seen[]; };
layout(push_constant, row_major) uniform Push { mat2 pushed; int one; };

void main() {
    vec2 column = plain[2];
    vec3 nested = inner[one].m[one][one];
    mat4 whole = rest[0];
    float values[] = {column.x, column.y, nested.x, nested.y, nested.z, whole[1][2], rest[0][one][3], pushed[one].y};
    for (int i = 0; i < values.length(); i++)
        seen[i] = values[i];
    plain[one] = vec2(-1, -2);
    inner[0].m[one][0].zx = vec2(-3, -4);
}
