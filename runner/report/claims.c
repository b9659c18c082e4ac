/* Rulings for people: each statement, its verdicts and their evidence. */
#include "analysis/claims/verdict.h"

static void add_statement(const struct ruling *ruling, struct document *document) {
    document_add(document, BLOCK_ITEMS, "%s%s", ruling->statement,
                 ruling->is_required ? "" : " (not required)");
}

static void add_judgement(const struct judgement *judgement, struct document *document) {
    static const enum tone tones[] = {TONE_GOOD, TONE_BAD, TONE_DOUBTFUL, TONE_QUIET};
    document_add_item(document,
                      (struct item){verdict_names[judgement->verdict], tones[judgement->verdict],
                                    judgement->group, judgement->evidence});
}

static void add_ruling(const struct ruling *ruling, struct document *document) {
    add_statement(ruling, document);
    EACH(judgement, ruling->judgements)
        add_judgement(judgement, document);
    if (!string_equal(ruling->test, ruling->statement))
        document_add(document, BLOCK_NOTE, "Test: %s", ruling->test);
}

/* One line for the groups where it holds, and evidence for the others that ran. */
static void add_brief_ruling(const struct ruling *ruling, struct document *document) {
    const struct judgement *first = ruling->judgements.items;
    string_list held = {0};
    bool any_ran = false;
    add_statement(ruling, document);
    EACH(judgement, ruling->judgements) {
        any_ran |= judgement->verdict != VERDICT_NOT_RUN;
        if (judgement->verdict == VERDICT_HOLDS)
            LIST_ADD(document->arena, held,
                     *judgement->group ? judgement->group : judgement->evidence);
        else if (judgement->verdict != VERDICT_NOT_RUN)
            add_judgement(judgement, document);
    }
    if (held.count)
        add_judgement(
            &(struct judgement){VERDICT_HOLDS, "", strings_join(document->arena, held, "; ")},
            document);
    if (!any_ran && first)
        add_judgement(&(struct judgement){VERDICT_NOT_RUN, "", first->evidence}, document);
}

void rulings_add(const struct rulings *rulings, bool is_brief, struct document *document) {
    if (rulings->all.count)
        document_add(document, BLOCK_HEADING, "Claims");
    EACH(ruling, rulings->all)
        (is_brief ? add_brief_ruling : add_ruling)(ruling, document);
}
