#include "host/api/opencl/info.h"

bool info_answer(Call *call, InfoQuery query, const Info *table, size_t count) {
    const Info *info = table;
    while (info < table + count && info->name != query.name)
        info++;
    if (info == table + count)
        return REFUSE(call, CL_INVALID_VALUE, "0x%04X is not one of its queries in OpenCL 1.2", query.name);
    if (query.value && query.room_bytes < info->size_bytes)
        return REFUSE(call, CL_INVALID_VALUE,
                      "the answer to 0x%04X takes %zu bytes, but there is room for %zu", query.name,
                      info->size_bytes, query.room_bytes);
    if (query.value && info->bytes)
        memcpy(query.value, info->bytes, info->size_bytes);
    if (query.size_bytes)
        *query.size_bytes = info->size_bytes;
    return true;
}
