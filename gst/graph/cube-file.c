/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cube-file.h"

#include "image/error.h"
#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

enum { MOST_1D_SIZE = 65536, MOST_3D_SIZE = 129, MOST_FILE_MIB = 256, MOST_QUOTED_BYTES = 40 };

/* Adobe's limit. It leaves room in a float for the difference of two. */
#define LARGEST_NUMBER 1e37

/* Where black and white lie in a signal of video range. */
#define VIDEO_BLACK (64.0 / 1023)
#define VIDEO_WHITE (940.0 / 1023)

#define UTF8_MARK "\xef\xbb\xbf"
#define SPACES " \t\v\f"

typedef enum { SIZE_1D, SIZE_3D, RANGE_1D, RANGE_3D, DOMAIN_MIN, DOMAIN_MAX, VIDEO_IN, VIDEO_OUT, N_KEYWORDS } Keyword;

static const struct {
  const char *name;
  gint numbers;
} keywords[N_KEYWORDS] = {
    {"LUT_1D_SIZE", 1}, {"LUT_3D_SIZE", 1}, {"LUT_1D_INPUT_RANGE", 2}, {"LUT_3D_INPUT_RANGE", 2},
    {"DOMAIN_MIN", 3},  {"DOMAIN_MAX", 3},  {"LUT_IN_VIDEO_RANGE", 0}, {"LUT_OUT_VIDEO_RANGE", 0},
};

typedef struct {
  guint line;              /* the one that is being read, or that a failure is about; 0 for the whole file */
  guint lines[N_KEYWORDS]; /* where each keyword stands, or 0 */
  gdouble numbers[N_KEYWORDS][3];
  GArray *entries;
} Reader;

#define FAIL(error, ...) gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, __VA_ARGS__)

/* Ends the next word with a zero, and moves `rest` past it. NULL at the end of the line. */
static char *take_word(char **rest)
{
  char *word = *rest + strspn(*rest, SPACES), *end = word + strcspn(word, SPACES);

  *rest = *end ? end + 1 : end;
  *end = '\0';
  return *word ? word : NULL;
}

/* The word may be any bytes, and as long as the file. */
static gboolean reject_word(const char *word, const char *complaint, GError **error)
{
  g_autofree char *start = g_strndup(word, MOST_QUOTED_BYTES), *quoted = g_strescape(start, NULL);

  return FAIL(error, "\"%s\" %s", quoted, complaint);
}

/* A program that writes in its user's locale may use a decimal comma. Nothing else in the format has one. */
static gboolean read_number(char *word, gdouble *number, GError **error)
{
  char *comma = strchr(word, ','), *end;

  if (comma)
    *comma = '.';
  *number = g_ascii_strtod(word, &end);
  if (comma)
    *comma = ',';
  if (*end)
    return reject_word(word, "is not a number", error);
  return fabs(*number) <= LARGEST_NUMBER || reject_word(word, "is not a number from -1e37 to 1e37", error);
}

static gboolean read_numbers(char *rest, const char *what, gint wanted, gdouble *numbers, GError **error)
{
  gint count = 0;
  gdouble surplus;

  for (char *word; (word = take_word(&rest)); count++)
    if (!read_number(word, count < wanted ? &numbers[count] : &surplus, error))
      return FALSE;
  return count == wanted ||
         FAIL(error, "%s takes %d number%s, but has %d", what, wanted, wanted == 1 ? "" : "s", count);
}

static guint count_wanted(const Reader *reader)
{
  guint side = (guint)reader->numbers[SIZE_3D][0];

  return (guint)reader->numbers[SIZE_1D][0] + side * side * side;
}

static guint count_read(const Reader *reader)
{
  return reader->entries->len / LUT_ENTRY_FLOATS;
}

static gboolean check_size(const Reader *reader, Keyword keyword, GError **error)
{
  gdouble size = reader->numbers[keyword][0];
  gint most = keyword == SIZE_1D ? MOST_1D_SIZE : MOST_3D_SIZE;

  if (count_read(reader) > 0)
    return FAIL(error, "%s must come before the entries", keywords[keyword].name);
  return (size >= 2 && size <= most && size == floor(size)) ||
         FAIL(error, "%s is %g, but must be a whole number from 2 to %d", keywords[keyword].name, size, most);
}

static gboolean read_keyword(Reader *reader, char *rest, GError **error)
{
  const char *word = take_word(&rest);
  Keyword keyword = SIZE_1D;

  /* The second is in Blackmagic's own LUTs. */
  if (g_ascii_strncasecmp(word, "TITLE", strlen("TITLE")) == 0 || g_str_equal(word, "BMD_TITLE"))
    return TRUE;
  while (keyword < N_KEYWORDS && g_ascii_strcasecmp(word, keywords[keyword].name) != 0)
    keyword++;
  if (keyword == N_KEYWORDS)
    return reject_word(word, "is no number, and no keyword of a .cube file", error);
  if (reader->lines[keyword])
    return FAIL(error, "%s was given on line %u already", keywords[keyword].name, reader->lines[keyword]);
  reader->lines[keyword] = reader->line;
  return read_numbers(rest, keywords[keyword].name, keywords[keyword].numbers, reader->numbers[keyword], error) &&
         (keyword > SIZE_3D || check_size(reader, keyword, error));
}

static gboolean read_entry(Reader *reader, char *text, GError **error)
{
  gdouble rgb[3] = {0};

  if (!read_numbers(text, "an entry", 3, rgb, error))
    return FALSE;
  if (count_wanted(reader) == 0)
    return FAIL(error, "LUT_1D_SIZE or LUT_3D_SIZE must come before the entries");
  if (count_read(reader) == count_wanted(reader))
    return FAIL(error, "there are more than the %u entries that the size calls for", count_wanted(reader));
  const gfloat entry[LUT_ENTRY_FLOATS] = {(gfloat)rgb[0], (gfloat)rgb[1], (gfloat)rgb[2]};
  g_array_append_vals(reader->entries, entry, LUT_ENTRY_FLOATS);
  return TRUE;
}

static gboolean read_line(Reader *reader, char *text, GError **error)
{
  text += g_str_has_prefix(text, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
  text[strcspn(text, "#\r\n")] = '\0';
  text += strspn(text, SPACES);
  return !*text || (g_ascii_isalpha(*text) ? read_keyword : read_entry)(reader, text, error);
}

/* All that matters in a file is ASCII, so it is read as bytes whatever its title is written in. Only UTF-16 is not. */
static gboolean choose_encoding(GIOChannel *channel, GError **error)
{
  char mark[3] = "";

  if (g_io_channel_set_encoding(channel, NULL, error) == G_IO_STATUS_ERROR ||
      g_io_channel_read_chars(channel, mark, 2, NULL, error) == G_IO_STATUS_ERROR ||
      g_io_channel_seek_position(channel, 0, G_SEEK_SET, error) == G_IO_STATUS_ERROR)
    return FALSE;
  gboolean is_utf16 = g_str_equal(mark, "\xff\xfe") || g_str_equal(mark, "\xfe\xff");
  return !is_utf16 || g_io_channel_set_encoding(channel, "UTF-16", error) != G_IO_STATUS_ERROR;
}

/* A pipe or a device might never end. */
static gboolean check_file(const char *path, GError **error)
{
  GStatBuf status;

  if (g_stat(path, &status) != 0)
    return FAIL(error, "%s", g_strerror(errno));
  if (!S_ISREG(status.st_mode))
    return FAIL(error, "it is not an ordinary file");
  return status.st_size <= (goffset)MOST_FILE_MIB << 20 || FAIL(error, "it is larger than %d MiB", MOST_FILE_MIB);
}

static gboolean read_lines(Reader *reader, const char *path, GError **error)
{
  g_autoptr(GIOChannel) channel = check_file(path, error) ? g_io_channel_new_file(path, "r", error) : NULL;
  g_autoptr(GString) text = g_string_new(NULL);
  GIOStatus status;

  if (!channel || !choose_encoding(channel, error))
    return FALSE;
  while ((status = g_io_channel_read_line_string(channel, text, NULL, error)) != G_IO_STATUS_EOF) {
    reader->line++;
    if (status == G_IO_STATUS_ERROR || !read_line(reader, text->str, error))
      return FALSE;
  }
  if (count_wanted(reader) == 0)
    return FAIL(error, "the file ends without LUT_1D_SIZE or LUT_3D_SIZE");
  return count_read(reader) == count_wanted(reader) ||
         FAIL(error, "the file ends after %u of its %u entries", count_read(reader), count_wanted(reader));
}

/* Adobe's domain is that of the first table. Resolve gives each table a range of its own. */
static gboolean describe_stage(Reader *reader, Keyword size, LutStage *stage, GError **error)
{
  Keyword range = size == SIZE_1D ? RANGE_1D : RANGE_3D;
  gboolean is_first = size == SIZE_1D || !reader->lines[SIZE_1D], has_domain = is_first && !reader->lines[range];
  gboolean takes_video = is_first && reader->lines[VIDEO_IN];
  gdouble black = takes_video ? VIDEO_BLACK : 0, white = takes_video ? VIDEO_WHITE : 1;

  *stage =
      (LutStage){.size = (gfloat)reader->numbers[size][0], .first = is_first ? 0 : (gfloat)reader->numbers[SIZE_1D][0]};
  reader->line = has_domain ? MAX(reader->lines[DOMAIN_MIN], reader->lines[DOMAIN_MAX]) : reader->lines[range];
  for (gint c = 0; stage->size > 0 && c < 3; c++) {
    gdouble least = has_domain ? reader->numbers[DOMAIN_MIN][c] : reader->numbers[range][0];
    gdouble most = has_domain ? reader->numbers[DOMAIN_MAX][c] : reader->numbers[range][1];
    gdouble scale = 1 / (most - least);
    if (!(scale > 0 && scale < LARGEST_NUMBER))
      return FAIL(error, "the inputs go from %g to %g, but the first must be below the second", least, most);
    stage->scale.at[c] = (gfloat)((white - black) * scale);
    stage->offset.at[c] = (gfloat)((black - least) * scale);
  }
  return TRUE;
}

/* The last table's entries become code values, which must fit an int. */
static void finish_entries(const Reader *reader, const GstClcscLut *lut)
{
  gboolean gives_video = reader->lines[VIDEO_OUT] > 0;
  gdouble black = gives_video ? VIDEO_BLACK : 0, white = gives_video ? VIDEO_WHITE : 1;

  for (guint i = lut->cube.size > 0 ? (guint)lut->cube.first * LUT_ENTRY_FLOATS : 0; i < lut->entries->len; i++) {
    gfloat *value = &g_array_index(lut->entries, gfloat, i);
    *value = (gfloat)CLAMP((*value - black) / (white - black), -LARGEST_QUOTIENT, LARGEST_QUOTIENT);
  }
}

gboolean gst_clcsc_lut_read(GstClcscLut *lut, const char *path, GError **error)
{
  Reader reader = {.numbers = {[RANGE_1D] = {0, 1}, [RANGE_3D] = {0, 1}, [DOMAIN_MAX] = {1, 1, 1}},
                   .entries = g_array_new(FALSE, FALSE, sizeof(gfloat))};
  g_autoptr(GError) cause = NULL;

  *lut = (GstClcscLut){reader.entries};
  if (read_lines(&reader, path, &cause) && describe_stage(&reader, SIZE_1D, &lut->curves, &cause) &&
      describe_stage(&reader, SIZE_3D, &lut->cube, &cause)) {
    finish_entries(&reader, lut);
    return TRUE;
  }
  gst_clcsc_lut_clear(lut);
  g_autofree char *name = g_filename_display_name(path);
  g_autofree char *line = reader.line > 0 ? g_strdup_printf(" at line %u", reader.line) : g_strdup("");
  return FAIL(error, "The LUT file \"%s\" cannot be read%s: %s", name, line, cause->message);
}

void gst_clcsc_lut_clear(GstClcscLut *lut)
{
  g_clear_pointer(&lut->entries, g_array_unref);
  *lut = (GstClcscLut){0};
}
