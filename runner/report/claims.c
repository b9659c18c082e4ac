/* Rulings for people: each statement, its verdicts and their evidence. */
#include "analysis/claims/verdict.h"

static void add_statement(const struct claim_result *result, struct document *document) {
    document_add(document, BLOCK_ITEMS, "%s%s", result->statement,
                 result->is_required ? "" : " (not required)");
}

static void add_verdict(const struct group_verdict *group, struct document *document) {
    static const enum tone tones[] = {TONE_GOOD, TONE_BAD, TONE_DOUBTFUL, TONE_QUIET};
    document_add_item(document, (struct item){verdict_names[group->verdict], tones[group->verdict],
                                              group->name, group->evidence});
}

static void add_claim(const struct claim_result *result, struct document *document) {
    add_statement(result, document);
    EACH(group, result->groups)
        add_verdict(group, document);
    if (!string_equal(result->test, result->statement))
        document_add(document, BLOCK_NOTE, "Test: %s", result->test);
}

/* One line for the groups where it holds, and evidence for the others that ran. */
static void add_brief_claim(const struct claim_result *result, struct document *document) {
    const struct group_verdict *first = result->groups.items;
    string_list held = {0};
    bool any_ran = false;
    add_statement(result, document);
    EACH(group, result->groups) {
        any_ran |= group->verdict != VERDICT_NOT_RUN;
        if (group->verdict == VERDICT_HOLDS)
            LIST_ADD(document->arena, held, *group->name ? group->name : group->evidence);
        else if (group->verdict != VERDICT_NOT_RUN)
            add_verdict(group, document);
    }
    if (held.count)
        add_verdict(
            &(struct group_verdict){VERDICT_HOLDS, "", strings_join(document->arena, held, "; ")},
            document);
    if (!any_ran && first)
        add_verdict(&(struct group_verdict){VERDICT_NOT_RUN, "", first->evidence}, document);
}

void claims_add(const struct claim_results *claims, bool is_brief, struct document *document) {
    if (claims->all.count)
        document_add(document, BLOCK_HEADING, "Claims");
    EACH(result, claims->all)
        (is_brief ? add_brief_claim : add_claim)(result, document);
}
