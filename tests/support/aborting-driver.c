/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An OpenCL driver that takes the process down as soon as it is loaded. */
#include <stdlib.h>

__attribute__((constructor)) static void on_load(void)
{
  abort();
}
