/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernel for GPUs that keeps the size, from the input's planes to the output's. A work-item does one block. */

/* For the rows of blocks from `first` on. */
kernel void convert(FRAME_PARAMETERS, int first OVERLAY_PARAMETER)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int block = (int)get_global_id(0), block_row = first + (int)get_global_id(1);

  TAKE_OVERLAYS(planes);
  if (block < output_blocks(a) && block_row * BLOCK_H < a->out_height && WRITES_BLOCK(a, &planes, block, block_row))
    convert_block_x1(a, &planes, block, block_row);
}
