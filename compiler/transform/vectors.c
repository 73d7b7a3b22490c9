#include "transform/vectors.h"

#include "support/text.h"

Array *as_vectors(Arena *arena, const Array *array, int lanes) {
    Array *vectors = NEW(arena, Array);
    *vectors = *array;
    vectors->element.lanes = lanes;
    vectors->outside =
        array->outside ? retyped_node(arena, EXPRESSION_VECTOR, array->outside, vectors->element)
                       : NULL;
    return vectors;
}

Expression *lane_node(Arena *arena, Expression *vector, Expression *index) {
    bool is_fixed = is_constant(index);
    Expression *lane = new_node(arena, is_fixed ? EXPRESSION_SWIZZLE : EXPRESSION_LANE,
                                scalar_type(vector->type.scalar), vector->span, 2 - is_fixed,
                                (Expression *[]){vector, index});
    if (is_fixed) lane->lanes[0] = (int)integer_value(index);
    return finish_node(arena, lane);
}

Expression *fixed_lane(Arena *arena, Expression *vector, int64_t lane) {
    return lane_node(arena, vector, integer_node(arena, SCALAR_I64, vector->span, wide(lane)));
}

Expression *add_stand_in(Arena *arena, Pass *pass, const Stream *stream, const char *word,
                         Expression *first) {
    Variable *variable = NEW(arena, Variable);
    Range whole = scalar_range(first->type.scalar);
    *variable =
        (Variable){VARIABLE_VAR, stream->array->name, format(arena, "%s%s", stream->label, word),
                   first->type,  first->span,         .range = {whole, whole}};
    if (!stream->loaded) first = constant_node(arena, first->type, first->span, (Value){0});
    APPEND(arena, pass->body, declaration_of(arena, variable, first));
    return variable_node(arena, variable, first->span);
}

Statement *store_lanes(Arena *arena, Stream *stream, Expression *const *lanes) {
    Expression *target = stream_node(arena, stream, lanes[0]->span),
               *value = new_node(arena, EXPRESSION_VECTOR, target->type, target->span,
                                 target->type.lanes, lanes);
    return assignment_of(arena, target, finish_node(arena, value));
}
