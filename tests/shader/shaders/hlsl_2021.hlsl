// Each EXPECT that fails leaves its line in `failed`. Eight lanes run it, and data[i] is i + 1.
RWStructuredBuffer<uint> failed : register(u0);
StructuredBuffer<int> data : register(t0);
struct Pair { int a; float b; };
StructuredBuffer<Pair> pairs : register(t1);

#define EXPECT(condition) if (!(condition)) failed[0] = __LINE__

static int calls = 0;
int counted(int x) { calls++; return x; }
int setting(out int to, int x) { to = x; return x + 1; }
int guarded_by_value(const bool is_inside, const uint i) { return is_inside ? data[i - 1] : -1; }

void choices(uint i) {
    EXPECT((i > 0 ? data[i - 1] : 0) == i);
    EXPECT((i == 0 ? 0 : data[i - 1]) == i);
    EXPECT((i == 0 ? data[0] - 1 : i < 7 ? data[i + 1] - 2 : data[i - 1]) == i);
    EXPECT((i > 0 ? int2(data[i - 1], 1) : int2(0, 1)).x == i);
    EXPECT(guarded_by_value(i > 0, i) == (i ? int(i) : -1));
    EXPECT(i == 0 || data[i - 1] == i);
    EXPECT((i > 0 && i < 7 && data[i - 1] + data[i + 1] > 0) == (i % 7 != 0));
    Pair none = {0, 0};
    Pair pair = i < 4 ? pairs[i] : none;
    EXPECT(pair.a == (i < 4 ? 2 * i + 1 : 0));
    float2x2 m = i == 0 ? float2x2(0, 0, 0, 0) : float2x2(data[i - 1], 0, 0, 0);
    EXPECT(m[0][0] == i);
    uint sum = 0;
    for (uint j = 0; j < 8 && data[j] <= i; j += j < 7 ? data[j + 1] - data[j] : 1)
        sum++;
    EXPECT(sum == i);
    EXPECT(all((int2(i, 1) > 0 ? int2(1, 2) : int2(3, 4)) == int2(i ? 1 : 3, 2)));
    EXPECT(all(select(or(bool2(i, 0), and(bool2(1, 1), bool2(0, 1))), int2(1, 2), 3) == int2(i ? 1 : 3, 2)));
}

void side_effects(uint i) {
    bool is_odd = i & 1;
    int x = 0, y = 0;
    int r = is_odd ? x++ : y--;
    EXPECT(r == 0 && x == int(is_odd) && y == x - 1);
    x = y = 0;
    r = is_odd ? (x = 5) : (y = 6);
    EXPECT(x + y == r && r == 6 - int(is_odd));
    x = y = 0;
    r = is_odd ? setting(x, 2) : setting(y, 4);
    EXPECT(x + y + 1 == r);
    r = is_odd ? 5 : counted(5);
    EXPECT(calls == int(!is_odd));
    calls = x = 0;
    r = (x++ > 0 || is_odd) && counted(1) > 0;
    EXPECT(x == 1 && calls == int(is_odd) && r == calls);
}

void arithmetic(uint i) {
    float one = data[0];
    EXPECT(1u << (i + 32) == 1u << i);
    EXPECT(all(int2(-8, 8) >> (data[0] + 32) == int2(-4, 4)));
    EXPECT(ldexp(3 * one, 2 * one) == 12 && mad(data[1], -3, 1) == -5);
    EXPECT(fmod(-7 * one, 4) == -3 && -7 % data[3] == -3);
    EXPECT(any(float2(0, one)) && !all(int3(1, 0, i)) && all(one));
    float2x3 m = float2x3(-1, 2, -3, 4, -5, 0.5) * one;
    EXPECT(abs(m)[1][1] == 5 && max(m, -m)[0][2] == 3 && saturate(m)[1][2] == 0.5 && saturate(m)[1][0] == 1);
    EXPECT(lerp(m, 3 * m, 0.5)[1][0] == 8 && clamp(m, -2, 3)[0][2] == -2 && clamp(m, -2, 3)[0][1] == 2);
    EXPECT(any(m) && all(m) && !any(0 * m) && !isnan(m)[1][2]);
    int2x2 whole = int2x2(1, 2, 3, data[3]);
    EXPECT(whole[1][i & 1] == 3 + (i & 1));
}

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    choices(i);
    side_effects(i);
    arithmetic(i);
}
