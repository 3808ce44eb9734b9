// A kernel as its caller sees it: a name and parameters.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "isa/image.h"
#include "isa/source_type.h"

typedef enum { ISA_GLOBAL, ISA_CONSTANT, ISA_LOCAL, ISA_PRIVATE, ISA_GENERIC } IsaSpace;

// SPIR-V kernels need not record signedness: ISA_INTEGER is an integer that may be either.
typedef enum {
    ISA_INTEGER,
    ISA_SIGNED,
    ISA_UNSIGNED,
    ISA_FLOAT,
    ISA_BOOL,
    ISA_POINTER,
    ISA_BFLOAT, // bfloat16: two bytes, the upper half of a float
} IsaScalarKind;

// One scalar of a type.
typedef struct {
    uint32_t offset_bytes;
    uint8_t size_bytes;
    uint8_t kind; // IsaScalarKind
} IsaField;

// A type as memory holds it: its scalars in order, with vectors, arrays and structs flattened.
typedef struct {
    uint32_t size_bytes;  // with padding: 16 for a float3
    uint32_t field_count; // 0 for void, or a type too large to list
    const IsaField *fields;
    const IsaSourceType *type; // of the same size; NULL where the fields are all that is known
} IsaLayout;

// One line of a block's listing. The members of a struct follow it, one level deeper.
typedef struct {
    const char *name, *type_name; // "position", "vec3[]"
    uint32_t depth;
    uint32_t offset_bytes; // from the block's start; within arrays, that of the first element
    uint32_t size_bytes;   // 0 for an array that takes the rest of the buffer
    uint32_t stride_bytes; // of an array's elements or a matrix's columns (or rows); otherwise 0
} IsaMember;

typedef enum {
    ISA_BOUND_BY_POSITION, // a kernel's parameter; the others are a shader's
    ISA_BOUND_STORAGE,     // a storage buffer, image or texel buffer
    ISA_BOUND_UNIFORM,     // a uniform buffer, sampled image, uniform texel buffer or sampler
    ISA_BOUND_COMBINED,    // an image, or the sampler after it, that share one descriptor
    ISA_BOUND_PUSH,        // a member of the push constants; a buffer, if it is a device address
} IsaBindingKind;

typedef struct {
    IsaBindingKind kind;
    // The element is of an array of descriptors. By position, the binding is the number of the source's
    // argument.
    uint32_t set, binding, element;
    uint32_t offset_bytes; // among the push constants, or in a member's struct
    uint32_t struct_bytes; // the size of that struct
} IsaBinding;

// A sampler is passed like a value: the word that image.h describes.
typedef enum {
    ISA_PARAM_VALUE,
    ISA_PARAM_BUFFER,
    ISA_PARAM_LOCAL,
    ISA_PARAM_IMAGE,
    ISA_PARAM_SAMPLER
} IsaParamKind;

typedef struct {
    const char *name;          // "argN" where the module has none
    const char *numbered_name; // a member's other name, by its place: "scene_1" for "scene.pixels"; or NULL
    const char *type_name;     // of the value or the element, as the source spells it where known: "float4"
    IsaParamKind kind;
    IsaSpace space;                          // of a pointer or an image
    bool is_const, is_restrict, is_volatile; // qualifiers of a pointer
    bool is_dynamic_shared;      // CUDA's `extern __shared__`: local memory, and the last parameter
    bool is_member;              // of a CUDA struct that holds pointers, at binding.offset_bytes
    bool may_be_number;          // a buffer that is only known to be 64 bits wide, as PTX declares it
    uint32_t argument_alignment; // of a kernel's whole argument, on the first parameter of each; else 0
    IsaLayout layout;            // of the value or the element
    IsaImageType image;
    uint32_t first_word; // its place among the launch words
    // A shader's buffer is a block. If that ends in an array without a length, `layout` is that array's
    // element, as large as its stride, and `header` is what comes before. Otherwise `layout` is the whole
    // block.
    IsaBinding binding;
    IsaLayout header;
    const IsaMember *members;
    uint32_t member_count;
} IsaParam;

// A constant that may be changed before the kernel is compiled.
typedef struct {
    const char *name; // "constantN" where the module has none
    uint32_t id;
    IsaField type;
    uint64_t bits;
    unsigned local_axes; // a bit for each axis of the required local size that it sets
} IsaSpecConstant;

typedef struct {
    const char
        *name; // as the source spells it: "reduce<float>", and with its parameters' types if overloaded
    const char *symbol;     // of the entry point, which C++ mangles
    const char *attributes; // as OpenCL C spells them, between spaces: "work_group_size_hint(8,1,1)"
    bool is_shader;
    bool is_cuda; // compiled from CUDA or HIP
    const IsaParam *params;
    const IsaSpecConstant *spec_constants;
    uint32_t param_count, spec_constant_count;
    uint32_t launch_word_count;
    uint32_t required_local_size[3]; // zeros where any will do
    // CUDA's __launch_bounds__: the most work-items in a group, and the fewest groups that a compute unit
    // must be able to hold at once. Each is 0 where the kernel does not state it.
    uint32_t max_group_size, min_unit_groups;
    uint32_t max_registers;  // PTX's .maxnreg, or 0
    uint64_t constant_bytes; // of all the module's constant variables, which share one bank on a GPU
} IsaSignature;

// The launch words are the values fixed for a launch: the grid, then the arguments.
enum {
    ISA_WORD_GLOBAL_OFFSET = 0, // three 64-bit values
    ISA_WORD_GLOBAL_SIZE = 6,   // three 64-bit values
    ISA_WORD_LOCAL_SIZE = 12,
    ISA_WORD_GROUP_COUNT = 15,
    ISA_WORD_DIMENSIONS = 18,
    ISA_WORD_WARP_SIZE,
    ISA_WORD_WARP_COUNT,
    ISA_WORD_FIRST_ARGUMENT,
};

// The launch words of a buffer, local memory or an image, from its first.
enum { ISA_MEMORY_POINTER = 0, ISA_MEMORY_SIZE = 2, ISA_MEMORY_WORDS };

static inline bool isa_param_is_memory(const IsaParam *param) {
    return param->kind != ISA_PARAM_VALUE && param->kind != ISA_PARAM_SAMPLER;
}

typedef enum { ISA_NO_OBJECT, ISA_TEXTURE_OBJECT, ISA_SURFACE_OBJECT } IsaObject;

// What the source's name for its type tells of a value: to the machine, a handle is just a number.
IsaObject isa_param_object(const IsaParam *param);
uint32_t isa_param_word_count(const IsaParam *param);
// Fills in a memory parameter's launch words.
void isa_bind_memory(const IsaParam *param, uint64_t pointer, uint32_t size_bytes, uint32_t *launch_words);

const char *isa_space_name(IsaSpace space);
// NULL if it has none with this id.
const IsaSpecConstant *isa_spec_constant(const IsaSignature *signature, uint32_t id);
IsaLayout isa_sampler_layout(void);
IsaLayout isa_layout_copy(Arena *arena, IsaLayout layout);
IsaSignature isa_signature_copy(Arena *arena, const IsaSignature *signature);
