/* Holds a spec to the limits on what it expands to, which a short text can exceed. */
#include "check/checker.h"

bool afford(Checker *checker, int64_t nodes, Span span) {
    checker->nodes += nodes;
    if (checker->nodes + NODES_PER_PROOF_STEP * checker->prover.spent <= MAX_SPEC_NODES)
        return true;
    report(
        checker->diagnostics, span,
        "with every generic instance and call written out, this spec is past the limit of %d nodes",
        MAX_SPEC_NODES);
    hint(checker->diagnostics, "split it into several specs");
    stop_reporting(checker->diagnostics);
    return false;
}

/* Each pass works out the lets before it again. */
static int64_t nodes_of_passes(const Syntax *items) {
    int64_t nodes = 0, lets = 0;
    for (int i = 0; i < items->parts.count; i++) {
        if (part(items, i)->kind == SYNTAX_LET) lets += part(items, i)->descendants;
        if (part(items, i)->kind == SYNTAX_FOR) nodes += nodes_of_passes(part(part(items, i), 1));
        if (part(items, i)->kind == SYNTAX_PASS) nodes += NODES_PER_SKELETON + lets;
    }
    return nodes;
}

bool afford_op(Checker *checker, const Syntax *op) {
    const Syntax *choices = part(op, 0) ? part(part(op, 0), 1) : NULL;
    int instances = choices && choices->parts.count <= MAX_INSTANCES ? choices->parts.count : 1;
    return afford(checker, instances * (op->descendants + nodes_of_passes(part(op, 2))),
                  op->word.span);
}

bool afford_items(Checker *checker, const Syntax *items, Span span) {
    return afford(checker, 1 + items->descendants + nodes_of_passes(items), span);
}

const char *line_of(Checker *checker, Span span) {
    checker->nodes += span.start / SCANNED_BYTES_PER_NODE;
    return line_text(checker->arena, span, checker->files.items[0]->source);
}

/* A vector's `bin` prints its sample once for each lane. */
int64_t printed_nodes(const Expression *node) {
    int64_t nodes = 1;
    for (int i = 0; i < node->operands.count; i++) nodes += printed_nodes(operand(node, i));
    return node->binning && !node->binning->computed ? nodes * node->type.lanes : nodes;
}

static int depth_of(const Expression *node, bool counts_lets) {
    int deepest = node && node->variable && counts_lets ? node->variable->formula_depth : 0;
    for (int i = 0; node && i < node->operands.count; i++) {
        int depth = depth_of(operand(node, i), counts_lets);
        if (depth > deepest) deepest = depth;
    }
    return deepest + (node && node->kind == EXPRESSION_BIN ? 2 : 1);
}

static void check_depth(Checker *checker, const Expression *node) {
    if (depth_of(node, false) <= MAX_CONVERTED_DEPTH) return;
    report(checker->diagnostics, node->span,
           "with its conversions written out, this expression is deeper than the limit of %d "
           "operations",
           MAX_CONVERTED_DEPTH);
    hint(checker->diagnostics, "name its parts with 'let'");
}

static void check_depths(Visitor *visitor, Statement *statement) {
    check_depth(visitor->context, statement->target);
    check_depth(visitor->context, statement->value);
    check_depth(visitor->context, statement->limit);
    for (int i = 0; statement->kind == STATEMENT_ARRAY && i < statement->array->values.count; i++)
        check_depth(visitor->context, statement->array->values.items[i]);
}

Measure measure_body(Checker *checker, Block body, Span span) {
    visit_block(&(Visitor){.statement = check_depths, .context = checker}, body);
    Measure measure = measure_block(body);
    if (measure.nodes > MAX_EXPANDED_NODES) {
        report(checker->diagnostics, span,
               "with its calls expanded, this is past the limit of %d operations",
               MAX_EXPANDED_NODES);
    } else if (measure.depth > MAX_REFERENCE_DEPTH) {
        report_call_depth(checker, span);
    } else if (measure.private_bytes > MAX_PRIVATE_BYTES) {
        report(checker->diagnostics, span,
               "with its calls expanded, this has %lld bytes of private arrays, past the limit of "
               "%d",
               (long long)measure.private_bytes, MAX_PRIVATE_BYTES);
        hint(checker->diagnostics, "each call has arrays of its own: make them smaller, call from "
                                   "one place in a 'for' loop, or use a 'temp' and another pass");
    } else {
        return measure;
    }
    return (Measure){0}; /* its callers need not say so again */
}

void measure_formula(Checker *checker, Variable *derived) {
    if (!derived->formula || is_launch_integer(derived)) return;
    derived->formula_depth = depth_of(derived->formula, true);
    if (derived->formula_depth <= MAX_FORMULA_DEPTH) return;
    report(checker->diagnostics, derived->span,
           "with the lets that it uses, '%s' is deeper than the limit of %d operations",
           derived->name, MAX_FORMULA_DEPTH);
    stop_reporting(checker->diagnostics);
}
