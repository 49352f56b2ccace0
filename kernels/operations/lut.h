/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of lookup tables. Also compiled as C. Each kind of lane has its own load_entries(), which gives the R,
 * G and B of an entry for each lane. Numbers of entries are small enough to be exact in floats. */

/* The cell of an axis that a value lies in, and how far along that. Beyond the domain, its end stands in. */
INLINE FloatLanes LANES(find_cell)(CONSTANT LutStage *stage, int c, FloatLanes value, FloatLanes *share)
{
  FloatLanes place = LANES(saturate)(value * stage->scale.at[c] + stage->offset.at[c]) * (stage->size - 1.0F);
  FloatLanes cell = LANES(at_most)(LANES(TO_FLOAT)(LANES(TO_INT)(place)), stage->size - 2.0F);

  *share = place - cell;
  return cell;
}

INLINE void LANES(look_up_1d)(CONSTANT LutStage *stage, FloatLanes *rgb, GLOBAL const LutEntry *lut)
{
  UNROLLED (c, 0, 3) {
    FloatLanes share, below[3], above[3];
    IntLanes entry = LANES(TO_INT)(stage->first + LANES(find_cell)(stage, c, rgb[c], &share));
    LANES(load_entries)(lut, entry, below);
    LANES(load_entries)(lut, entry + 1, above);
    rgb[c] = below[c] + (above[c] - below[c]) * share;
  }
}

/* A cell of the cube is six tetrahedra, which all have its first corner and its last. The other two corners of a
 * pixel's are on the way between those that goes first along the axis on which the pixel is furthest. Red changes
 * fastest. */
INLINE void LANES(find_tetrahedron)(CONSTANT LutStage *stage, const FloatLanes *rgb, IntLanes *corners,
                                    FloatLanes *weights)
{
  FloatLanes r, g, b, along_r = (FloatLanes)1.0F, along_g = (FloatLanes)stage->size, along_b = along_g * along_g;
  FloatLanes first = stage->first + LANES(find_cell)(stage, 0, rgb[0], &r) +
                     LANES(find_cell)(stage, 1, rgb[1], &g) * along_g +
                     LANES(find_cell)(stage, 2, rgb[2], &b) * along_b;
  FloatLanes last = first + (along_r + along_g + along_b), more = r > g ? r : g, less = r < g ? r : g;
  FloatLanes most = more > b ? more : b, rest = more < b ? more : b;
  FloatLanes middle = rest > less ? rest : less, least = rest < less ? rest : less;

  corners[0] = LANES(TO_INT)(first);
  corners[1] = LANES(TO_INT)(first + (b > more ? along_b : r > g ? along_r : along_g));
  corners[2] = LANES(TO_INT)(last - (b < less ? along_b : r > g ? along_g : along_r));
  corners[3] = LANES(TO_INT)(last);
  weights[0] = 1.0F - most;
  weights[1] = most - middle;
  weights[2] = middle - least;
  weights[3] = least;
}

INLINE void LANES(look_up_3d)(CONSTANT LutStage *stage, FloatLanes *rgb, GLOBAL const LutEntry *lut)
{
  IntLanes corners[4];
  FloatLanes weights[4], entry[3];

  LANES(find_tetrahedron)(stage, rgb, corners, weights);
  UNROLLED (i, 0, 4) {
    LANES(load_entries)(lut, corners[i], entry);
    UNROLLED (c, 0, 3)
      rgb[c] = i == 0 ? entry[c] * weights[i] : rgb[c] + entry[c] * weights[i];
  }
}
