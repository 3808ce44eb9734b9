// Every kind of resource goes through a function's parameter.
struct Sampled { Texture2D<float> image; SamplerState sampling; };
StructuredBuffer<uint> source : register(t0);
Texture2D<float> ramp : register(t1);
RWStructuredBuffer<uint> results : register(u0);
RWByteAddressBuffer bytes : register(u1);
RWTexture2D<uint> counts : register(u2);
AppendStructuredBuffer<uint> queue : register(u3);
SamplerState nearest : register(s0);

void put(RWStructuredBuffer<uint> to, uint i, uint value) { to[i] = value; }
void copy(inout RWStructuredBuffer<uint> to, StructuredBuffer<uint> from) { put(to, 0, from[1]); }
uint length_of(StructuredBuffer<uint> items) { uint count, stride; items.GetDimensions(count, stride); return count; }
void add(RWByteAddressBuffer to) { uint before; to.InterlockedAdd(4, 5, before); }
uint count(RWTexture2D<uint> image) { InterlockedAdd(image[uint2(1, 0)], 3); return image[uint2(1, 0)]; }
float look(Sampled it) { return it.image.SampleLevel(it.sampling, float2(0.75, 0.5), 0); }
void push(AppendStructuredBuffer<uint> to, uint value) { to.Append(value); }
void push_two(AppendStructuredBuffer<uint> to) { push(to, 7); push(to, 8); }

[numthreads(1, 1, 1)]
void main() {
    Sampled sampled;
    sampled.image = ramp;
    sampled.sampling = nearest;
    copy(results, source);
    put(results, 1, length_of(source));
    put(results, 2, count(counts));
    put(results, 3, look(sampled));
    add(bytes);
    push_two(queue);
}
