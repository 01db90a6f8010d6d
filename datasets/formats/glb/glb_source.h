/* What a .glb takes from the file that a rig came from. */
#ifndef DATASETS_FORMATS_GLB_GLB_SOURCE_H
#define DATASETS_FORMATS_GLB_GLB_SOURCE_H

#include "datasets/formats/gltf/gltf_import.h"

/* That file, read again. Zeroed if there is none. */
struct glb_source {
    const char *path;
    struct rig rig;
    struct model_notes notes;
    uint32_t *points;         /* the written rig's vertex for each of `rig`; NULL if they agree */
    struct gltf_import *gltf; /* NULL for other formats */
};

#endif
