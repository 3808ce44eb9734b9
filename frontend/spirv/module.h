// The bottom of frontend/spirv/. Each file there includes only those before it in the list that
// mk/check-includes.awk has: the module, rewriting it, types and names, debug information, reading,
// validation, signatures, lowering, and last reader.c.
//
// A SPIR-V module, split into instructions and indexed by id. Every accessor checks its operand and fails
// through the module's Failure, because reading starts before validation, which does not check everything.
#pragma once

#include <spirv/unified1/spirv.h>
#include <stddef.h>

#include "base/list.h"
#include "base/text.h"
#include "frontend/ir/failure.h"
#include "frontend/spirv/text_note.h"
#include "isa/program.h"

enum { SPIRV_VERSION_WORD = 1, SPIRV_ID_BOUND_WORD = 3, SPIRV_HEADER_WORDS = 5 };
enum { SPIRV_MAX_INSTRUCTION_WORDS = 0xffff };
enum { SPIRV_1_3 = 0x10300, SPIRV_1_4 = 0x10400, SPIRV_1_6 = 0x10600 };

// A whole module, as words.
typedef struct {
    LIST(uint32_t) words;
    LIST(SpirvTextNote) notes; // one for each instruction
} SpirvCode;

typedef struct {
    const uint32_t *words; // the first holds the opcode
    uint32_t word_count;
    SpvOp op;
    uint32_t result, type; // ids, or 0
    IsaLocation location;
    uint32_t debug_scope; // the id of the DebugScope that goes with the location, or 0
    uint32_t text_line;   // in assembly, or 0
} SpirvInstr;

// A range of instructions that starts with a label and ends with a terminator.
typedef struct {
    const SpirvInstr *first, *last;
} SpirvBlock;

typedef struct {
    const SpirvInstr *header; // its parameters follow
    LIST(const SpirvInstr *) params;
    LIST(SpirvBlock) blocks; // in reverse postorder, then the unreachable ones; none for an import
    uint32_t reachable_count;
    uint64_t inlined_size; // see spirv_inlined_size; 0 until that is asked
} SpirvFunction;

typedef struct SpirvType {
    SpvOp op;
    uint32_t id;
    uint64_t size_bytes, scalar_count; // both saturate
    uint32_t alignment_bytes;
    uint32_t bits;                             // of a scalar, or of the components of a vector or a matrix
    bool is_signed;                            // only shaders say so
    bool holds_pointer, holds_generic_pointer; // or is one
    uint64_t length;       // components, columns, elements or members; 0 for a runtime array
    uint64_t stride_bytes; // from one component, column or element to the next
    const struct SpirvType *element, **members;
    const uint64_t *member_offsets;
    SpvStorageClass storage; // of a pointer
    uint32_t pointee;
    const struct SpirvType *unsupported; // itself or a part, if the simulator cannot hold it
    const IsaField *fields;              // see spirv_layout
} SpirvType;

typedef struct {
    const SpirvInstr *def;
    const char *name;
    LIST(const SpirvInstr *) decorations;
    LIST(const SpirvInstr *) member_notes; // OpMemberName and OpMemberDecorate
    SpirvType *type;                       // for a type's id
    SpirvFunction *function;               // for a function's
    uint32_t block_index;                  // for a label's
    bool is_declared;                      // debug information names it as a variable of the source
    IsaLocation declared_at;
    bool is_specialized; // a specialisation constant that has been given these bits
    uint64_t specialized_bits;
    uint32_t namesakes_before; // see spirv_count_namesakes
    bool is_reached;           // see spirv_mark_reached
} SpirvId;

typedef enum {
    SPIRV_SET_OPENCL,
    SPIRV_SET_GLSL,
    SPIRV_SET_PRINTF,
    SPIRV_SET_DEBUG,
    SPIRV_SET_SHADER_DEBUG,
    SPIRV_SET_NON_SEMANTIC,
    SPIRV_SET_UNKNOWN
} SpirvSet;

// An entry point that cannot run, because it uses what is not understood.
typedef struct {
    uint32_t function;
    const char *message;
    LIST(uint32_t) variables; // that it used before its body was taken out
} SpirvRefusal;

typedef struct SpirvModule {
    Arena arena;
    Failure *failure;
    // Computes a constant that is made from others. That takes all of lowering, which itself needs the types.
    uint64_t (*fold_constant)(struct SpirvModule *module, uint32_t id);
    const uint32_t *header;
    const SpirvTextNote *notes; // one for each instruction; they last only while the module is being loaded
    size_t note_count;
    LIST(SpirvInstr) instrs;
    SpirvId *ids;
    uint32_t id_bound;
    LIST(const char *) files;
    LIST(bool) is_library_file;                       // for each file but the first
    LIST(const SpirvInstr *) entry_points, variables; // those outside functions
    LIST(const SpirvFunction *) addressed_functions;  // those that a pointer may call, each once
    LIST(SpirvRefusal) refusals;
    LIST(const char *)
    warnings;                 // what is ignored though it may bear on results, such as "the decoration 9000"
    const char *length_error; // why some array has no length under the present specialisation, or NULL
    bool is_newer;            // than the validator, which may therefore be wrong to refuse it
    struct SpirvSource *source; // see debug_types.h; NULL without debug information
    bool has_lines, has_debug_variables;
    bool is_shader; // otherwise of the Kernel flavour
} SpirvModule;

#define SPIRV_BROKEN(module, ...) FAIL((module)->failure, "invalid SPIR-V: " __VA_ARGS__)

// Gives new bits to the constants with this SpecId.
void spirv_specialize(SpirvModule *module, uint32_t spec_id, uint64_t bits);

uint32_t spirv_word(const SpirvModule *module, const SpirvInstr *instr, uint32_t index);
// The literal string that starts at the word.
const char *spirv_string(const SpirvModule *module, const SpirvInstr *instr, uint32_t index);
SpirvId *spirv_id(const SpirvModule *module, uint32_t id);
const SpirvInstr *spirv_def(const SpirvModule *module, uint32_t id);
const SpirvFunction *spirv_function(const SpirvModule *module, uint32_t id);
const SpirvInstr *spirv_decoration(const SpirvModule *module, uint32_t id, SpvDecoration decoration);
// The decoration's first operand, or `otherwise`.
uint32_t spirv_decoration_value(const SpirvModule *module, uint32_t id, SpvDecoration decoration,
                                uint32_t otherwise);
// Its first operand is word 4.
const SpirvInstr *spirv_member_decoration(const SpirvModule *module, uint32_t struct_id, uint32_t member,
                                          SpvDecoration decoration);
// Whether the type is that of a whole buffer.
bool spirv_is_block(const SpirvModule *module, uint32_t type_id);
// NULL where it has none.
const char *spirv_member_name(const SpirvModule *module, uint32_t struct_id, uint32_t member);
// The name under which a function or variable is imported; NULL if it is defined here.
const char *spirv_import_name(const SpirvModule *module, uint32_t id);
// Whether a kernel's module defines it in global or constant memory, where it outlasts a launch.
bool spirv_is_program_variable(const SpirvModule *module, const SpirvInstr *variable);
// As a pointer, or as an integer, which is how the translator compares pointers.
bool spirv_takes_function_address(const SpirvModule *module, const SpirvInstr *instr);
// Whether it is a private variable outside any function, which is how a table of virtual functions arrives.
bool spirv_is_class_table(const SpirvModule *module, const SpirvInstr *instr);
// The built-in variable that the id was loaded from, or SpvBuiltInMax.
SpvBuiltIn spirv_loaded_builtin(const SpirvModule *module, uint32_t id);
// Whether it counts work-items or groups, and so is 1 along an axis past the last.
bool spirv_is_size(SpvBuiltIn builtin);
// Whether it is what the translator makes of get_global_id(3), which OpenCL C defines.
bool spirv_is_beyond_axes(const SpirvModule *module, const SpirvInstr *instr);
bool spirv_param_has(const SpirvModule *module, uint32_t id, SpvFunctionParameterAttribute attribute);
SpirvSet spirv_instruction_set(const SpirvModule *module, const SpirvInstr *ext_inst);
// Whether it imports, or belongs to, an extended set that does nothing when it runs.
bool spirv_is_non_semantic(const SpirvModule *module, const SpirvInstr *instr);
// The word of an OpEntryPoint at which its list of variables starts.
uint32_t spirv_interface_start(const SpirvModule *module, const SpirvInstr *entry_point);
// Words in each case of an OpSwitch: its literal, then its label.
uint32_t spirv_case_words(const SpirvModule *module, const SpirvInstr *op_switch);
// "Load" for SpvOpLoad.
const char *spirv_op_name(SpvOp op);

IsaSpace spirv_space(SpvStorageClass storage);
// Whether the instruction only describes the source.
bool spirv_is_debug_note(const SpirvModule *module, const SpirvInstr *instr);
