/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reading .cube files: as people save them, as they get them wrong, and as noise makes them. */
#include "suites.h"

#include "graph/cube-file.h"
#include "graph/operation.h"
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#define ENTRIES "0 0 0\n1 0 0.25\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n0.5 1 -0.125\n"
#define CLEAN "LUT_3D_SIZE 2\n" ENTRIES

static char *save(const char *bytes, gssize size)
{
  char *path = g_build_filename(scratch_folder(), "look.cube", NULL);

  fail_unless(g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return path;
}

static void look_up(const GstClcscLut *lut, gfloat rgb[4])
{
  GstClcscOperations operations = {0};

  if (lut->curves.size > 0)
    gst_clcsc_operations_append(&operations, GST_CLCSC_OPERATION(LUT_1D, .lut_1d = lut->curves, .lut = lut->entries));
  if (lut->cube.size > 0)
    gst_clcsc_operations_append(&operations, GST_CLCSC_OPERATION(LUT_3D, .lut_3d = lut->cube, .lut = lut->entries));
  gst_clcsc_operations_run(&operations, rgb);
}

static void expect_colour(const char *bytes, gssize size, const double given[3], const double wanted[3])
{
  g_autofree char *path = save(bytes, size);
  g_autoptr(GError) error = NULL;
  gfloat rgb[4] = {(gfloat)given[0], (gfloat)given[1], (gfloat)given[2]};
  GstClcscLut lut;

  fail_unless(gst_clcsc_lut_read(&lut, path, &error), "%s", error ? error->message : "");
  look_up(&lut, rgb);
  for (int c = 0; c < 3; c++)
    fail_unless(fabs(rgb[c] - wanted[c]) < 1e-5, "it gives %g %g %g", rgb[0], rgb[1], rgb[2]);
  gst_clcsc_lut_clear(&lut);
}

/* Each is CLEAN with a pattern replaced, and then in an encoding. */
static const struct {
  const char *pattern, *replacement, *encoding;
} savings[] = {
    {"\n", "\n"},
    {"\n", "\r\n"},
    {"\n", "\r"},
    {"\n$", ""},
    {"\n", " \t\n\n  "},
    {"\n", " # a remark\n#LUT_1D_SIZE 4\n"},
    {" ", "\t"},
    {"\\.", ","},
    {"0\\.25", "+2.5E-01"},
    {"0\\.5", ".50"},
    {"LUT_3D_SIZE", "lut_3d_size"},
    {"^", "\xef\xbb\xbf"},
    {"^", "TITLE\tNo quotes, and # a sign\nBMD_TITLE \"Film\"\n"},
    {"^", "DOMAIN_MIN 0 0 0\nDOMAIN_MAX 1.0 1.0 1.0\nLUT_1D_INPUT_RANGE 0 4\n"},
    {"^", "TITLE \"Caf\xc3\xa9\"\n", "ISO-8859-1"},
    {"^", "\xef\xbb\xbfTITLE \"\xe4\xb8\x8a\xe4\xb8\x8d\"\r\n", "UTF-16LE"},
    {"^", "\xef\xbb\xbf", "UTF-16BE"},
};

GST_START_TEST(however_it_is_saved_it_gives_the_same_colours)
{
  g_autoptr(GRegex) pattern = g_regex_new(savings[__i__].pattern, G_REGEX_DOLLAR_ENDONLY, 0, NULL);
  g_autofree char *text = g_regex_replace_literal(pattern, CLEAN, -1, 0, savings[__i__].replacement, 0, NULL);
  gsize size;
  g_autofree char *bytes =
      g_convert(text, -1, savings[__i__].encoding ? savings[__i__].encoding : "UTF-8", "UTF-8", NULL, &size, NULL);

  /* This is a quarter each of the first entry, the second, the fourth and the last. */
  expect_colour(bytes, (gssize)size, (double[]){0.75, 0.5, 0.25}, (double[]){0.625, 0.5, 0.03125});
}
GST_END_TEST

#define RAMP "0 0 0\n1 1 1\n"
#define IDENTITY "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n"

static const struct {
  const char *text;
  double given[3], wanted[3];
} meanings[] = {
    {"LUT_1D_SIZE 2\nDOMAIN_MIN -1 0 0.5\nDOMAIN_MAX 1 4 1\n" RAMP, {0, 1, 0.25}, {0.5, 0.25, 0}},
    {"LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -1 3\n" RAMP, {0, 1, 9}, {0.25, 0.5, 1}},
    {"LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0.25 0.75\n" IDENTITY, {0, 0.5, 0.625}, {0, 0.5, 0.75}},
    /* The shaper comes first, whichever size does, and may go far beyond what a colour can be. */
    {"LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 10000\nLUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\n0 0 0\n5000 10000 "
     "10000\n" IDENTITY,
     {1, 1, 2},
     {0.25, 0.5, 1}},
    {"LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\n" IDENTITY, {0, 1, -1}, {64 / 1023.0, 940 / 1023.0, 0}},
    {"LUT_1D_SIZE 2\nLUT_OUT_VIDEO_RANGE\n" RAMP, {64 / 1023.0, 940 / 1023.0, 0}, {0, 1, -64 / 876.0}},
    {"LUT_1D_SIZE 2\n-1e37 0 0\n0 1e37 1\n", {0, 1, NAN}, {-1024, 1024, 0}},
};

GST_START_TEST(domains_ranges_and_shapers_mean_what_their_makers_say)
{
  expect_colour(meanings[__i__].text, -1, meanings[__i__].given, meanings[__i__].wanted);
}
GST_END_TEST

static void expect_refusal(const char *path, const char *cause)
{
  g_autofree char *wanted = g_strdup_printf("The LUT file \"%s\" cannot be read%s", path, cause);
  g_autoptr(GError) error = NULL;
  GstClcscLut lut;

  fail_if(gst_clcsc_lut_read(&lut, path, &error) || lut.entries);
  fail_unless_equals_string(error->message, wanted);
}

static const char *const mistakes[][2] = {
    {"", ": the file ends without LUT_1D_SIZE or LUT_3D_SIZE"},
    {"#\r\nLUT_3D_SIZE 130\r\n", " at line 2: LUT_3D_SIZE is 130, but must be a whole number from 2 to 129"},
    {"LUT_1D_SIZE 65537\n", " at line 1: LUT_1D_SIZE is 65537, but must be a whole number from 2 to 65536"},
    {"LUT_3D_SIZE 1\n0 0 0\n", " at line 1: LUT_3D_SIZE is 1, but must be a whole number from 2 to 129"},
    {"LUT_3D_SIZE 2.5\n", " at line 1: LUT_3D_SIZE is 2.5, but must be a whole number from 2 to 129"},
    {"LUT_3D_SIZE\n", " at line 1: LUT_3D_SIZE takes 1 number, but has 0"},
    {"LUT_3D_SIZE 2\nLUT_3D_SIZE 3\n", " at line 2: LUT_3D_SIZE was given on line 1 already"},
    {"LUT_3D_SIZE 129\n" RAMP, " at line 3: the file ends after 2 of its 2146689 entries"},
    {CLEAN RAMP, " at line 10: there are more than the 8 entries that the size calls for"},
    {RAMP, " at line 1: LUT_1D_SIZE or LUT_3D_SIZE must come before the entries"},
    {"LUT_1D_SIZE 2\n" RAMP CLEAN, " at line 4: LUT_3D_SIZE must come before the entries"},
    {"LUT_1D_SIZE 2\n0 0\n", " at line 2: an entry takes 3 numbers, but has 2"},
    {"LUT_1D_SIZE 2\n0 0 0 1\n", " at line 2: an entry takes 3 numbers, but has 4"},
    {"LUT_1D_SIZE 2\n0,0,0\n", " at line 2: \"0,0,0\" is not a number"},
    {"LUT_1D_SIZE 2\n0 nan 0\n", " at line 2: \"nan\" is not a number from -1e37 to 1e37"},
    {"LUT_1D_SIZE 2\n0 \xe2\x88\x92"
     "1 0\n",
     " at line 2: \"\\342\\210\\2221\" is not a number"},
    {"LUT_2D_SIZE 2\n", " at line 1: \"LUT_2D_SIZE\" is no number, and no keyword of a .cube file"},
    {"DOMAIN_MAX 1 0 1\n" CLEAN, " at line 1: the inputs go from 0 to 0, but the first must be below the second"},
    {CLEAN "LUT_3D_INPUT_RANGE 1 0\n",
     " at line 10: the inputs go from 1 to 0, but the first must be below the second"},
};

GST_START_TEST(a_mistake_is_named_with_its_file_and_its_line)
{
  g_autofree char *path = save(mistakes[__i__][0], -1);

  expect_refusal(path, mistakes[__i__][1]);
}
GST_END_TEST

GST_START_TEST(what_might_never_end_is_not_read_at_all)
{
  g_autofree char *path = save(CLEAN, -1);

  fail_unless(truncate(path, (256 << 20) + 1) == 0);
  expect_refusal(path, ": it is larger than 256 MiB");
  expect_refusal("/dev/zero", ": it is not an ordinary file");
  expect_refusal(scratch_folder(), ": it is not an ordinary file");
}
GST_END_TEST

static void mutate(GString *text, GRand *random)
{
  static const char *const pieces[] = {"\n",
                                       "\r",
                                       " ",
                                       "#",
                                       "-",
                                       ",",
                                       "e38",
                                       "e-45",
                                       "9",
                                       "inf",
                                       "\xff\xfe",
                                       "0 1 0\n",
                                       "LUT_1D_SIZE 2\n",
                                       "LUT_3D_SIZE ",
                                       "DOMAIN_MAX 1e-37 1 1e37\n",
                                       "LUT_IN_VIDEO_RANGE\n"};
  gssize at = g_rand_int_range(random, 0, 8) ? g_rand_int_range(random, 0, (gint)text->len + 1) : 0;
  gssize length = g_rand_int_range(random, 1, 9);
  int way = g_rand_int_range(random, 0, 4);

  if (way == 0)
    g_string_erase(text, at, MIN(length, (gssize)text->len - at));
  else if (way == 1)
    g_string_insert_c(text, at, (char)g_rand_int(random));
  else
    g_string_insert(text, at, RANDOM_ITEM(random, pieces));
}

/* The sanitizers watch this too. CLCSC_TEST_SEED gives other files. */
GST_START_TEST(a_damaged_file_is_refused_in_good_text_or_gives_finite_colours)
{
  enum { ROUNDS = 10000 };
  static const gfloat values[] = {0, 1, 0.3F, -5, 1e30F, INFINITY, NAN};
  const char *seed = g_getenv("CLCSC_TEST_SEED");
  g_autoptr(GRand) random = g_rand_new_with_seed(seed ? g_str_hash(seed) : 0);
  guint accepted = 0;

  for (int round = 0; round < ROUNDS; round++) {
    g_autoptr(GString) text = g_string_new(RANDOM_ITEM(random, meanings).text);
    for (int changes = g_rand_int_range(random, 1, 4); changes > 0; changes--)
      mutate(text, random);
    g_autofree char *path = save(text->str, (gssize)text->len);
    g_autoptr(GError) error = NULL;
    gfloat rgb[4] = {RANDOM_ITEM(random, values), RANDOM_ITEM(random, values), RANDOM_ITEM(random, values)};
    GstClcscLut lut;
    accepted += gst_clcsc_lut_read(&lut, path, &error) ? 1 : 0;
    look_up(&lut, rgb);
    if (error ? !g_utf8_validate(error->message, -1, NULL) : !(fabsf(rgb[0]) + fabsf(rgb[1]) + fabsf(rgb[2]) < 3100))
      fail("round %d went wrong with %s", round, g_strescape(text->str, NULL));
    gst_clcsc_lut_clear(&lut);
    g_remove(path);
  }
  fail_unless(accepted > ROUNDS / 50 && accepted < ROUNDS / 2, "%u were accepted", accepted);
}
GST_END_TEST

void add_cube_file_tests(TCase *tests)
{
  tcase_add_loop_test(tests, however_it_is_saved_it_gives_the_same_colours, 0, G_N_ELEMENTS(savings));
  tcase_add_loop_test(tests, domains_ranges_and_shapers_mean_what_their_makers_say, 0, G_N_ELEMENTS(meanings));
  tcase_add_loop_test(tests, a_mistake_is_named_with_its_file_and_its_line, 0, G_N_ELEMENTS(mistakes));
  tcase_add_test(tests, what_might_never_end_is_not_read_at_all);
  tcase_add_test(tests, a_damaged_file_is_refused_in_good_text_or_gives_finite_colours);
}
