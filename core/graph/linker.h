#pragma once

#include "graph/program.h"

// Adds the edges that the files' flows give: their own links, and those from joining up their
// names. The graph has its nodes, in the order of their places.
void link_files(Graph *graph, const Program *program, const index_vec *files);
