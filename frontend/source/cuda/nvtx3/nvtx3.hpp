// NVTX for C++. Like its C calls, these take their arguments and do nothing with them.
#pragma once

#include <nvtx3/nvToolsExt.h>

namespace nvtx3 {
struct domain {
    struct global {};
};

#define __SIMT_NVTX_CLASS(name)                                \
    struct name {                                              \
        template <class... Any> name(const Any &...) {}        \
        ~name() {} /* so that a variable counts as used */     \
    }
#define __SIMT_NVTX_DOMAIN_CLASS(name)                             \
    template <class = domain::global> __SIMT_NVTX_CLASS(name##_in); \
    typedef name##_in<> name
__SIMT_NVTX_CLASS(rgb);
__SIMT_NVTX_CLASS(argb);
__SIMT_NVTX_CLASS(color);
__SIMT_NVTX_CLASS(category);
__SIMT_NVTX_CLASS(message);
__SIMT_NVTX_CLASS(payload);
__SIMT_NVTX_CLASS(event_attributes);
__SIMT_NVTX_CLASS(range_handle);
__SIMT_NVTX_DOMAIN_CLASS(scoped_range);
__SIMT_NVTX_DOMAIN_CLASS(unique_range);
__SIMT_NVTX_DOMAIN_CLASS(registered_string);
__SIMT_NVTX_DOMAIN_CLASS(named_category);

template <class... Any> void mark(const Any &...) {}
template <class Domain, class... Any> void mark_in(const Any &...) {}
template <class... Any> range_handle start_range(const Any &...) { return {}; }
template <class Domain, class... Any> range_handle start_range_in(const Any &...) { return {}; }
inline void end_range(range_handle) {}
template <class Domain> void end_range_in(range_handle) {}
} // namespace nvtx3

#define NVTX3_FUNC_RANGE()
#define NVTX3_FUNC_RANGE_IN(Domain)
