#include "calc/function.h"

#include "base/suggest.h"
#include "base/text.h"
#include "calc/packed_broadcast.h"
#include "calc/syntax.h"

static const Function *const families[] = {law_functions,    stack_functions, summary_functions,
                                           number_functions, table_functions, time_functions};

static const struct {
    ValueType type;
    const char *description;
} takings[] = {
    [TAKES_QUANTITY] = {VALUE_QUANTITY, "a number"},
    [TAKES_PLAIN] = {VALUE_QUANTITY, "a plain number"},
    [TAKES_TIME] = {VALUE_QUANTITY, "a time, such as 50 ms"},
    [TAKES_RATE] = {VALUE_QUANTITY, "a rate, such as 200/s"},
    [TAKES_INSTANT] = {VALUE_INSTANT, "an instant, such as instant(\"2027-01-02 14:05\")"},
    [TAKES_TEXT] = {VALUE_TEXT, "text in quotes"},
    [TAKES_TABLE] = {VALUE_TABLE, "a table"},
    [TAKES_PROFILE] = {VALUE_PROFILE, "a profile"},
};

const Function *function_at(size_t index) {
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        for (const Function *function = families[i]; function->name; function++)
            if (index-- == 0)
                return function;
    return NULL;
}

const Function *function_find(const char *name, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        for (const Function *function = families[i]; function->name; function++)
            if (*function->name == *name && g_str_equal(function->name, name))
                return function;
    if (!error)
        return NULL;
    g_auto(Suggester) names = suggester_for(name);
    for (size_t i = 0; function_at(i); i++)
        suggester_offer(&names, function_at(i)->name);
    fail(error, "there is no function \"%s\"%s", name, suggester_hint(&names));
    return NULL;
}

bool function_is_query(const Expression *node) {
    const Function *function = node->kind == SYNTAX_CALL ? function_find(node->word, NULL) : NULL;
    return function && function->example;
}

static size_t parameter_count(const Function *function) {
    size_t count = 0;
    while (function->parameters[count].name)
        count++;
    return count;
}

/* Fails at PLACE with the function's signature, and then COMPLAINT, which it takes. */
static bool refuse_call(const Function *function, Place place, char *complaint, GError **error) {
    g_autofree char *owned = complaint;
    g_autoptr(GString) usage = g_string_new(function->name);
    for (const Parameter *parameter = function->parameters; parameter->name; parameter++)
        g_string_append_printf(usage, "%s%s%s", parameter == function->parameters ? "(" : ", ",
                               parameter->name, parameter->optional ? "=" : "");
    return fail_at(error, place, "%s%s) %s", usage->str, function->variadic ? ", ..." : "", owned);
}

static bool bind_by_name(const Function *function, const Expression *argument, GPtrArray *bound,
                         GError **error) {
    g_auto(Suggester) names = suggester_for(argument->label);
    for (size_t i = 0; function->parameters[i].name; i++) {
        if (!g_str_equal(function->parameters[i].name, argument->label)) {
            suggester_offer(&names, function->parameters[i].name);
        } else if (bound->pdata[i]) {
            return fail_at(error, argument->label_place, "%s is given \"%s\" twice", function->name,
                           argument->label);
        } else {
            bound->pdata[i] = (void *)argument;
            return true;
        }
    }
    return fail_at(error, argument->label_place, "%s has no argument \"%s\"%s", function->name,
                   argument->label, suggester_hint(&names));
}

static bool bind_arguments(const Function *function, const Expression *node, GPtrArray *bound,
                           GError **error) {
    size_t count = parameter_count(function);
    for (size_t i = 0; i < node->parts->len; i++) {
        const Expression *argument = syntax_part(node, i);
        if (argument->label) {
            if (!bind_by_name(function, argument, bound, error))
                return false;
        } else if (i > 0 && syntax_part(node, i - 1)->label) {
            return refuse_call(function, argument->place,
                               g_strdup("needs a name for this argument, as it follows a named one"), error);
        } else if (i < count) {
            bound->pdata[i] = (void *)argument;
        } else if (function->variadic) {
            g_ptr_array_add(bound, (void *)argument);
        } else {
            return refuse_call(function, argument->place,
                               g_strdup_printf("takes only %zu argument%s", count, text_plural(count)),
                               error);
        }
    }
    for (size_t i = 0; i < count; i++)
        if (!bound->pdata[i] && !function->parameters[i].optional)
            return refuse_call(function, node->place,
                               g_strdup_printf("needs \"%s\"", function->parameters[i].name), error);
    return true;
}

GPtrArray *function_bind(const Function *function, const Expression *node, GError **error) {
    g_autoptr(GPtrArray) bound = g_ptr_array_new();
    g_ptr_array_set_size(bound, parameter_count(function));
    return bind_arguments(function, node, bound, error) ? g_steal_pointer(&bound) : NULL;
}

static bool suits(Takes takes, const Value *value) {
    if (takes == TAKES_ANYTHING)
        return true;
    if (!operand_may_be(value, takings[takes].type))
        return false;
    Unit unit;
    if (takes == TAKES_QUANTITY || takes == TAKES_INSTANT || !operand_unit(value, &unit))
        return true;
    return takes == TAKES_RATE ? unit.time == -1
                               : unit_same_dimension(unit, takes == TAKES_TIME ? UNIT_SECONDS : UNIT_NONE);
}

typedef struct {
    const Function *function;
    const GPtrArray *bound;
    const Expression *node;
    const Scope *scope;
} Binding;

static Value *check_and_call(const void *context, const Value *const *arguments, GError **error) {
    const Binding *binding = context;
    const Function *function = binding->function;
    for (size_t i = 0; i < binding->bound->len; i++) {
        const Parameter *parameter = &function->parameters[function->variadic ? 0 : i];
        const Expression *argument = binding->bound->pdata[i];
        if (argument && !suits(parameter->takes, arguments[i])) {
            fail_at(error, argument->place, "the \"%s\" of %s must be %s, but this is %s", parameter->name,
                    function->name, takings[parameter->takes].description, value_description(arguments[i]));
            return NULL;
        }
    }
    return function->call(&(Call){function, arguments, binding->bound->len, binding->node, binding->scope},
                          error);
}

static size_t given_count(const Binding *binding) {
    size_t count = binding->bound->len;
    while (count && !binding->bound->pdata[count - 1])
        count--;
    return count;
}

static double compute_packed(const void *context, double *x) {
    const Binding *binding = context;
    return binding->function->packed(x, given_count(binding));
}

static Value *evaluate_and_call(const Binding *binding, GError **error) {
    const Function *function = binding->function;
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func((GDestroyNotify)value_unref);
    for (size_t i = 0; i < binding->bound->len; i++) {
        const Expression *argument = binding->bound->pdata[i];
        g_autoptr(Value) value = argument ? syntax_evaluate(argument, binding->scope, error) : NULL;
        if (argument && !value)
            return NULL;
        bool wants_single = value && function->parameters[function->variadic ? 0 : i].takes != TAKES_ANYTHING;
        g_ptr_array_add(values, wants_single ? operand_single(value) : g_steal_pointer(&value));
    }
    const Value *const *arguments = (const Value *const *)values->pdata;
    if (function->packed)
        return packed_broadcast(check_and_call, binding, compute_packed, arguments, given_count(binding),
                                error);
    return function->elementwise ? operand_broadcast(check_and_call, binding, arguments, values->len, error)
                                 : check_and_call(binding, arguments, error);
}

Value *function_call(const Expression *node, const Scope *scope, GError **error) {
    const Function *function = function_find(node->word, error);
    Value *result = NULL;
    if (function && function->example) {
        result = function->call(&(Call){function, .node = node, .scope = scope}, error);
    } else if (function) {
        g_autoptr(GPtrArray) bound = function_bind(function, node, error);
        result = bound ? evaluate_and_call(&(Binding){function, bound, node, scope}, error) : NULL;
    }
    if (!result)
        error_locate(error, node->place);
    return result;
}
