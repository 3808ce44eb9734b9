// Copies of partly set structs, unions and vectors; copies.cu has more. See ../cases.h for the comments.
#define I get_global_id(0)
#define L get_local_id(0)

typedef struct {
    float3 position;
    uchar r, g, b;
    union {
        char small;
        long large;
    } id;
} Point;

Point make_point(void) {
    Point point;
    point.position = 1;
    point.r = point.g = point.b = point.id.small = 2;
    return point;
}

Point pass(Point point) {
    return point;
}

kernel void every_way_of_copying(global Point *out, global char *raw) { // launch 16 16
    local Point tile[16];
    tile[L] = pass(make_point());
    barrier(CLK_LOCAL_MEM_FENCE);
    out[I] = tile[15 - L];
    out[16 + I] = out[I];
    ((global Point *)raw)[I] = out[I];
    ((global Point *)raw)[16 + I] = make_point();
}

kernel void fourth_lane_of_a_triple(global float3 *out, global float *flat) {
    local float3 tile[64];
    float3 own[2];
    own[L % 2].xy = 1, own[L % 2].z = 2;
    tile[L] = own[L % 2];
    out[I] = tile[L];
    ((global float3 *)flat)[I] = out[I] * 2;
    ((global float3 *)flat)[128 + I] = tile[L];
}

kernel void byte_forgotten(global Point *out) { // launch 16 16
    Point point;
    point.position = 1;
    point.r = point.b = point.id.small = 2;
    out[I] = point; // ! uninitialized "out[0].g in global memory; it comes from 'point.g'"
}

kernel void larger_member_of_a_union_used(global Point *scratch, global long *out) { // launch 16 16
    scratch[I] = make_point();
    out[I] = scratch[I].id.large; // ! uninitialized "written to out[0]"
}

kernel void lane_set_after_the_copy(global float4 *out) {
    float4 v;
    v.xyz = 1;
    out[I] = v;
    out[I].w = 2;
}

kernel void lane_set_for_some(global float4 *out) {
    float4 v;
    v.xyz = 1;
    if (L % 2)
        v.w = 2;
    out[I] = v; // ! uninitialized warning "out[0].w"
}

kernel void lane_computed_from_garbage(global float4 *out) {
    float4 v;
    v.xyz = 1;
    if (L % 2)
        v.w = 2;
    out[I] = v * 2; // ! uninitialized "64 times"
}

kernel void vector_set_for_some(global float4 *out) {
    float4 v;
    if (L % 2)
        v = 1;
    out[I] = v; // ! uninitialized "64 times"
}

kernel void member_stored_alone(global Point *out) { // launch 16 16
    uchar red;
    if (L)
        red = 1;
    out[I].r = red; // ! uninitialized "out[0].r in global memory; it comes from 'red'"
}
