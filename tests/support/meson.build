# SPDX-License-Identifier: LGPL-2.1-or-later
# The reference in doubles and the imitations of real sources. The benchmark checks its frames with them too.
reference_sources = files('frame.c', 'hdr.c', 'picture.c', 'reference.c', 'resample.c', 'sources.c')
