#include "check/prover.h"

#include "ir/node.h"

#include <stdlib.h>

/* These keep the cost of a proof constant, so checking stays linear in the size of a spec. */
enum { STEP_BUDGET = 4000, MAX_PROOF_DEPTH = 120, MAX_CONSEQUENCES = 6, MAX_CONDITION_PARTS = 64 };

int new_atom(Prover *prover, Range range) {
    Atom *atom = NEW(prover->arena, Atom);
    atom->range = range;
    APPEND(prover->arena, prover->atoms, atom);
    return prover->atoms.count - 1;
}

static Atom *last_atom(const Prover *prover, Linear form) {
    return prover->atoms.items[linear_last(form).atom];
}

static Fact *file_fact(Prover *prover, Linear claim) {
    if (claim.unknown || !claim.count) return NULL;
    Atom *atom = last_atom(prover, claim);
    Fact *fact = NEW(prover->arena, Fact);
    *fact = (Fact){.claim = linear_reduce(claim), .next = atom->facts};
    atom->facts = fact;
    return fact;
}

void define_fact(Prover *prover, Linear claim, Linear premise, Linear other_premise) {
    Fact *fact = file_fact(prover, claim);
    if (!fact) return;
    fact->premises[0] = premise;
    fact->premises[1] = other_premise;
}

static bool same_direction(Linear left, Linear right) {
    return (linear_last(left).factor > 0) == (linear_last(right).factor > 0);
}

/* A sum of positive multiples of two forms, in which their common last atom cancels. */
static Linear eliminate(Linear left, Linear right) {
    return linear_combine(left, llabs(linear_last(right).factor), right,
                          llabs(linear_last(left).factor));
}

/* The end of the atom's range that makes the form's last term smallest, as a claim. */
static Linear range_bound(const Prover *prover, Linear form) {
    Range range = last_atom(prover, form)->range;
    Linear atom = linear_atom(linear_last(form).atom);
    if (linear_last(form).factor > 0) return linear_subtract(atom, linear_constant(range.low));
    return linear_subtract(linear_constant(range.high), atom);
}

static bool search(Prover *prover, Linear goal, int depth);
static void assume_parts(Prover *prover, Expression *condition, bool holds, int *parts, int depth);

static bool premises_hold(Prover *prover, const Fact *fact, int depth) {
    return search(prover, fact->premises[0], depth + 1) &&
           search(prover, fact->premises[1], depth + 1);
}

/* The goal fails only if `-goal - 1 >= 0`: show that this and the claim cannot both hold. */
static bool search_with(Prover *prover, Linear goal, Linear claim, int depth) {
    Linear absurd = eliminate(linear_offset(linear_scale(goal, -1), -1), claim);
    return search(prover, linear_offset(linear_scale(absurd, -1), -1), depth + 1);
}

static bool search_cases(Prover *prover, Linear goal, int depth) {
    const Atom *atom = last_atom(prover, goal);
    Term term = goal.terms[--goal.count];
    bool proved = atom->cases[0];
    for (int i = 0; i < 2 && proved; i++) {
        const Fact *mark = prover->assumed;
        int parts = MAX_CONDITION_PARTS;
        if (atom->condition) assume_parts(prover, atom->condition, i == 0, &parts, depth + 1);
        proved = search(prover, linear_combine(goal, 1, *atom->cases[i], term.factor), depth + 1);
        retract(prover, mark);
    }
    return proved;
}

static bool holds_by_ranges(const Prover *prover, Linear goal) {
    Wide least = goal.constant;
    for (int i = 0; i < goal.count; i++) {
        Range range = prover->atoms.items[goal.terms[i].atom]->range;
        int64_t factor = goal.terms[i].factor;
        least = wide_add(least, wide_multiply(wide(factor), factor > 0 ? range.low : range.high));
    }
    return wide_sign(least) >= 0;
}

static bool search(Prover *prover, Linear goal, int depth) {
    if (goal.unknown) return false;
    if (holds_by_ranges(prover, goal)) return true;
    if (!goal.count || --prover->steps < 0 || depth > MAX_PROOF_DEPTH) return false;
    prover->spent++;
    goal = linear_reduce(goal);
    for (const Fact *fact = last_atom(prover, goal)->facts; fact && --prover->steps > 0;
         fact = fact->next)
        if (same_direction(goal, fact->claim) && premises_hold(prover, fact, depth) &&
            search_with(prover, goal, fact->claim, depth))
            return true;
    return search_cases(prover, goal, depth) ||
           search_with(prover, goal, range_bound(prover, goal), depth);
}

bool prove(Prover *prover, Linear goal) {
    prover->steps = STEP_BUDGET;
    return search(prover, goal, 0);
}

/* A new bound and the opposite bounds of its atom say something about earlier atoms: `i < n` and
 * `i >= 0` give `n >= 1`. */
static void assume_with_consequences(Prover *prover, Linear claim, int *consequences, int depth) {
    if (claim.unknown || holds_by_ranges(prover, claim) || (*consequences)-- < 0) return;
    Fact *added = file_fact(prover, claim);
    if (!added) return;
    added->earlier = prover->assumed;
    prover->assumed = added;
    claim = added->claim;
    assume_with_consequences(prover, eliminate(claim, range_bound(prover, linear_scale(claim, -1))),
                             consequences, depth);
    for (const Fact *fact = added->next; fact && *consequences > 0 && --prover->steps > 0;
         fact = fact->next)
        if (!same_direction(claim, fact->claim) && premises_hold(prover, fact, depth))
            assume_with_consequences(prover, eliminate(claim, fact->claim), consequences, depth);
}

static void assume_claim(Prover *prover, Linear claim, int depth) {
    int consequences = MAX_CONSEQUENCES;
    assume_with_consequences(prover, claim, &consequences, depth);
}

void assume(Prover *prover, Linear claim) {
    prover->steps = STEP_BUDGET;
    assume_claim(prover, claim, 0);
}

static void assume_comparison(Prover *prover, Expression *condition, bool holds, int depth) {
    Linear above = linear_subtract(linear_of(prover, operand(condition, 0)),
                                   linear_of(prover, operand(condition, 1)));
    Linear below = linear_scale(above, -1);
    Opcode code = condition->operation->code;
    if (code == OP_EQUAL || code == OP_UNEQUAL) {
        if ((code == OP_EQUAL) == holds) {
            assume_claim(prover, above, depth);
            assume_claim(prover, below, depth);
        } else if (search(prover, above, depth)) {
            assume_claim(prover, linear_offset(above, -1), depth);
        } else if (search(prover, below, depth)) {
            assume_claim(prover, linear_offset(below, -1), depth);
        }
        return;
    }
    bool strict = (code == OP_LESS || code == OP_GREATER) == holds;
    bool greater = (code == OP_GREATER || code == OP_AT_LEAST) == holds;
    assume_claim(prover, linear_offset(greater ? above : below, strict ? -1 : 0), depth);
}

static void assume_parts(Prover *prover, Expression *condition, bool holds, int *parts, int depth) {
    if ((*parts)-- <= 0 || condition->type.lanes != 1) return;
    if (is_constant(condition) && (integer_value(condition) != 0) != holds && !prover->absurdity) {
        Fact *absurdity = NEW(prover->arena, Fact);
        absurdity->earlier = prover->assumed;
        prover->absurdity = prover->assumed = absurdity;
    }
    if (condition->kind == EXPRESSION_VARIABLE && condition->variable->value)
        assume_parts(prover, condition->variable->value, holds, parts, depth);
    if (condition->kind != EXPRESSION_OPERATION) return;
    Opcode code = condition->operation->code;
    if (code == OP_NOT) {
        assume_parts(prover, operand(condition, 0), !holds, parts, depth);
    } else if (holds ? code == OP_AND || code == OP_BIT_AND : code == OP_OR || code == OP_BIT_OR) {
        assume_parts(prover, operand(condition, 0), holds, parts, depth);
        assume_parts(prover, operand(condition, 1), holds, parts, depth);
    } else if (code >= OP_LESS && code <= OP_UNEQUAL && is_integer(operand(condition, 0)->type)) {
        assume_comparison(prover, condition, holds, depth);
    }
}

void assume_condition(Prover *prover, Expression *condition, bool holds) {
    int parts = MAX_CONDITION_PARTS;
    prover->steps = STEP_BUDGET;
    assume_parts(prover, condition, holds, &parts, 0);
}

void linearize_condition(Prover *prover, Expression *condition) {
    const Fact *mark = prover->assumed;
    int steps = prover->steps;
    for (int holds = 1; holds >= 0; holds--) {
        int parts = MAX_CONDITION_PARTS;
        prover->steps = 0;
        assume_parts(prover, condition, holds, &parts, 0);
        retract(prover, mark);
    }
    prover->steps = steps;
}

Prover suspend_proofs(Prover *prover) {
    Prover suspended = *prover;
    *prover = (Prover){prover->arena, .identities = prover->identities, .spent = prover->spent};
    return suspended;
}

void resume_proofs(Prover *prover, Prover suspended) {
    suspended.identities = prover->identities;
    suspended.spent = prover->spent;
    *prover = suspended;
}

/* Definitions are filed when their atom is made, before any assumption about it, so the latest
 * assumption always heads its atom's list. */
void retract(Prover *prover, const Fact *mark) {
    for (; prover->assumed != mark; prover->assumed = prover->assumed->earlier)
        if (prover->assumed == prover->absurdity) prover->absurdity = NULL;
        else last_atom(prover, prover->assumed->claim)->facts = prover->assumed->next;
}
