// Paths and folders.
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

// With forward slashes, and no "." or inner ".." parts. A drive letter makes a path absolute.
char *path_normalise(const char *path);

// The part after the last slash, borrowed from `path`.
const char *path_base(const char *path);

// The part of `path` below `folder`, borrowed from it; NULL when it lies elsewhere.
const char *path_below(const char *path, const char *folder);

// The length, with its slash, of the deepest folder that both paths are in; at most `most`.
size_t path_shared_folder(const char *first, const char *second, size_t most);

// With symbolic links resolved; NULL when nothing is there.
char *path_real(const char *path);

// Whether a glob, or a plain file or folder name, covers a relative path. Like a line of
// .gitignore, a pattern without a slash may match at any depth.
bool path_matches(const char *path, const char *pattern);

// Nanoseconds since the epoch, or 0 when nothing is there.
int64_t file_modified(const char *path);

// The regular files at most `depth` folders below `folder`, sorted; shallow ones win when there
// are more than `most` entries. Links to folders, hidden folders and node_modules are skipped.
GPtrArray *files_below(const char *folder, unsigned depth, size_t most);

// The same at any depth, in hidden folders too.
GPtrArray *files_all_below(const char *folder);

// Deletes a file or a whole folder, following no links.
void files_remove(const char *path);

bool folder_create(const char *path, GError **error);

// Has `write` fill a new file, which replaces `path` only once it is whole.
bool file_write(const char *path, void (*write)(FILE *file, const void *context),
                const void *context, GError **error);

// Whether the folder has any of the space-separated names.
bool folder_has(const char *folder, const char *names);

// Whether the file holds these bytes anywhere.
bool file_mentions(const char *path, const char *text);

// Replaces a file with some bytes, at once.
bool file_put(const char *path, const char *bytes, size_t length, int mode, GError **error);
