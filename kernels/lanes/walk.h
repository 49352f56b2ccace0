/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Walks along a row of blocks with vectors, and does the ends one by one. Compiled as C and as OpenCL C.
 *
 *   0   [1 .. 8] [8 .. 15] [16 .. 23] [20 .. 27]   28      a row of 29 blocks, with a vector in each bracket
 */
#ifndef CLCSC_WALK_H
#define CLCSC_WALK_H

/* Vectors of `lanes` cover the blocks from `first` to before `end`: none, in a row that is too short for one. */
typedef struct {
  int first, end, lanes;
} Vectors;

INLINE Vectors vectors_between(int first, int end, int lanes)
{
  Vectors inside = {first, end, lanes}, none = {0, 0, lanes};
  return end - first >= lanes ? inside : none;
}

/* Steps to aligned vectors after the first. The last one overlaps its neighbour rather than leave a remainder. */
INLINE int next_vector(Vectors inside, int block)
{
  int last = inside.end - inside.lanes, next = (block + inside.lanes) & -inside.lanes;
  return block == last ? inside.end : next < last ? next : last;
}

INLINE int skip_vectors(Vectors inside, int block)
{
  return block == inside.first ? inside.end : block;
}

/* Vectors come first: a store may spill into the block to its right. */
// NOLINTBEGIN(bugprone-macro-parentheses): they declare `block`.
#define EACH_VECTOR(block, inside)                                                                                     \
  for (int block = (inside).first; block < (inside).end; block = next_vector(inside, block))
#define EACH_SINGLE(block, inside, blocks)                                                                             \
  for (int block = skip_vectors(inside, 0); block < (blocks); block = skip_vectors(inside, block + 1))
// NOLINTEND(bugprone-macro-parentheses)

#endif
