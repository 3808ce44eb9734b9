// Skipping ahead in cuRAND's XORWOW generator, which nearly every Monte Carlo program does in each thread. It
// takes a GPU thousands of instructions, and so would take long to simulate as those.
//
// A step is a linear map of the state's 160 bits, so any number of steps is a polynomial in it of lower
// degree: the new state is the sum of those among the next 160 that the coefficients select. The operands are
// the state and then the coefficients, each as two wide values and a word; the results are the new state.
#include "sim/exec/lanes/vector.h"

enum { STATE_WORDS = 5, STATE_OPERANDS = 3 };

static uint32_t *word_of(const ExecWarp *warp, const IsaOperand *operands, unsigned word) {
    return exec_row(warp, word % 2 ? operands[word / 2].high : operands[word / 2].low);
}

void LANES_NAME(lanes_xorwow_jump)(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const IsaInstr *instr = op->instr;
    EACH_CHUNK (at, bits, mask) {
        Lanes state[STATE_WORDS], sums[STATE_WORDS] = {0};
        for (unsigned i = 0; i < STATE_WORDS; i++)
            state[i] = lanes_at(word_of(warp, instr->src, i), at);
        for (unsigned word = 0; word < STATE_WORDS; word++) {
            Lanes terms = lanes_at(word_of(warp, instr->src + STATE_OPERANDS, word), at);
            for (unsigned bit = 0; bit < 32; bit++, terms >>= 1) {
                Lanes oldest = state[0] ^ state[0] >> 2, newest = state[STATE_WORDS - 1];
                newest ^= newest << 4 ^ oldest ^ oldest << 1;
#pragma GCC unroll 5
                for (unsigned i = 0; i < STATE_WORDS; i++) {
                    sums[i] ^= state[i] & -(terms & 1);
                    state[i] = i + 1 < STATE_WORDS ? state[i + 1] : newest;
                }
            }
        }
        for (unsigned i = 0; i < STATE_WORDS; i++)
            lanes_put(word_of(warp, instr->dst, i), at, bits, sums[i]);
    }
}
