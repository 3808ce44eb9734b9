// What glslang alone gets wrong without a trace. Each EXPECT that fails leaves its line in `failed`, and f[i] is i.
StructuredBuffer<float> f : register(t0);
RWStructuredBuffer<uint> failed : register(u0);
RWByteAddressBuffer bytes : register(u1);

#define EXPECT(condition) if (!(condition)) failed[0] = __LINE__

static float total = 1;
float bump() { total *= 10; return 0.5; }
groupshared int cell;

void assignments() {
    int x = f[3], list[2] = {3, 9}, at = 0;
    x *= 0.5;
    EXPECT(x == 1);
    list[x] /= f[3] / 2, x += -0.5;
    EXPECT(list[1] == 6 && x == 0);
    list[0] -= x ? f[1] : f[1] / 2;
    EXPECT(list[0] == 2);
    x ? x += 1.5 : x -= 1.5;
    EXPECT(x == -1);
    int2 pair = 4;
    pair.yx *= vector<float, 2>(0.5, 1.5);
    EXPECT(all(pair == int2(6, 2)));
    pair.x *= bump();
    total += bump();
    EXPECT(pair.x == 3 && total == 100.5);
    list[at++] += pair.x *= 1.5;
    EXPECT(at == 1 && list[0] == 6 && pair.x == 4);
    list[at--] *= 0.5;
    list[0] -= bump();
    EXPECT(at == 0 && list[1] == 3 && list[0] == 5);
    list[0] /= bump();
    list[at++] *= (int)(f[3] / 2);
    EXPECT(list[0] == 10 && at == 1);
    uint2 sizes = uint2(3, 5);
    sizes /= bump();
    sizes %= float2(3.5, 3) + bump();
    EXPECT(all(sizes == uint2(2, 3)));
}

typedef float2x2 Square;
static const Square first = {1, 2, 3, 4}, second = {5, 6, 7, 8};
static const float period = 2, angle = -7.5;
static const uint count = uint(period * 3.5) % 4 + (int)period % 2;
groupshared int counted[count * 2 % 4];

void constants() {
    EXPECT(7.5 % 2.0 == 1.5 && angle % period == -1.5 && 7 % -2.5 == 2 && angle * 3 % 4 == -2.5);
    EXPECT(fmod(angle, 2) == -1.5 && all(fmod(float2(7.5, -1), -period) == float2(1.5, -1)));
    EXPECT((first * second)[0][1] == 12 && (first * float2x2(5, 6, 7, 8))[1][0] == 21);
    EXPECT(mul(first, second)[0][1] == 22 && mul(first * first, second)[0][0] == 33);
    counted[1] = -7 % 2;
    EXPECT(counted[1] == -1);
}

void whole_parts() {
    int whole;
    uint2 wholes;
    EXPECT(modf(-f[3] / 2, whole) == -0.5 && whole == -1);
    EXPECT(modf(float2(f[3], f[5]) / 2, wholes).y == 0.5 && all(wholes == uint2(1, 2)));
}

void literals() {
    uint one = f[1];
    EXPECT(0xffffffff >> one == 0x7fffffff && 0x80000000 >> 4 == 0x8000000);
    EXPECT(f[1] / 4294967295 > 0 && f[1] * -2147483648 < 0 && f[1] * 1e+3 == 1000);
}

void matrices() {
    float2x2 m = float2x2(f[1], f[2], f[3], f[4]), n = m * m;
    EXPECT(n[0][1] == 4 && n[1][1] == 16 && (m * 2)[1][0] == 6 && (2 * m)[0][1] == 4);
    EXPECT(mul(m, n)[0][1] == 36 && mul(mul(m, m), m * m)[0][0] == 97 && (mul(m, m) * m)[1][0] == 45);
    n *= m;
    EXPECT(n[1][0] == 27 && mul(float2(1, 0), m).y == 2 && mul(m, float2(1, 0)).y == 3 && mul(m[0], m[1]) == 11);
    float2x3 wide = float2x3(1, 2, 3, 4, 5, f[6]);
    EXPECT(mul(m, wide)[1][2] == 33);
    EXPECT(all(m._11_22 == float2(1, 4)) && all(wide._m12_m00_m01 == float3(6, 1, 2)));
    EXPECT(wide._m00_m01_m10_m11.w == 5);
    m._m01_m10 = m._m10_m01;
    EXPECT(m[0][1] == 3 && m[1][0] == 2);
    m._m00_m11 += float2(10, 20);
    EXPECT(m[0][0] == 11 && m[1][1] == 24);
}

void atomics() {
    cell = 1;
    InterlockedCompareStore(cell, 1, -2);
    InterlockedCompareStore(cell, 1, 3);
    bytes.InterlockedCompareStore(0, 0, 7);
    EXPECT(cell == -2 && bytes.Load(0) == 7);
    bytes.Store2(0, 5);
    bytes.Store2(4, uint2(bytes.Load(4) + 1, 0xffffffff));
    EXPECT(all(bytes.Load3(0) == uint3(5, 6, 0xffffffff)));
    bytes.Store3(0, cell);
    EXPECT(bytes.Load(8) == 0xfffffffe);
}

[numthreads(1, 1, 1)]
void main() {
    assignments();
    constants();
    whole_parts();
    literals();
    matrices();
    atomics();
}
