// Thrust's containers and common algorithms, for the host code around a kernel. They only have to compile.
#pragma once

#include <functional>
#include <iterator>
#include <vector>

namespace thrust {

// clang-format off
template <class Value> struct device_ptr : std::vector<Value>::iterator {
    device_ptr(Value *address = nullptr) __SIMT_NEVER_RUN
    device_ptr(typename std::vector<Value>::iterator) __SIMT_NEVER_RUN
    Value *get() const __SIMT_NEVER_RUN
};
template <class Value> device_ptr<Value> device_pointer_cast(Value *) __SIMT_NEVER_RUN
template <class Value> Value *raw_pointer_cast(device_ptr<Value>) __SIMT_NEVER_RUN
template <class Value> Value *raw_pointer_cast(Value *) __SIMT_NEVER_RUN

template <class Value> struct device_vector : std::vector<Value> {
    using std::vector<Value>::vector;
    device_vector() = default;
    device_vector(const std::vector<Value> &) __SIMT_NEVER_RUN
    device_ptr<Value> data() __SIMT_NEVER_RUN
    const Value *data() const __SIMT_NEVER_RUN
};
template <class Value> using host_vector = std::vector<Value>;

template <class Value> struct counting_iterator : device_ptr<Value> { counting_iterator(Value first); };
template <class Value> using constant_iterator = counting_iterator<Value>;
template <class Value> counting_iterator<Value> make_counting_iterator(Value first);
template <class Value> constant_iterator<Value> make_constant_iterator(Value value);

enum __simt_policy { host, device, seq };
using std::equal_to, std::greater, std::less, std::minus, std::multiplies, std::negate, std::plus;
template <class Value> struct maximum {};
template <class Value> struct minimum {};

#define __SIMT_OVER_ITERATORS \
    template <class Iterator, class Value = typename std::iterator_traits<Iterator>::value_type, class... Rest>
#define __SIMT_ALGORITHM(Result, name) \
    __SIMT_OVER_ITERATORS Result name(Iterator, Rest &&...) __SIMT_NEVER_RUN \
    __SIMT_OVER_ITERATORS Result name(__simt_policy, Iterator, Rest &&...) __SIMT_NEVER_RUN
#define __SIMT_ALGORITHMS(X) \
    X(void, copy) X(void, copy_n) X(void, exclusive_scan) X(void, fill) X(void, for_each) X(void, gather) \
    X(void, generate) X(void, inclusive_scan) X(void, scatter) X(void, sequence) X(void, sort) \
    X(void, sort_by_key) X(void, stable_sort) X(void, stable_sort_by_key) X(void, transform) X(bool, equal) \
    X(bool, is_sorted) X(long, count) X(long, count_if) X(Iterator, copy_if) X(Iterator, max_element) \
    X(Iterator, min_element) X(Iterator, remove_if) X(Iterator, unique) X(Value, inner_product) \
    X(Value, reduce) X(Value, transform_reduce)
// clang-format on
__SIMT_ALGORITHMS(__SIMT_ALGORITHM)

} // namespace thrust
