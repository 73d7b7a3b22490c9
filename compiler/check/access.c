/* Reads and stores of arrays: the rules that keep a pass from racing or reading unset memory. */
#include "check/checker.h"

Array *array_named(Checker *checker, const Syntax *syntax) {
    Symbol *symbol = syntax->kind == SYNTAX_NAME ? lookup(checker, syntax->word.text) : NULL;
    if (symbol) resolve_constant(checker, symbol, syntax->span);
    return symbol ? symbol->array : NULL;
}

bool check_indices(Checker *checker, const Array *array, const Syntax *element,
                   Expressions *indices) {
    SyntaxList list = element->kind == SYNTAX_INDEX ? part(element, 1)->parts : (SyntaxList){0};
    const Syntax *name = element->kind == SYNTAX_INDEX ? part(element, 0) : element;
    const Symbol *symbol = name->kind == SYNTAX_NAME ? lookup(checker, name->word.text) : NULL;
    bool sound = !is_error(array->element);
    for (int i = 0; symbol && i < symbol->leading.count; i++)
        APPEND(checker->arena, *indices, symbol->leading.items[i]);
    int rank = array->rank - indices->count;
    for (int i = 0; i < list.count; i++) {
        Expression *index = check_index(checker, list.items[i], is_periodic(array->border));
        sound = sound && !is_error(index->type);
        APPEND(checker->arena, *indices, index);
    }
    if (list.count == rank || is_error(array->element)) return sound;
    report(checker->diagnostics, element->span, "'%s' takes %d %s, not %d",
           written(checker, name->span), rank, rank == 1 ? "index" : "indices", list.count);
    if (list.count == 1 && element->span.source->text[element->span.end] == '[')
        hint(checker->diagnostics, "indices share one pair of brackets, as in %s[y, x]",
             array->name);
    return false;
}

bool covers_axis(Checker *checker, const Array *array, const Pattern *pattern, int axis) {
    const Pass *pass = checker->frame->pass;
    Expression *extent = array->extents[axis];
    if (pattern->grid_axis[axis] != FIXED_AXIS)
        return !(pass->is_ragged && pattern->grid_axis[axis] == pass->rank - 1) &&
               same_extent(&checker->prover, extent, pass->bounds[pattern->grid_axis[axis]]);
    return is_constant(extent) && pattern->constant[axis] >= 0 &&
           pattern->constant[axis] < integer_value(extent);
}

bool is_own_point(Checker *checker, const Array *array, Expressions indices, Pattern *pattern) {
    if (!pattern_of(indices, pattern)) return false;
    int next = 0;
    for (int axis = 0; axis < array->rank; axis++) {
        if (pattern->grid_axis[axis] != FIXED_AXIS && pattern->grid_axis[axis] != next++)
            return false;
        if (!covers_axis(checker, array, pattern, axis)) return false;
    }
    return next == checker->frame->pass->rank;
}

const char *own_point_text(Checker *checker, const Array *array) {
    const Pass *pass = checker->frame->pass;
    Strings names = {0};
    for (int axis = 0; axis < pass->rank; axis++)
        APPEND(checker->arena, names, pass->grid[axis]->name);
    return pass->rank
               ? format(checker->arena, "%s[%s]", array->name, join(checker->arena, names, ", "))
               : array->name;
}

static void remember(Span *first, Span span) {
    if (!first->source) *first = span;
}

static Expression *streamed_element(Checker *checker, Array *array, Pattern pattern, Span span) {
    Pass *pass = checker->frame->pass;
    Stream *stream = NULL;
    for (int i = 0; i < pass->streams.count; i++)
        if (pass->streams.items[i]->array->index == array->index &&
            same_pattern(&pass->streams.items[i]->pattern, &pattern, array->rank))
            stream = pass->streams.items[i];
    if (!stream && pass->streams.count == MAX_STREAMS) {
        report(checker->diagnostics, span,
               "this pass is past the limit of %d elements at its own point", MAX_STREAMS);
        return failure(checker, span);
    }
    if (!stream) {
        stream = NEW(checker->arena, Stream);
        const char *label =
            array->rank == pass->rank ? array->label : claim_label(checker, array->name, false);
        *stream = (Stream){.array = array,
                           .pattern = pattern,
                           .label = label,
                           .index = pass->streams.count,
                           .fixed = !map_get(&checker->frame->stored_names, array->name)};
        APPEND(checker->arena, pass->streams, stream);
    }
    return stream_node(checker->arena, stream, span);
}

static const char *part_key(Arena *arena, const Stream *stream, bool axes_only) {
    const char *key = axes_only ? "axes" : "part";
    for (int axis = 0; axis < stream->array->rank; axis++)
        key = format(arena, "%s %d:%lld", key, stream->pattern.grid_axis[axis],
                     axes_only ? 0 : (long long)stream->pattern.constant[axis]);
    return key;
}

static bool was_written(const Checker *checker, const Stream *stream) {
    const Usage *usage = usage_of(checker, stream->array);
    return usage->complete || map_get(&usage->written, part_key(checker->arena, stream, false));
}

static bool always_stored(const Checker *checker, const Stream *stream) {
    return checker->frame->flow.stored_lanes[stream->index] ==
           (1 << stream->array->element.lanes) - 1;
}

static void report_unset(Checker *checker, const Array *array, Span span) {
    if (array->reducer) {
        report(checker->diagnostics, span, "'%s' is read before its result is ready", array->name);
        hint(checker->diagnostics,
             "read it in a later pass than the one that feeds it, such as 'each { ... }'");
    } else {
        report(checker->diagnostics, span, "'%s' is read before it has been stored on every path",
               array->name);
        if (array->role == ROLE_OUT)
            hint(checker->diagnostics, "declare it 'inout' to start from its content");
    }
    hint_at_loop(checker, array);
}

void note_stream_read(Checker *checker, Stream *stream, Span span) {
    remember(&usage_of(checker, stream->array)->read_at, span);
    if (always_stored(checker, stream)) return;
    stream->loaded = true;
    if (!was_written(checker, stream)) report_unset(checker, stream->array, span);
}

bool note_whole_read(Checker *checker, Array *array, Span span) {
    if (is_error(array->element)) return false;
    if (array->role == ROLE_CONSTANT || array->role == ROLE_PRIVATE) return true;
    if (!checker->frame->pass || checker->frame->in_formula) {
        report(checker->diagnostics, span,
               "'%s' is on the device, so it cannot be read before the launch", array->name);
        hint(checker->diagnostics, "only the body of a pass can read it");
        return false;
    }
    Usage *usage = usage_of(checker, array);
    remember(&usage->read_at, span);
    remember(&usage->read_elsewhere_at, span);
    if (!usage->complete && !usage->stored_at.source) report_unset(checker, array, span);
    return true;
}

static Expression *element_node(Checker *checker, Array *array, Expressions indices, Span span,
                                bool needs_proof) {
    Expression *node = new_node(checker->arena, EXPRESSION_READ, array->element, span,
                                indices.count, indices.items);
    node->array = array;
    node->proven = check_bounds(checker, array, indices, needs_proof);
    return finish_node(checker->arena, node);
}

static Expression *read_element(Checker *checker, Array *array, const Syntax *element) {
    Expressions indices = {0};
    Pattern pattern;
    if (!check_indices(checker, array, element, &indices)) return failure(checker, element->span);
    bool in_body = is_of_op(array) && checker->frame->pass && !checker->frame->in_formula;
    if (in_body && !usage_of(checker, array)->owned_at.source &&
        is_own_point(checker, array, indices, &pattern)) {
        Expression *node = streamed_element(checker, array, pattern, element->span);
        if (node->stream) note_stream_read(checker, node->stream, element->span);
        return node;
    }
    bool is_stored = in_body && is_written(array) && !array->reducer &&
                     map_get(&checker->frame->stored_names, array->name);
    if (is_stored && checker->prover.absurdity)
        return constant_node(checker->arena, array->element, element->span, (Value){0});
    if (is_stored && owns(checker, array, indices)) {
        Expression *node = owned_element(checker, array, indices, element->span, false);
        if (node->array) note_owned_read(checker, node);
        return node;
    }
    if (!note_whole_read(checker, array, element->span)) return failure(checker, element->span);
    /* A read that can never run needs no proof, and is left out. */
    if (checker->prover.absurdity && !array->border &&
        !check_bounds(checker, array, indices, false))
        return constant_node(checker->arena, array->element, element->span, (Value){0});
    return element_node(checker, array, indices, element->span, !array->border);
}

Expression *check_read(Checker *checker, Array *array, const Syntax *element) {
    return widen_half(checker, read_element(checker, array, element), array->format);
}

Expression *check_store(Checker *checker, Array *array, const Syntax *element) {
    Expressions indices = {0};
    Pattern pattern;
    if (is_error(array->element) || !may_store(checker, array, element->span) ||
        !check_indices(checker, array, element, &indices))
        return failure(checker, element->span);
    if (array->role == ROLE_PRIVATE) {
        for (int axis = 0; checker->prover.absurdity && axis < array->rank; axis++)
            indices.items[axis] = integer_node(checker->arena, SCALAR_I64, element->span, wide(0));
        return element_node(checker, array, indices, element->span, true);
    }
    bool is_stream = !usage_of(checker, array)->owned_at.source &&
                     is_own_point(checker, array, indices, &pattern);
    if (!is_stream && !owns(checker, array, indices)) {
        explain_store(checker, array, indices, element->span);
        return failure(checker, element->span);
    }
    Expression *node = is_stream ? streamed_element(checker, array, pattern, element->span)
                                 : owned_element(checker, array, indices, element->span, true);
    if (node->stream) node->stream->stored = true;
    usage_of(checker, array)->stored = array;
    remember(&usage_of(checker, array)->stored_at, element->span);
    return node;
}

void report_race(Checker *checker, const Array *array, Span read) {
    report(checker->diagnostics, read, "this pass stores into '%s', so it can use '%s' only %s",
           array->name, array->name,
           usage_of(checker, array)->owned_at.source ? "in the line or block that a point owns"
                                                     : "at its own point");
    note(checker->diagnostics, usage_of(checker, array)->stored_at,
         "another point may or may not have stored this yet, which is a race");
    hint(checker->diagnostics,
         "store into a second array: an 'out', or a 'temp' that a later pass copies back");
}

static void note_written(Arena *arena, Usage *usage, const Stream *stream) {
    map_claim(arena, &usage->written, part_key(arena, stream, false));
    int parts = ++*map_counter(arena, &usage->written, part_key(arena, stream, true));
    double needed = 1;
    for (int axis = 0; axis < stream->array->rank; axis++)
        if (stream->pattern.grid_axis[axis] == FIXED_AXIS)
            needed *= (double)integer_value(stream->array->extents[axis]);
    usage->complete = parts == needed;
}

static void finish_stream(Checker *checker, Stream *stream) {
    const Array *array = stream->array;
    Usage *usage = usage_of(checker, array);
    const Pass *pass = checker->frame->pass;
    for (int i = 0; i < pass->streams.count; i++)
        if (pass->streams.items[i]->array == array &&
            !same_axes(&pass->streams.items[i]->pattern, &stream->pattern, array->rank))
            report_race(checker, array, usage->stored_at);
    if (usage->read_elsewhere_at.source) report_race(checker, array, usage->read_elsewhere_at);
    stream->loaded = stream->loaded || !always_stored(checker, stream);
    if (was_written(checker, stream)) {
        if (stream->loaded && array->is_image)
            report(checker->diagnostics, usage->stored_at,
                   "a pass that stores into the image '%s' cannot also keep or read what it held",
                   array->name);
        return;
    }
    if (!always_stored(checker, stream) && !usage->faulty) {
        report(checker->diagnostics, usage->stored_at, "'%s' is not stored whole on every path",
               array->name);
        hint(checker->diagnostics, "store it in every branch, or first give it a default%s",
             array->role == ROLE_OUT ? "; or declare it 'inout' to keep the other elements" : "");
    }
    note_written(checker->arena, usage, stream);
}

void finish_stores(Checker *checker) {
    const Pass *pass = checker->frame->pass;
    for (int i = 0; i < pass->streams.count; i++)
        if (pass->streams.items[i]->stored &&
            !(pass->owned >> pass->streams.items[i]->array->index & 1))
            finish_stream(checker, pass->streams.items[i]);
}
