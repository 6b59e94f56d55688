/* The tree is typeset twice: with its names, and with their values. Each piece reports how tightly it binds,
 * and its parent puts it in parentheses only if that is too loose for the place. */
#include "calc/working.h"

#include "base/text.h"
#include "calc/function.h"
#include "calc/syntax.h"
#include "model/format.h"

#include <string.h>

typedef enum {
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_SIGN,
    BINDS_PRODUCT,
    BINDS_FRACTION, /* also a number with a unit, and a power: whole, except under an exponent */
    BINDS_ATOM,
} Binding;

typedef struct {
    const Scope *scope;
    bool with_values;
    const Function *law;        /* whose formula is being set, or NULL */
    const GPtrArray *arguments; /* of that law */
    bool in_argument;           /* a formula repeats its arguments, so a law among them is not spelled out */
} Setting;

static const struct {
    const char *typed, *shown;
} signs[] = {{"-", "−"}, {"*", "×"}, {"<=", "≤"}, {">=", "≥"}, {"==", "="}, {"!=", "≠"}};

static Binding set_node(GString *out, const Expression *node, Setting setting);

static void set_operator(GString *out, const char *typed) {
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (g_str_equal(typed, signs[i].typed))
            typed = signs[i].shown;
    if (g_ascii_isalpha(*typed))
        markup_printf(out, "<mtext class=\"word\">%s</mtext>", typed);
    else
        markup_printf(out, "<mo>%s</mo>", typed);
}

/* As one element. */
static void set_part(GString *out, const Expression *node, Setting setting, Binding loosest) {
    g_autoptr(GString) part = g_string_new(NULL);
    bool grouped_by_law = setting.law && node->bracketed && loosest > BINDS_OR;
    bool fenced = set_node(part, node, setting) < loosest || grouped_by_law;
    bool tall = strstr(part->str, "<mfrac>") != NULL;
    const char *fence = tall ? "<mo>" : "<mo stretchy=\"false\">";
    if (fenced)
        g_string_append_printf(out, "<mrow>%s(</mo>%s%s)</mo></mrow>", fence, part->str, fence);
    else
        g_string_append_printf(out, "<mrow>%s</mrow>", part->str);
}

static Binding set_quantity(GString *out, const Quantity *quantity) {
    QuantityText text = quantity_text(quantity);
    bool negative = *text.number == '-';
    markup_printf(out, "<mn>%s%s</mn>", negative ? "−" : "", text.number + negative);
    if (*text.unit)
        markup_printf(out, "<mtext class=\"unit\">%s%s</mtext>", text.gap, text.unit);
    return negative ? BINDS_SIGN : *text.unit ? BINDS_FRACTION : BINDS_ATOM;
}

static Binding set_value(GString *out, const Value *value) {
    if (value->type == VALUE_QUANTITY)
        return set_quantity(out, &value->quantity);
    g_autofree char *text = format_value(value);
    markup_printf(out,
                  value->type == VALUE_TEXT   ? "<mtext>“%s”</mtext>"
                  : value->type == VALUE_LIST ? "<mtext>[%s]</mtext>"
                                              : "<mtext>%s</mtext>",
                  text);
    return BINDS_ATOM;
}

/* A number keeps the digits and the unit that its author chose. */
static Binding set_literal(GString *out, const Expression *node) {
    if (node->literal->type != VALUE_QUANTITY || g_str_equal(node->word, "inf"))
        return set_value(out, node->literal);
    size_t digits = strspn(node->word, "0123456789._eE+-");
    g_autofree char *number = g_strdelimit(g_strndup(node->word, digits), "_", ',');
    g_autofree char *unit = g_strchug(g_strdup(node->word + digits));
    markup_printf(out, "<mn>%s</mn>", number);
    if (*unit)
        markup_printf(out, "<mtext class=\"unit\">%s%s</mtext>", strchr("%/", *unit) ? "" : "\u00A0", unit);
    return *unit ? BINDS_FRACTION : BINDS_ATOM;
}

static Binding set_source(GString *out, const Expression *node) {
    g_autofree char *source =
        node->kind == SYNTAX_NAME ? g_strdup(node->word) : g_strndup(node->source, node->length);
    markup_printf(out, "<mi>%s</mi>", source);
    return BINDS_ATOM;
}

static Binding set_items(GString *out, const Expression *node, Setting setting, const char *fences) {
    g_string_append_printf(out, "<mrow><mo stretchy=\"false\">%c</mo>", fences[0]);
    for (size_t i = 0; i < node->parts->len; i++) {
        const Expression *part = syntax_part(node, i);
        if (i > 0)
            set_operator(out, ",");
        if (part->label)
            markup_printf(out, "<mi>%s</mi><mo lspace=\"0\">:</mo>", part->label);
        set_part(out, part, setting, BINDS_OR);
    }
    g_string_append_printf(out, "<mo stretchy=\"false\">%c</mo></mrow>", fences[1]);
    return BINDS_ATOM;
}

static const Expression *argument_named(Setting setting, const char *name) {
    for (size_t i = 0; setting.law->parameters[i].name; i++)
        if (g_str_equal(setting.law->parameters[i].name, name))
            return setting.arguments->pdata[i];
    return NULL;
}

static bool has_arguments(const Expression *formula, Setting setting) {
    for (size_t i = 0; i < formula->parts->len; i++)
        if (!has_arguments(syntax_part(formula, i), setting))
            return false;
    return formula->kind != SYNTAX_NAME || argument_named(setting, formula->word);
}

/* The formula that suits the arguments of the law being set, or NULL. */
static Expression *formula_for(Setting setting) {
    for (size_t i = 0; i < G_N_ELEMENTS(setting.law->formulas) && setting.law->formulas[i]; i++) {
        g_autoptr(Expression) formula = expression_parse(setting.law->formulas[i], (Place){0}, NULL);
        if (has_arguments(formula, setting))
            return g_steal_pointer(&formula);
    }
    return NULL;
}

/* A name, a field, or whatever else is put in as one value. */
static Binding set_reference(GString *out, const Expression *node, Setting setting) {
    g_autoptr(Value) value = setting.with_values ? expression_evaluate(node, setting.scope, NULL) : NULL;
    if (value && value->type != VALUE_RECORD && value->type != VALUE_TABLE && value->type != VALUE_PROFILE)
        return set_value(out, value);
    if (node->kind != SYNTAX_CALL)
        return set_source(out, node);
    markup_printf(out, "<mi>%s</mi>", node->word);
    return set_items(out, node, setting, "()");
}

static Binding set_call(GString *out, const Expression *node, Setting setting) {
    const Function *function = function_find(node->word, NULL);
    g_autoptr(GPtrArray) arguments = function ? function_bind(function, node, NULL) : NULL;
    if (!arguments || function->example)
        return set_source(out, node);
    Setting within = {setting.scope, setting.with_values, function, arguments, false};
    g_autoptr(Expression) formula = setting.in_argument ? NULL : formula_for(within);
    if (formula)
        return set_node(out, formula, within);
    bool is_root = g_str_equal(node->word, "sqrt");
    if (is_root || g_str_equal(node->word, "abs")) {
        g_string_append(out, is_root ? "<msqrt>" : "<mrow><mo>|</mo>");
        set_part(out, syntax_part(node, 0), setting, BINDS_OR);
        g_string_append(out, is_root ? "</msqrt>" : "<mo>|</mo></mrow>");
        return is_root ? BINDS_FRACTION : BINDS_ATOM;
    }
    bool of_numbers = function->elementwise ? function->parameters[0].takes != TAKES_PROFILE
                                            : function->variadic && arguments->len > 1;
    if (!of_numbers)
        return set_reference(out, node, setting);
    markup_printf(out, "<mi>%s</mi>", node->word);
    return set_items(out, node, setting, "()");
}

static Binding set_stacked(GString *out, const Expression *node, Setting setting) {
    bool is_power = *node->word == '^';
    g_string_append(out, is_power ? "<msup>" : "<mfrac>");
    set_part(out, syntax_part(node, 0), setting, is_power ? BINDS_ATOM : BINDS_OR);
    set_part(out, syntax_part(node, 1), setting, BINDS_OR);
    g_string_append(out, is_power ? "</msup>" : "</mfrac>");
    return BINDS_FRACTION;
}

static Binding set_infix(GString *out, const Expression *node, Setting setting, Binding binding) {
    bool is_chain = node->kind == SYNTAX_COMPARISON;
    /* A leading minus may stand bare; one after an operator may not. */
    Binding left = is_chain ? BINDS_SUM : MIN(binding, BINDS_SIGN);
    Binding right = is_chain ? BINDS_SUM : binding == BINDS_SUM ? BINDS_PRODUCT : binding;
    set_part(out, syntax_part(node, 0), setting, left);
    for (size_t i = 1; i < node->parts->len; i++) {
        set_operator(out, is_chain ? syntax_part(node, i)->label : node->word);
        set_part(out, syntax_part(node, i), setting, right);
    }
    return binding;
}

static Binding set_node(GString *out, const Expression *node, Setting setting) {
    if (setting.law && node->kind == SYNTAX_NAME)
        return set_node(out, argument_named(setting, node->word),
                        (Setting){setting.scope, setting.with_values, .in_argument = true});
    if (setting.in_argument && setting.with_values && node->kind == SYNTAX_ARITHMETIC)
        return set_reference(out, node, setting);
    switch (node->kind) {
    case SYNTAX_LITERAL:
        return set_literal(out, node);
    case SYNTAX_LIST:
    case SYNTAX_RECORD:
        return set_items(out, node, setting, node->kind == SYNTAX_LIST ? "[]" : "{}");
    case SYNTAX_CALL:
        return set_call(out, node, setting);
    case SYNTAX_NEGATION:
    case SYNTAX_NOT:
        set_operator(out, node->word);
        set_part(out, syntax_part(node, 0), setting, BINDS_PRODUCT);
        return node->kind == SYNTAX_NOT ? BINDS_NOT : BINDS_SIGN;
    case SYNTAX_ARITHMETIC:
        if (strchr("/^", *node->word))
            return set_stacked(out, node, setting);
        return set_infix(out, node, setting, *node->word == '*' ? BINDS_PRODUCT : BINDS_SUM);
    case SYNTAX_COMPARISON:
        return set_infix(out, node, setting, BINDS_COMPARISON);
    case SYNTAX_LOGIC:
        return set_infix(out, node, setting, g_str_equal(node->word, "or") ? BINDS_OR : BINDS_AND);
    default:
        return set_reference(out, node, setting);
    }
}

static void append_step(GString *html, const char *role, bool follows, const GString *step) {
    g_string_append_printf(html, "%s<math class=\"working-%s\" displaystyle=\"true\">%s%s</math>",
                           follows ? " " : "", role, follows ? "<mo form=\"infix\" lspace=\"0\">=</mo>" : "",
                           step->str);
}

/* Maths cannot wrap, so a long FORMULA that is only the expression as it was typed is set as text. */
static void append_formula(GString *html, bool follows, const GString *formula,
                           const Expression *expression) {
    enum { LONGEST_UNWRAPPED_BYTES = 60 };
    g_autoptr(GString) typed = g_string_new("<mrow>");
    set_source(typed, expression);
    if (expression->length <= LONGEST_UNWRAPPED_BYTES ||
        !g_string_equal(formula, g_string_append(typed, "</mrow>"))) {
        append_step(html, "step", follows, formula);
        return;
    }
    g_autofree char *source = g_strndup(expression->source, expression->length);
    markup_printf(html, "%s<code>%s</code>", follows ? " = " : "", source);
}

void working_append(GString *html, const char *name, const Expression *expression, const Scope *scope,
                    const Value *result) {
    g_autoptr(GString) formula = g_string_new(NULL);
    g_autoptr(GString) numbers = g_string_new(NULL);
    g_autoptr(GString) answer = g_string_new(NULL);
    set_part(formula, expression, (Setting){.scope = scope}, BINDS_SUM);
    set_part(numbers, expression, (Setting){scope, .with_values = true}, BINDS_SUM);
    g_string_append(answer, "<mrow>");
    set_value(answer, result);
    g_string_append(answer, "</mrow>");

    bool follows = name && *name;
    if (follows)
        markup_printf(html, "<math class=\"working-name\"><mi>%s</mi></math>", name);
    if (!g_string_equal(formula, answer)) {
        append_formula(html, follows, formula, expression);
        follows = true;
    }
    if (result->type != VALUE_UNAVAILABLE && !g_string_equal(numbers, formula) &&
        !g_string_equal(numbers, answer))
        append_step(html, "step", true, numbers);
    append_step(html, "result", follows, answer);
}
