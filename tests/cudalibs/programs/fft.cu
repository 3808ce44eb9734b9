#include "common.cuh"

#include <array>
#include <cufft.h>
#include <functional>

typedef std::array<int, 3> Point;
typedef std::function<size_t(int member, Point)> Place;

static Place packed(Point room) {
    return [=](int member, Point p) { return ((member * room[0] + p[0]) * room[1] + p[1]) * room[2] + p[2]; };
}

// The transform by its definition. Only the first `kept` places of the last axis are written to `out`.
static Numbers transform(const Numbers &in, Place from, Numbers out, Place to, Point size, int kept,
                         int members, int sign) {
    int count = size[0] * size[1] * size[2];
    auto point = [&](int i) { return Point{i / size[2] / size[1], i / size[2] % size[1], i % size[2]}; };
    for (int member = 0; member < members; member++)
        for (int i = 0; i < count; i++) {
            Number sum = 0;
            for (int j = 0; j < count; j++) {
                double turns = 0;
                for (int axis = 0; axis < 3; axis++)
                    turns += double(point(i)[axis] * point(j)[axis]) / size[axis];
                sum += in[from(member, point(j))] * std::polar(1.0, sign * 2 * M_PI * turns);
            }
            if (point(i)[2] < kept)
                out[to(member, point(i))] = sum;
        }
    return out;
}

static void complex_transforms() {
    cufftHandle plan;
    Array<cufftComplex> line(3 * 15);
    cufftPlan1d(&plan, 15, CUFFT_C2C, 3);
    line.expect(
        "a batch in place", cufftExecC2C(plan, line, line, CUFFT_FORWARD),
        transform(line.first, packed({1, 1, 15}), line.first, packed({1, 1, 15}), {1, 1, 15}, 15, 3, -1),
        1e-3);
    cufftDestroy(plan);

    Array<cufftDoubleComplex> in(60), out(60, false);
    size_t work_bytes;
    cufftCreate(&plan), cufftMakePlan3d(plan, 3, 4, 5, CUFFT_Z2Z, &work_bytes);
    out.expect("a cube backwards", cufftExecZ2Z(plan, in, out, CUFFT_INVERSE),
               transform(in.first, packed({3, 4, 5}), out.first, packed({3, 4, 5}), {3, 4, 5}, 5, 1, 1),
               1e-9);
    cufftDestroy(plan);

    // Two interleaved parts of a larger array go to padded rows.
    Array<cufftComplex> mixed(2 * 5 * 7), rows(2 * 40);
    int sizes[] = {4, 6}, in_sizes[] = {5, 7}, out_sizes[] = {4, 8};
    cufftPlanMany(&plan, 2, sizes, in_sizes, 2, 1, out_sizes, 1, 40, CUFFT_C2C, 2);
    rows.expect("layouts", cufftExecC2C(plan, mixed, rows, CUFFT_FORWARD),
                transform(
                    mixed.first, [](int member, Point p) { return member + (p[1] * 7 + p[2]) * 2; },
                    rows.first, packed({1, 5, 8}), {1, 4, 6}, 6, 2, -1),
                1e-3);
    cufftDestroy(plan);
}

static void real_transforms() {
    cufftHandle forward, back;
    Array<cufftReal> image(4 * 7), again(4 * 7, false);
    Array<cufftComplex> spectrum(4 * 4, false);
    cufftPlan2d(&forward, 4, 7, CUFFT_R2C), cufftPlan2d(&back, 4, 7, CUFFT_C2R);
    spectrum.expect(
        "real to complex", cufftExecR2C(forward, image, spectrum),
        transform(image.first, packed({1, 4, 7}), spectrum.first, packed({1, 4, 4}), {1, 4, 7}, 4, 1, -1),
        1e-3);
    Numbers scaled = image.first;
    for (Number &value : scaled)
        value *= 4 * 7;
    again.expect("and back", cufftExecC2R(back, spectrum, again), scaled, 1e-3);
    cufftDestroy(forward), cufftDestroy(back);

    Array<cufftDoubleComplex> both(2 * 5);
    Numbers reals;
    for (Number value : both.first)
        reals.insert(reals.end(), {value.real(), value.imag()});
    cufftPlan1d(&forward, 8, CUFFT_D2Z, 2);
    both.expect("real rows in place", cufftExecD2Z(forward, &both.device->x, both),
                transform(reals, packed({1, 1, 10}), both.first, packed({1, 1, 5}), {1, 1, 8}, 5, 2, -1),
                1e-9);
    cufftDestroy(forward);
}

int main() {
    complex_transforms();
    real_transforms();

    cufftHandle plan;
    Array<cufftComplex> data(16);
    SHOW("no points", cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
    SHOW("no such type", cufftPlan1d(&plan, 8, cufftType(1), 1));
    cufftPlan1d(&plan, 8, CUFFT_C2C, 1);
    cufftDestroy(plan);
    SHOW("a destroyed plan", cufftExecC2C(plan, data, data, CUFFT_FORWARD));
}
