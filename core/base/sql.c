#include "base/sql.h"

#include <stdint.h>

sqlite3 *sql_open(const char *path, int flags) {
    sqlite3 *database = NULL;
    sqlite3_open_v2(path, &database, flags, NULL);
    sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_busy_timeout(database, 30 * 1000);
    return database;
}

static bool bind_values(sqlite3_stmt *statement, const char *types, va_list values) {
    int status = SQLITE_OK;
    for (int place = 1; *types && status == SQLITE_OK; types++, place++) {
        if (*types == 'u') {
            uint32_t number = va_arg(values, uint32_t);
            status = sqlite3_bind_int64(statement, place, number);
        } else if (*types == 'l') {
            status = sqlite3_bind_int64(statement, place, va_arg(values, int64_t));
        } else if (*types == 't') {
            status = sqlite3_bind_text(statement, place, va_arg(values, const char *), -1,
                                       SQLITE_STATIC);
        } else {
            const void *bytes = va_arg(values, const void *);
            status =
                sqlite3_bind_blob64(statement, place, bytes, va_arg(values, size_t), SQLITE_STATIC);
        }
    }
    return status == SQLITE_OK;
}

sqlite3_stmt *sql_prepare(sqlite3 *database, const char *statement, const char *types, ...) {
    g_autoptr(sqlite3_stmt) prepared = NULL;
    if (sqlite3_prepare_v2(database, statement, -1, &prepared, NULL) != SQLITE_OK)
        return NULL;
    va_list values;
    va_start(values, types);
    bool bound = bind_values(prepared, types, values);
    va_end(values);
    return bound ? g_steal_pointer(&prepared) : NULL;
}

bool sql_run(sqlite3_stmt *statement, const char *types, ...) {
    if (!statement)
        return false;
    sqlite3_reset(statement);
    va_list values;
    va_start(values, types);
    bool bound = bind_values(statement, types, values);
    va_end(values);
    return bound && sqlite3_step(statement) == SQLITE_DONE;
}

bool sql_next(sqlite3_stmt *statement, bool *failed) {
    int status = statement ? sqlite3_step(statement) : SQLITE_ERROR;
    *failed |= status != SQLITE_ROW && status != SQLITE_DONE;
    return status == SQLITE_ROW;
}

const char *sql_text(sqlite3_stmt *statement, int column) {
    const unsigned char *text = sqlite3_column_text(statement, column);
    return text ? (const char *)text : "";
}

bool sql_exec(sqlite3 *database, const char *statements) {
    return sqlite3_exec(database, statements, NULL, NULL, NULL) == SQLITE_OK;
}

bool sql_version(sqlite3 *database, int *version) {
    g_autoptr(sqlite3_stmt) row = sql_prepare(database, "pragma user_version", "");
    bool failed = false;
    *version = sql_next(row, &failed) ? sqlite3_column_int(row, 0) : 0;
    return !failed;
}
