// libxml2's ICU headers clash with Foundation's copy of ICU in debug builds, and the writer needs none of them.
#include <libxml/xmlversion.h>
#undef LIBXML_ICU_ENABLED
#include <libxml/parser.h>
#include <libxml/xmlwriter.h>
