// Local memory's banks. A pass takes one word from each, so a warp is served in parts: as many lanes at a
// time as the banks are wide. Two neighbouring parts share a pass where no bank then has two words to give.
#include "base/bits.h"
#include "sim/timing/access.h"

// Wide accesses are aligned, so each lane's lies in one group of banks, which then acts as one.
typedef struct {
    const uint32_t *offsets;
    unsigned word_shift;
    uint32_t bank_count;
    bool is_atomic;
} Banks;

static unsigned word_shift_of(const TimingAccess *access) {
    unsigned shift = lowest_bit(TIMING_BANK_BYTES);
    while (UINT32_C(1) << shift < access->size_bytes)
        shift++;
    return shift;
}

static bool fits_one_pass(const Banks *banks, uint64_t mask) {
    uint32_t words[ISA_MAX_LANES], differences = 0;
    EACH_LANE (lane, mask) {
        uint32_t word = banks->offsets[lane] >> banks->word_shift;
        words[word & (banks->bank_count - 1)] = word;
    }
    EACH_LANE (lane, mask) {
        uint32_t word = banks->offsets[lane] >> banks->word_shift;
        differences |= words[word & (banks->bank_count - 1)] ^ word;
    }
    return !differences;
}

// Each bank serves its words in the order of the lanes.
static uint32_t serve_conflicts(const Banks *banks, uint64_t mask, uint32_t first_pass,
                                uint8_t *pass_of_lane) {
    uint32_t words[ISA_MAX_LANES][ISA_MAX_LANES], highest[ISA_MAX_LANES], most = 0;
    uint8_t counts[ISA_MAX_LANES] = {0};
    EACH_LANE (lane, mask) {
        uint32_t word = banks->offsets[lane] >> banks->word_shift, bank = word & (banks->bank_count - 1);
        uint32_t count = counts[bank], pass = count;
        if (count && !banks->is_atomic && word <= highest[bank]) {
            for (pass = 0; pass < count && words[bank][pass] != word;)
                pass++;
        }
        highest[bank] = count ? MAX(highest[bank], word) : word;
        words[bank][pass] = word;
        counts[bank] = (uint8_t)MAX(count, pass + 1);
        most = MAX(most, pass + 1);
        if (pass_of_lane)
            pass_of_lane[lane] = (uint8_t)(first_pass + pass);
    }
    return most;
}

static bool try_one_pass(const Banks *banks, uint64_t mask, TimingPasses *total, uint8_t *pass_of_lane) {
    if (banks->is_atomic || !fits_one_pass(banks, mask))
        return false;
    EACH_LANE (lane, pass_of_lane ? mask : 0)
        pass_of_lane[lane] = (uint8_t)total->passes;
    total->passes++;
    total->ideal_passes++;
    return true;
}

static void serve_part(const Banks *banks, uint64_t mask, TimingPasses *total, uint8_t *pass_of_lane) {
    if (!mask || try_one_pass(banks, mask, total, pass_of_lane))
        return;
    total->passes += serve_conflicts(banks, mask, total->passes, pass_of_lane);
    total->ideal_passes++;
}

TimingPasses timing_bank_passes(const Gpu *gpu, const TimingAccess *access, bool is_atomic,
                                uint8_t *pass_of_lane) {
    unsigned word_shift = word_shift_of(access);
    Banks banks = {access->offsets, word_shift, MAX(gpu->local_banks * TIMING_BANK_BYTES >> word_shift, 1),
                   is_atomic};
    uint32_t part_lanes = banks.bank_count;
    if (access->is_contiguous && !is_atomic && !pass_of_lane && access->mask &&
        access->mask <= low_bits(part_lanes))
        return (TimingPasses){1, 1};
    TimingPasses total = {0};
    for (uint32_t lane = 0; lane < ISA_MAX_LANES && access->mask >> lane; lane += 2 * part_lanes) {
        uint64_t both = access->mask & low_bits(2 * part_lanes) << lane, first = both & low_bits(part_lanes)
                                                                                            << lane;
        if (first && first != both && try_one_pass(&banks, both, &total, pass_of_lane))
            continue;
        serve_part(&banks, first, &total, pass_of_lane);
        serve_part(&banks, both & ~first, &total, pass_of_lane);
    }
    return total;
}

typedef uint32_t Quad __attribute__((vector_size(16), aligned(4), may_alias));
enum { QUAD_LANES = 4 };

// An access that is the last one shifted by whole words has the same conflicts, only in other banks.
TimingPasses timing_bank_passes_again(TimingBankMemo *memo, const Gpu *gpu, const TimingAccess *access,
                                      bool is_atomic) {
    if (access->mask != low_bits(gpu->warp_size) || gpu->warp_size < QUAD_LANES)
        return timing_bank_passes(gpu, access, is_atomic, NULL);
    uint32_t first = access->offsets[0], key = (first & (uint32_t)low_bits(word_shift_of(access))) << 8 |
                                               access->size_bytes << 1 | is_atomic;
    Quad changes = {key ^ memo->key};
    for (uint32_t lane = 0; lane < gpu->warp_size; lane += QUAD_LANES) {
        Quad distances = *(const Quad *)&access->offsets[lane] - first;
        changes |= distances ^ *(Quad *)&memo->distances[lane];
        *(Quad *)&memo->distances[lane] = distances;
    }
    memo->key = key;
    if (changes[0] | changes[1] | changes[2] | changes[3])
        memo->passes = timing_bank_passes(gpu, access, is_atomic, NULL);
    return memo->passes;
}
