/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of the filters: chroma up, chroma down and scale. A sum of floats depends on its order, which is:
 *
 *   chroma             the taps in turn; rows before columns
 *   scaling down       the taps in turn, in parts of TAPS_PER_SUM, which are then added in turn
 *   scaling across     the same, but it keeps TAP_GROUP running sums, and ends with SUM_OF_FOUR
 */

/* `sum` with one more tap. The tap that `starts` a filter ignores it. */
INLINE SampleLanes LANES(add_tap)(SampleLanes sum, SampleLanes sample, SampleLanes weight, bool starts)
{
  return starts ? sample * weight : sum + sample * weight;
}

/* Whether a pixel is mixed from the chroma sample `offset` away from its own, which is -1, 0 or 1. Its `phase` is its
 * place among the `factor` pixels that share that one. At most two of the weights are other than zero. */
#define UP_READS(offset, phase, factor) ((offset) < 0 ? (phase) < (factor) / 2 : (offset) == 0 || (phase) > 0)

#define SUM_OF_FOUR(a, b, c, d) (((a) + (b)) + ((c) + (d)))
