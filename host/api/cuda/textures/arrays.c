// Channel formats, arrays and mipmapped arrays.
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/cuda/bugs/bugs.h"
#include "host/api/cuda/textures/textures.h"

// Freed arrays are remembered for a while, so that a finding can say where they came from and went.
enum { REMEMBERED_COUNT = 256 };
static CudaArray *remembered[REMEMBERED_COUNT];
static size_t freed_count;

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind) {
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

// ISA_CHANNEL_TYPE_COUNT for none. The normalised kinds also fix the bits and the number of channels.
static IsaChannelType channel_type(enum cudaChannelFormatKind kind, int bits, int count) {
    static const IsaChannelType plain[][3] = {{ISA_CHANNEL_SINT8, ISA_CHANNEL_SINT16, ISA_CHANNEL_SINT32},
                                              {ISA_CHANNEL_UINT8, ISA_CHANNEL_UINT16, ISA_CHANNEL_UINT32},
                                              {ISA_CHANNEL_TYPE_COUNT, ISA_CHANNEL_HALF, ISA_CHANNEL_FLOAT}};
    static const IsaChannelType normalized[] = {ISA_CHANNEL_UNORM8, ISA_CHANNEL_UNORM16, ISA_CHANNEL_SNORM8,
                                                ISA_CHANNEL_SNORM16};
    if ((unsigned)kind <= cudaChannelFormatKindFloat)
        return bits == 8 || bits == 16 || bits == 32 ? plain[kind][bits / 16] : ISA_CHANNEL_TYPE_COUNT;
    unsigned index = (unsigned)kind - cudaChannelFormatKindUnsignedNormalized8X1;
    bool fits = index < 3 * COUNT_OF(normalized) && count == 1 << index % 3 && bits == 8 << index / 3 % 2;
    return fits ? normalized[index / 3] : ISA_CHANNEL_TYPE_COUNT;
}

bool cuda_read_format(const struct cudaChannelFormatDesc *format, IsaImageFormat *texels) {
    enum { LAST_KNOWN_KIND = 31 };
    if (!CUDA_GIVEN(format))
        return false;
    if (format->f == cudaChannelFormatKindNV12 ||
        (format->f > cudaChannelFormatKindSignedNormalized16X4 && (int)format->f <= LAST_KNOWN_KIND))
        return CUDA_LACKING("planar, packed or block-compressed formats");
    int bits = format->x, count = format->z || format->w ? 4 : format->y ? 2 : 1;
    bool is_even =
        (count < 2 || format->y == bits) && (count < 4 || (format->z == bits && format->w == bits));
    *texels = (IsaImageFormat){count == 4   ? ISA_ORDER_RGBA
                               : count == 2 ? ISA_ORDER_RG
                                            : ISA_ORDER_R,
                               channel_type(format->f, bits, count)};
    return CUDA_REQUIRE(
        is_even && isa_texel_bytes(*texels), cudaErrorInvalidChannelDescriptor,
        "a texel has 1, 2 or 4 equal channels, of 8, 16 or 32 bits for integers and 16 or 32 for floats; "
        "this one has %d, %d, %d and %d bits of kind %d",
        format->x, format->y, format->z, format->w, (int)format->f);
}

static bool check_shape(struct cudaExtent extent, unsigned flags) {
    bool is_layered = flags & cudaArrayLayered, is_plain_2d = extent.height && !extent.depth;
    if (flags & (cudaArraySparse | cudaArrayDeferredMapping))
        return CUDA_LACKING("sparse arrays, or arrays that are mapped later");
    return cuda_check_flags(flags, cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                                       cudaArrayTextureGather) &&
           CUDA_REQUIRE(extent.width, cudaErrorInvalidValue, "the width is 0") &&
           CUDA_REQUIRE(is_layered ? extent.depth : extent.height || !extent.depth, cudaErrorInvalidValue,
                        "a layered array needs a depth, and any other with a depth needs a height") &&
           CUDA_REQUIRE(!(flags & cudaArrayCubemap) ||
                            (extent.width == extent.height && (is_layered ? extent.depth % ISA_CUBE_FACES == 0
                                                                          : extent.depth == ISA_CUBE_FACES)),
                        cudaErrorInvalidValue,
                        "a cube map has square faces, and a depth of 6 for each layer") &&
           CUDA_REQUIRE(!(flags & cudaArrayTextureGather) || is_plain_2d, cudaErrorInvalidValue,
                        "cudaArrayTextureGather is for 2D arrays");
}

static bool fits(struct cudaExtent extent, int width, int height, int depth) {
    return extent.width <= (size_t)width && extent.height <= (size_t)height && extent.depth <= (size_t)depth;
}

static bool is_within_limits(struct cudaExtent extent, unsigned flags, bool is_mipmapped) {
    struct cudaDeviceProp most;
    cuda_get_properties(&most);
    bool is_surface = flags & cudaArraySurfaceLoadStore;
    const int *plane = is_mipmapped                     ? most.maxTexture2DMipmap
                       : flags & cudaArrayTextureGather ? most.maxTexture2DGather
                                                        : most.maxTexture2D;
    if (flags & cudaArrayCubemap)
        return fits(extent, most.maxTextureCubemap, most.maxTextureCubemap, most.maxTextureCubemapLayered[1]);
    if (flags & cudaArrayLayered)
        return fits(extent, most.maxTexture2DLayered[0], most.maxTexture2DLayered[1],
                    most.maxTexture2DLayered[2]);
    if (extent.depth)
        return fits(extent, most.maxTexture3D[0], most.maxTexture3D[1], most.maxTexture3D[2]) ||
               fits(extent, most.maxTexture3DAlt[0], most.maxTexture3DAlt[1], most.maxTexture3DAlt[2]);
    if (extent.height)
        return fits(extent, plane[0], plane[1], 0);
    return fits(extent,
                is_surface     ? most.maxSurface1D
                : is_mipmapped ? most.maxTexture1DMipmap
                               : most.maxTexture1D,
                0, 0);
}

void cuda_array_size(const CudaArray *array, size_t size[3]) {
    size[0] = array->extent.width * isa_texel_bytes(array->texels);
    size[1] = MAX(array->extent.height, 1);
    size[2] = MAX(array->extent.depth, 1);
}

static void destroy(void *handle) {
    cuda_handle_remove(handle);
    free(handle);
}

// A reset frees the memory itself.
static void forget_arrays(void) {
    cuda_handles_destroy("array", destroy);
    cuda_handles_destroy("mipmapped array", destroy);
    for (size_t i = 0; i < REMEMBERED_COUNT; i++)
        remembered[i] = NULL;
}

static CudaArray *allocate(CudaArray described) {
    static bool knows_of_resets;
    if (!knows_of_resets)
        cuda_at_reset(forget_arrays);
    knows_of_resets = true;
    size_t size[3];
    cuda_array_size(&described, size);
    described.allocation = cuda_allocate(CUDA_ARRAY_MEMORY, size[0] * size[1] * size[2], NULL);
    if (!described.allocation)
        return NULL;
    described.allocation->memory->traits.element_bytes = isa_texel_bytes(described.texels);
    described.site = cuda_call_site();
    CudaArray *array = alloc_zeroed(1, sizeof *array);
    *array = described;
    cuda_handle_add("array", array);
    return array;
}

static bool describe(CudaArray *array, const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
                     unsigned flags, bool is_mipmapped) {
    *array = (CudaArray){.extent = extent, .flags = flags, .is_level = is_mipmapped};
    return cuda_read_format(format, &array->texels) && (array->format = *format, true) &&
           check_shape(extent, flags) &&
           CUDA_REQUIRE(is_within_limits(extent, flags, is_mipmapped), cudaErrorInvalidValue,
                        "%zu x %zu x %zu is more than the device's limit for this kind of array",
                        extent.width, extent.height, extent.depth) &&
           cuda_capture_permits(CUDA_ALLOCATES_OR_FREES, NULL, NULL);
}

static bool create_array(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                         struct cudaExtent extent, unsigned flags) {
    CudaArray described;
    CudaArray *made =
        CUDA_GIVEN(array) && describe(&described, format, extent, flags, false) ? allocate(described) : NULL;
    return made && CUDA_RETURN(array, made);
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned flags) {
    return CUDA_CALL(create_array(array, format, (struct cudaExtent){width, height, 0}, flags));
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                              struct cudaExtent extent, unsigned flags) {
    return CUDA_CALL(create_array(array, format, extent, flags));
}

static bool report_freed(const CudaArray *array, const char *fault) {
    cuda_report(&(CudaBug){FINDING_API, .advice = "Free an array once, after its last use."},
                "%s: %s is given the array from %s, which was freed at %s", fault, cuda_call()->name,
                array->site->text, array->freed_at->text);
    return cuda_fail_quietly(cudaErrorInvalidResourceHandle);
}

bool cuda_check_array(const CudaArray *array) {
    return cuda_handle_check("array", array) && (array->allocation || report_freed(array, "use after free"));
}

bool cuda_check_mipmap(const CudaMipmap *mipmap) {
    return cuda_handle_check("mipmapped array", mipmap);
}

static void release(CudaArray *array) {
    CudaArray **slot = &remembered[freed_count++ % REMEMBERED_COUNT];
    cuda_free(array->allocation);
    array->allocation = NULL;
    array->freed_at = cuda_call_site();
    if (*slot)
        destroy(*slot);
    *slot = array;
}

// As cudaFree does, it frees even once a kernel has faulted. The wait gives up the lock, so it comes first.
static bool may_free(void) {
    return cuda_capture_permits(CUDA_ALLOCATES_OR_FREES, NULL, NULL) && (cuda_wait_for_device(), true);
}

static void free_array(CudaArray *array) {
    if (!array || !may_free() || !cuda_handle_check("array", array))
        return;
    if (!array->allocation)
        report_freed(array, "double free");
    else if (!array->is_level)
        release(array);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    return CUDA_CALL(free_array(array));
}

static void get_info(struct cudaChannelFormatDesc *format, struct cudaExtent *extent, unsigned *flags,
                     const CudaArray *array) {
    if (!cuda_check_array(array))
        return;
    if (format)
        *format = array->format;
    if (extent)
        *extent = array->extent;
    if (flags)
        *flags = array->flags;
}

cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *format, struct cudaExtent *extent, unsigned *flags,
                             cudaArray_t array) {
    return CUDA_CALL(get_info(format, extent, flags, array));
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *format, cudaArray_const_t array) {
    return CUDA_CALL(cuda_check_array(array) && CUDA_RETURN(format, array->format));
}

static void release_levels(const CudaMipmap *mipmap) {
    for (uint32_t i = 0; i < mipmap->level_count; i++)
        release(mipmap->levels[i]);
}

// False at the last level. Layers and faces stay as many.
static bool halve(CudaArray *level) {
    size_t *sizes[] = {&level->extent.width, &level->extent.height, &level->extent.depth};
    bool has_shrunk = false;
    for (unsigned axis = 0; axis < (level->flags & (cudaArrayLayered | cudaArrayCubemap) ? 2 : 3); axis++) {
        has_shrunk |= *sizes[axis] > 1;
        *sizes[axis] >>= *sizes[axis] > 1;
    }
    return has_shrunk;
}

static void create_mipmap(cudaMipmappedArray_t *mipmap, const struct cudaChannelFormatDesc *format,
                          struct cudaExtent extent, unsigned level_count, unsigned flags) {
    CudaArray level;
    CudaMipmap made = {0};
    if (!CUDA_GIVEN(mipmap) || !describe(&level, format, extent, flags, true))
        return;
    do {
        if (!(made.levels[made.level_count] = allocate(level))) {
            release_levels(&made);
            return;
        }
    } while (++made.level_count < level_count && halve(&level));
    *mipmap = alloc_zeroed(1, sizeof made);
    **mipmap = made;
    cuda_handle_add("mipmapped array", *mipmap);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap, const struct cudaChannelFormatDesc *format,
                                     struct cudaExtent extent, unsigned level_count, unsigned flags) {
    return CUDA_CALL(create_mipmap(mipmap, format, extent, level_count, flags));
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
    return CUDA_CALL(cuda_check_mipmap(mipmap) &&
                     CUDA_REQUIRE(level < mipmap->level_count, cudaErrorInvalidValue,
                                  "there is no level %u among %u", level, mipmap->level_count) &&
                     CUDA_RETURN(array, mipmap->levels[level]));
}

static void free_mipmap(CudaMipmap *mipmap) {
    if (!mipmap || !may_free() || !cuda_check_mipmap(mipmap))
        return;
    release_levels(mipmap);
    destroy(mipmap);
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
    return CUDA_CALL(free_mipmap(mipmap));
}
