// SQLite handles that close themselves, for databases that may come from a stranger.
#pragma once

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close_v2)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

// Never NULL; a failure shows in the first statement. Views and triggers, which could run for
// ever, are turned off.
sqlite3 *sql_open(const char *path, int flags);

// Binds one value for each letter of `types`: u a uint32_t, l an int64_t, t a string or NULL, b a
// pointer and a size_t. The values are borrowed. Returns NULL on failure; sqlite3_errmsg has the
// cause.
sqlite3_stmt *sql_prepare(sqlite3 *database, const char *statement, const char *types, ...);

// Resets a statement, binds values likewise and runs it to its end. `statement` may be NULL.
bool sql_run(sqlite3_stmt *statement, const char *types, ...);

// Steps to the next row. At the end, `*failed` is set if an error ended the rows.
bool sql_next(sqlite3_stmt *statement, bool *failed);

// A column's text, or "" for NULL.
const char *sql_text(sqlite3_stmt *statement, int column);

// Runs statements that take no values.
bool sql_exec(sqlite3 *database, const char *statements);

// Reads `pragma user_version`.
bool sql_version(sqlite3 *database, int *version);
