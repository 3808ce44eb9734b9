// Thrust's algorithms and CUB's device-wide ones, held against the C++ library's on the host. Prints the line
// of each check that fails, and then the number of checks.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/binary_search.h>
#include <thrust/complex.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>
#include <thrust/universal_vector.h>

#include <algorithm>
#include <numeric>
#include <vector>

using Host = std::vector<int>;
using Device = thrust::device_vector<int>;
// Several tiles of each algorithm, and a part of one.
enum { COUNT = 12345 };

static int check_count;
#define CHECK(...) (check_count++, (__VA_ARGS__) ? 0 : printf("line %d failed\n", __LINE__))

static Host fetch(const Device &values) {
    Host copy(values.size());
    thrust::copy(values.begin(), values.end(), copy.begin());
    return copy;
}

struct Random {
    __host__ __device__ int operator()(int index) const {
        thrust::minstd_rand engine;
        engine.discard(index);
        return thrust::uniform_int_distribution<int>(-500, 499)(engine);
    }
};
struct ByLastDigit {
    __host__ __device__ bool operator()(int a, int b) const {
        return a % 10 < b % 10;
    }
};
struct Turn {
    __host__ __device__ thrust::complex<double> operator()(thrust::tuple<int, double> pair) const {
        return thrust::get<0>(pair) * thrust::complex<double>(0, thrust::get<1>(pair));
    }
};

static void sums(const Device &values, const Host &host) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    int sum = std::accumulate(host.begin(), host.end(), 0);
    CHECK(thrust::reduce(thrust::cuda::par.on(stream), values.begin(), values.end()) == sum);
    cudaStreamDestroy(stream);
    auto pairs =
        thrust::make_zip_iterator(thrust::make_tuple(values.begin(), thrust::make_constant_iterator(0.5)));
    CHECK(thrust::transform_reduce(pairs, pairs + COUNT, Turn(), thrust::complex<double>(),
                                   thrust::plus<thrust::complex<double>>()) ==
          thrust::complex<double>(0, sum / 2.0));

    Device scanned(COUNT);
    Host expected(COUNT);
    thrust::inclusive_scan(values.begin(), values.end(), scanned.begin());
    std::partial_sum(host.begin(), host.end(), expected.begin());
    CHECK(fetch(scanned) == expected);
}

static void selections(const Device &values, const Host &host) {
    using namespace thrust::placeholders;
    Device kept(COUNT);
    Host expected;
    kept.erase(thrust::copy_if(values.begin(), values.end(), kept.begin(), _1 % 3 == 0), kept.end());
    std::copy_if(host.begin(), host.end(), std::back_inserter(expected), [](int x) { return x % 3 == 0; });
    CHECK(fetch(kept) == expected);

    thrust::universal_vector<int> shared(3, 5);
    int factor = shared[0];
    thrust::transform(values.begin(), values.begin() + 3, shared.begin(),
                      [=] __device__(int x) { return factor * x; });
    CHECK(shared[2] == 5 * host[2]);
}

static void sorting(Device keys, Host host) {
    Device merged = keys, order(thrust::counting_iterator<int>(0), thrust::counting_iterator<int>(COUNT));
    Host expected = host, original = host;
    thrust::stable_sort(merged.begin(), merged.end(), ByLastDigit());
    std::stable_sort(expected.begin(), expected.end(), ByLastDigit());
    CHECK(fetch(merged) == expected);

    thrust::sort_by_key(keys.begin(), keys.end(), order.begin());
    std::iota(expected.begin(), expected.end(), 0);
    std::stable_sort(expected.begin(), expected.end(),
                     [&](int a, int b) { return original[a] < original[b]; });
    std::sort(host.begin(), host.end());
    CHECK(fetch(keys) == host && fetch(order) == expected);
    CHECK(thrust::lower_bound(keys.begin(), keys.end(), 7) - keys.begin() ==
          std::lower_bound(host.begin(), host.end(), 7) - host.begin());

    Device distinct(COUNT), counts(COUNT);
    auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), thrust::make_constant_iterator(1),
                                      distinct.begin(), counts.begin());
    distinct.erase(ends.first, distinct.end());
    CHECK(counts[500] == std::count(host.begin(), host.end(), int(distinct[500])));
    keys.erase(thrust::unique(keys.begin(), keys.end()), keys.end());
    host.erase(std::unique(host.begin(), host.end()), host.end());
    CHECK(fetch(keys) == host && fetch(distinct) == host);
}

// CUB is asked for the size of its storage first.
template <class Call> static void with_storage(Call call) {
    size_t size_bytes = 0;
    CHECK(call(nullptr, size_bytes) == cudaSuccess);
    thrust::device_vector<int> storage(size_bytes / sizeof(int) + 1);
    CHECK(call(storage.data().get(), size_bytes) == cudaSuccess);
}

static void device_wide(const Device &values, const Host &host) {
    const int *in = values.data().get();
    Device bins(4), bounds = Host{0, 10, 10, COUNT}, totals(3);
    with_storage([&](void *storage, size_t &size_bytes) {
        return cub::DeviceHistogram::HistogramEven(storage, size_bytes, in, bins.data().get(), 5, -500, 500,
                                                   int(COUNT));
    });
    CHECK(bins[3] == std::count_if(host.begin(), host.end(), [](int x) { return x >= 250; }));
    with_storage([&](void *storage, size_t &size_bytes) {
        int *starts = bounds.data().get();
        return cub::DeviceSegmentedReduce::Sum(storage, size_bytes, in, totals.data().get(), 3, starts,
                                               starts + 1);
    });
    CHECK(fetch(totals) == Host{std::accumulate(&host[0], &host[10], 0), 0,
                                std::accumulate(host.begin() + 10, host.end(), 0)});
}

int main(int argument_count, char **) {
    thrust::counting_iterator<int> first(0);
    thrust::host_vector<int> on_host(COUNT);
    Device values(COUNT);
    thrust::transform(thrust::host, first, first + COUNT, on_host.begin(), Random());
    // With an argument, the program makes a mistake.
    int count = COUNT + (argument_count > 1);
    thrust::transform(first, first + count, values.begin(), Random()); // one too many
    Host host(on_host.begin(), on_host.end());
    CHECK(fetch(values) == host);
    if (argument_count > 1)
        return 0;
    sums(values, host);
    selections(values, host);
    sorting(values, host);
    device_wide(values, host);
    printf("%d checks\n", check_count);
}
