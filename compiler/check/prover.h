/* Proves inequalities between integers, from facts about unknowns ("atoms").
 *
 * An atom is defined by earlier atoms only, and each fact is filed under its latest atom. To show
 * that a form is at least 0, the prover replaces its latest atom by one of that atom's bounds and
 * goes on, until a constant is left. Failure means "not proved", never "false". */
#ifndef KSPEC_CHECK_PROVER_H
#define KSPEC_CHECK_PROVER_H

#include "check/linear.h"
#include "ir/ir.h"
#include "support/map.h"

/* `claim >= 0`, whenever both premises are at least 0. */
typedef struct Fact {
    Linear claim, premises[2];
    struct Fact *next; /* about the same atom */
    struct Fact *earlier; /* assumed before it */
} Fact;

typedef struct Atom {
    Range range;
    Fact *facts;
    const Linear *cases[2]; /* if set, the atom equals one of them */
    Expression *condition; /* if set, it holds in the first case and fails in the second */
} Atom;

typedef struct Prover {
    Arena *arena;
    LIST(Atom *) atoms;
    Map known; /* key -> number of an atom or of a value */
    int identities;
    int pass; /* arrays change between passes */
    Fact *assumed;
    const Fact
        *absurdity; /* while it is assumed, a constant condition keeps the code from running */
    int steps; /* left for the current proof */
    int64_t spent; /* steps in all proofs */
} Prover;

/* prover.c */
int new_atom(Prover *prover, Range range);
/* A fact that holds wherever the claim's latest atom exists. */
void define_fact(Prover *prover, Linear claim, Linear premise, Linear other_premise);
/* A fact that holds until `retract` is given an earlier value of `prover->assumed`. */
void assume(Prover *prover, Linear claim);
void assume_condition(Prover *prover, Expression *condition, bool holds);
/* Gives atoms to the parts of a condition, and assumes nothing. */
void linearize_condition(Prover *prover, Expression *condition);
void retract(Prover *prover, const Fact *mark);
/* A function or a constant is checked once for all its uses, so it may rely on nothing that holds
 * at the first. Returns what `resume_proofs` needs. */
Prover suspend_proofs(Prover *prover);
void resume_proofs(Prover *prover, Prover suspended);
bool prove(Prover *prover, Linear goal);

/* symbolic.c: the linear forms of a body's expression, which may wrap, and of a formula. */
Linear linear_of(Prover *prover, Expression *node);
Linear linear_of_formula(Prover *prover, Expression *formula);
/* Equal numbers mean equal values. */
int identify(Prover *prover, Expression *node);
/* Whether the node itself may have another value each time that a body reads it. */
bool can_change(const Expression *node);
bool same_extent(Prover *prover, Expression *left, Expression *right);

/* rows.c */
/* Learns what follows from an array of the current op having this extent. */
void assume_extent(Prover *prover, Expression *extent);
/* The facts that such extents give a new atom, which is the product of the two factors. */
void define_row_start(Prover *prover, Linear product, Linear left, Linear right);

#endif
