/* Every point has a record, and so knows its place. */
typedef struct {
    global SELF(Fed) *records;
} SELF(Given);
typedef int SELF(State); /* empty */

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Fed) record) {
    given->records[ordinal_of(RANK, walk, at)] = record;
}
