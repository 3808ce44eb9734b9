// Subscripts and undefined results in OpenCL C. See ../cases.h for the comments.
typedef struct {
    int corners[3];
    int colour;
} Triangle;

kernel void next_member(global Triangle *all) {
    all[get_global_id(0)].corners[get_local_id(0) % 4] = 1; // ! out-of-bounds "all[3].corners[3]"
}

kernel void next_row(global int *out, int n) {
    int table[2][2][3] = {0};
    for (size_t i = 0; i <= n / 64; i++)
        table[0][i][1] = 1; // ! out-of-bounds "table[0][2][1] is out of bounds: in int[2][2][3]"
    out[get_global_id(0)] = table[1][0][get_local_id(0) % 3];
}

kernel void defined_here(global int *out) {
    float large = get_local_id(0) * 1e9f;
    out[get_global_id(0)] = (1 << get_local_id(0)) + convert_int_sat(large) + convert_uchar_sat_rte(large);
}

kernel void cast(global int *out) {
    out[get_global_id(0)] = (int)(get_local_id(0) * 1e9f); // ! undefined warning "3e+09 is converted"
}

kernel void part_of_an_element(global int *out) {
    struct {
        union {
            int whole;
            short part;
        } cells[2];
        int count;
    } all = {0};
    out[get_global_id(0)] = all.cells[get_local_id(0) % 3].part; // ! out-of-bounds "all.cells[2]"
}
