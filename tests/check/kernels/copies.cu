// Copies of partly set structs, unions and arrays. See ../cases.h for the comments.
#define kernel __global__
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define L threadIdx.x

struct Bits {
    unsigned a : 10, b : 10, : 2, c : 7;
};

__device__ Bits make_bits(unsigned c) {
    Bits bits;
    bits.a = 1, bits.b = 2, bits.c = c;
    return bits;
}

kernel void spare_bits(Bits *out, char *raw) {
    __shared__ Bits tile[64];
    tile[L].a = tile[L].b = tile[L].c = 3;
    out[I] = make_bits(L);
    out[128 + I] = tile[L];
    out[256 + I] = Bits{1, 2, L};
    ((Bits *)raw)[I] = make_bits(L);
    memcpy(raw + 512 + 4 * I, &tile[L], sizeof(Bits));
}

kernel void spare_bits_between_casts(char *raw) {
    extern __shared__ int memory[];
    Bits *tile = (Bits *)memory;
    tile[L].a = tile[L].b = tile[L].c = 3;
    ((Bits *)raw)[I] = tile[L];
}

kernel void bit_field_forgotten(Bits *out) {
    Bits bits;
    bits.a = bits.c = 1;
    out[I] = bits; // ! uninitialized "written to out[0].b in global memory; it comes from 'bits"
}

kernel void bit_field_forgotten_through_a_cast(char *raw) {
    Bits bits;
    bits.a = bits.b = 1;
    ((Bits *)raw)[I] = bits; // ! uninitialized "'bits"
}

kernel void bit_field_used(int *out) {
    Bits bits, copy;
    bits.a = bits.c = 1;
    copy = bits;
    out[I] = copy.a + copy.c;
    out[I] = copy.b; // ! uninitialized "'bits"
}

kernel void bit_field_set_after_the_copy(Bits *out) {
    Bits bits;
    bits.a = 1;
    out[I] = bits;
    out[I].b = 2;
    out[I].c = 3;
}

union Number {
    double real;
    int whole;
    char text[12];
};

struct Tagged {
    char kind;
    Number number;
};

__device__ void put(Tagged *to, const Tagged &from) {
    *to = from;
}
__device__ Tagged pass(Tagged value) {
    return value;
}

kernel void part_of_a_union(Tagged *out, Number *numbers, int *raw) { // launch 32 32
    __shared__ Tagged tile[32];
    Tagged value;
    value.kind = 1;
    value.number.whole = L;
    tile[L] = pass(value);
    __syncthreads();
    out[I] = tile[31 - L];
    numbers[I] = value.number;
    put((Tagged *)raw + I, value);
    ((Tagged *)raw)[32 + I] = tile[L];
}

kernel void union_forgotten(Tagged *out) {
    Tagged value;
    value.kind = 1;
    out[I] = value; // ! uninitialized "out[0].number in global memory; it comes from 'value.number'"
}

kernel void other_member_of_a_union_used(Number *scratch, double *out) {
    Number number;
    number.whole = 1;
    scratch[I] = number;
    out[I] = scratch[I].whole;
    out[I] = scratch[I].real; // ! uninitialized "'number"
}

kernel void byte_forgotten(uchar4 *out) {
    uchar4 pixel;
    pixel.x = pixel.y = pixel.z = 1;
    out[I] = pixel; // ! uninitialized "out[0].w in global memory; it comes from 'pixel.w'"
}

struct Pixel {
    unsigned char r, g, b;
    int count;
};

kernel void byte_forgotten_in_shared_memory(Pixel *out) {
    __shared__ Pixel tile[64];
    tile[L].r = tile[L].b = tile[L].count = 1;
    out[I] = tile[L]; // ! uninitialized "out[0].g in global memory; it comes from tile[0].g, in local 'tile'"
}

kernel void member_set_after_the_copy(Pixel *out) {
    Pixel pixel;
    pixel.r = pixel.g = pixel.b = 1;
    out[I] = pixel;
    __syncthreads();
    out[I ^ 1].count = 2;
}

kernel void member_used_after_two_buffers(Pixel *first, Pixel *second, int *out) {
    Pixel pixel;
    pixel.r = pixel.g = pixel.b = 1;
    first[I] = pixel;
    second[I] = first[I];
    if (second[I].count) // ! uninitialized "decides a branch; it comes from 'pixel.count'"
        out[I] = 1;
    first[I] = second[I] = Pixel{};
}

kernel void member_updated_atomically(Pixel *scratch, int *out) {
    Pixel pixel;
    pixel.r = pixel.g = pixel.b = 1;
    scratch[I] = pixel;
    out[I] = atomicAdd(&scratch[I].count, 1); // ! uninitialized "'pixel.count'"
}

kernel void member_never_read_back(Pixel *scratch, int *out) {
    Pixel pixel;
    pixel.r = pixel.g = pixel.b = 1;
    scratch[I] = pixel; // ! uninitialized warning "scratch[0].count"
    out[I] = scratch[I].r;
}

struct Hit {
    bool found;
    float distance;
};

kernel void member_set_on_a_path_not_taken(Hit *out, int *zeros) {
    Hit hit;
    hit.found = zeros[I];
    if (hit.found)
        hit.distance = 1;
    out[I] = hit; // ! uninitialized warning "out[0].distance"
}

kernel void member_set_in_another_group(Hit *out) {
    __shared__ Hit tile[64];
    tile[L].found = I == 100;
    if (tile[L].found)
        tile[L].distance = 1;
    out[I] = tile[L]; // ! uninitialized warning "127 times"
}

kernel void element_never_set(Hit *out) {
    __shared__ Hit tile[64];
    if (L < 63)
        tile[L] = {true, 1};
    out[I] = tile[L]; // ! uninitialized "2 times, item 63"
}

struct List {
    int count, items[7];
};

kernel void array_not_full(List *out) {
    List list;
    for (list.count = 0; list.count < 3; list.count++)
        list.items[list.count] = 1;
    out[I] = list; // ! uninitialized warning "out[0].items[3]"
}

kernel void plain_numbers_copied(float *out) {
    __shared__ __align__(16) float tile[256];
    tile[4 * L] = tile[4 * L + 1] = tile[4 * L + 2] = 1;
    float4 *to = (float4 *)out, *from = (float4 *)tile;
    to[I] = from[L]; // ! uninitialized "out[3] in global memory; it comes from tile[3]"
}

struct Range {
    int least, most, _pad0;
};

kernel void filler(Range *out, int *raw) {
    Range range;
    range.least = range.most = 1;
    out[I] = range;
    ((Range *)raw)[I] = range;
    raw[512 + I] = out[I]._pad0; // ! uninitialized "'range._pad0'"
}

struct Empty {};
struct Base {
    Base() = default;
    __device__ Base(int wide) : wide(wide), narrow(1) {
    }
    long wide;
    char narrow;
};
struct Derived : Base, Empty {
    char in_tail_padding;
    Empty nothing;
};

kernel void base_classes(Derived *out, Empty *empties) {
    Derived derived;
    derived.wide = derived.narrow = derived.in_tail_padding = 1;
    out[I] = derived;
    empties[I] = derived.nothing;
}

kernel void member_of_a_base_forgotten(Derived *out) {
    Derived derived;
    derived.wide = derived.in_tail_padding = 1;
    out[I] = derived; // ! uninitialized "out[0].narrow"
}

kernel void moved_as_one_number(Hit *out, Number *numbers) {
    __align__(8) Hit hit;
    hit.found = true, hit.distance = 1;
    *(long *)&out[I] = *(long *)&hit;
    Number number;
    number.whole = 1;
    *(long *)&numbers[I] = *(long *)&number;
}

struct Small {
    char kind;
    union {
        short narrow;
        int wide;
    };
    Bits bits;
};

kernel void across_a_shuffle(Small *out, int *used) {
    Small small, other;
    small.kind = 1, small.narrow = L, small.bits = make_bits(L);
    for (int i = 0; i < 3; i++)
        ((int *)&other)[i] = __shfl_xor_sync(~0U, ((int *)&small)[i], 1);
    out[I] = other;
    used[I] = other.kind + other.narrow + other.bits.c;
    used[I] = other.wide; // ! uninitialized "'small"
}

struct Large {
    Tagged items[50];
};

kernel void copied_by_a_loop(Large *out, char *raw) { // launch 2 1
    Large large;
    for (Tagged &item : large.items)
        item.kind = item.number.whole = 1;
    out[I] = large;
    ((Large *)raw)[I] = large;
}

struct Counted {
    int value, extra;
    Counted() = default;
    __device__ Counted &operator=(const Counted &other) {
        value = other.value;
        extra = other.extra;
        return *this;
    }
};

kernel void copied_member_by_member(Counted *out) {
    Counted counted;
    counted.value = 1;
    out[I] = counted;
    out[I].extra = 2;
}

kernel void neighbours_of_an_unset_byte(int *out) {
    unsigned char unset;
    uchar4 first, second, copies[2];
    first.y = first.z = first.w = second.y = second.z = second.w = 1;
    second.x = unset;
    copies[L % 2] = first;
    copies[1 - L % 2] = second;
    out[I] = copies[0].y + copies[0].w + copies[1].y + copies[1].w;
}

kernel void narrow_bit_fields_through_a_cast(char *raw) {
    struct Flags {
        unsigned char a : 1, b : 1;
    } flags;
    flags.a = 1;
    ((Flags *)raw)[I] = flags; // ! uninitialized "'flags"
    flags.b = 1;
    ((Flags *)raw)[128 + I] = flags;
}
