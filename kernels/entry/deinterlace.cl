/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pass that deinterlaces. Each component of each field has a plane of plain words, whose rows are padded to whole
 * vectors. A work-item makes two rows of each plane: a GPU's one vector of them, and a CPU's all. */

#if BY_ROWS
#define LANE_COUNT 16
#else
#define LANE_COUNT DEINTERLACED_BY_GPU
#endif
#define VECTOR_OF(name) WITH_COUNT(name, LANE_COUNT)

#if IN_WORD_BYTES == 1
#define WORD uchar
#else
#define WORD ushort
#endif
typedef VECTOR_OF(WORD) Words;
typedef VECTOR_OF(int) LANES(Level);
#define TO_LEVEL VECTOR_OF(convert_int)
#define TO_WORDS VECTOR_OF(WITH_COUNT(convert_, WORD))

#include "../io/fields.h"
#include "../operations/deinterlace.h"

typedef struct {
  global const uchar *buffers[FIELDS_READ]; /* all have their planes at the same offsets */
  int parity, single;
  FieldsKnown known;
} Fields;

INLINE Words load_words(constant Arguments *a, const Fields *fields, int field, int plane, long offset, int x, int y)
{
  int row = stored_row_of(y, a->in[plane].rows, fields->single, a->out[plane].rows);

  return ((global const Words *)(fields->buffers[field] + offset + row * a->in[plane].stride))[x];
}

INLINE Words make_words(constant Arguments *a, const Fields *fields, int plane, long offset, int x, int y)
{
  ColumnLanes column;

  EACH_TAP (field, row)
    TAP(&column, field, row) = TO_LEVEL(load_words(a, fields, field, plane, offset, x, y + row));
  return TO_WORDS(LANES(make_missing_sample)(&column, fields->known, MAX_CODE(IN, plane)));
}

#if BY_ROWS
#define EACH_VECTOR_OF(x, bytes) for (int x = 0; x * (int)sizeof(Words) < (bytes); x++)
#else
#define EACH_VECTOR_OF(x, bytes) for (int x = (int)get_global_id(0); x * (int)sizeof(Words) < (bytes); x = (bytes))
#endif

INLINE void deinterlace_plane(constant Arguments *a, const Fields *fields, const Planes *planes, int plane, long offset)
{
  int own = 2 * (int)get_global_id(1) + fields->parity, missing = own ^ 1;

  if (plane >= OUT_PLANES)
    return;
  EACH_VECTOR_OF (x, a->out[plane].row_bytes) {
    if (own < a->out[plane].rows)
      ((global Words *)output_row(a, planes, plane, own))[x] = load_words(a, fields, OWN_FIELD, plane, offset, x, own);
    if (missing < a->out[plane].rows)
      ((global Words *)output_row(a, planes, plane, missing))[x] = make_words(a, fields, plane, offset, x, missing);
  }
}

/* The input is the own field's. `how` has the other members of Fields. */
kernel void deinterlace(FRAME_PARAMETERS, global const uchar *field0, global const uchar *field1,
                        global const uchar *field3, global const uchar *field4, int4 how)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  Fields fields = {{field0, field1, in0, field3, field4}, how.x, how.y, (FieldsKnown)how.z};

  deinterlace_plane(a, &fields, &planes, 0, offsets.s0);
  deinterlace_plane(a, &fields, &planes, 1, offsets.s1);
  deinterlace_plane(a, &fields, &planes, 2, offsets.s2);
  deinterlace_plane(a, &fields, &planes, 3, offsets.s3);
}
