#include "src/smv.h"
bool smv_faults(struct smv_work *work, GError **error) {
    return false;
}
