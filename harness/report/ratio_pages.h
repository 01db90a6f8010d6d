/* The page of a history or of a comparison. */
#ifndef HARNESS_REPORT_RATIO_PAGES_H
#define HARNESS_REPORT_RATIO_PAGES_H

#include "harness/report/document.h"
#include "harness/report/ratios.h"

/* Fills the document, and ends with document_write. */
bool ratio_page_write(struct document *document, const struct ratios *ratios, struct error *error);

#endif
