// The constructs that are lists: arrays, objects, comprehension clauses, parameters, arguments and locals.
#include "jsonnet/syntax/parse.h"

static bool close_bindings(jast_parser *self, size_t base, jast_bindings *bindings) {
    bindings->items = jast_close_list(self, base, sizeof(jast_binding), &bindings->count);
    return bindings->items;
}

static bool parse_name(jast_parser *self, jast_binding *binding, const char *context) {
    if (!jast_at(self, JAST_TOKEN_NAME)) return jast_fail_expecting(self, JAST_TOKEN_NAME, context);
    binding->range = jast_take(self);
    binding->name = jast_spelling(self, binding->range);
    return true;
}

static bool parse_value(jast_parser *self, jast_binding *binding) {
    if (!(binding->value = jast_parse_expression(self))) return false;
    binding->range.end = binding->value->range.end;
    return true;
}

// "(" [name ["=" expression] {"," name ["=" expression]} [","]] ")"
jast_node *jast_parse_parameters(jast_parser *self, const char *noun) {
    jast_node *function = jast_new_node(self, JAST_FUNCTION, JAST_SIZE_WITH(function), jast_take(self));
    if (!function) return NULL;
    size_t base = self->pending.length;
    for (bool separated = true; !jast_accept(self, JAST_TOKEN_CLOSE_PAREN);) {
        if (!separated) {
            jast_fail_at(self, &self->lexer.token, "Expected a comma before next %s parameter, got %t", noun);
            return NULL;
        }
        jast_binding parameter = {0};
        if (!parse_name(self, &parameter, " while parsing parameter")) return NULL;
        if (jast_at_sign(self, JAST_SIGN_ASSIGN)) {
            jast_take(self);
            self->depth++; // a default lies in a list inside its function, and so takes twice the stack
            if (!parse_value(self, &parameter)) return NULL;
            self->depth--;
        }
        ls_buffer_append(&self->pending, &parameter, sizeof parameter);
        separated = jast_accept(self, JAST_TOKEN_COMMA);
    }
    return close_bindings(self, base, &function->function.parameters) ? function : NULL;
}

// Passes `name =` if that comes next, and returns the name.
__attribute__((noinline)) static lockstep_text accept_argument_name(jast_parser *self) {
    jast_lexer before = self->lexer;
    uint32_t after = before.token.range.end;
    if (!jast_at(self, JAST_TOKEN_NAME) || after == before.length) return (lockstep_text){0};
    char next = before.text[after];
    if (next == '.' || next == ',' || next == ')') return (lockstep_text){0};
    jast_take(self);
    if (jast_at_sign(self, JAST_SIGN_ASSIGN)) {
        jast_take(self);
        return jast_spelling(self, before.token.range);
    }
    self->lexer = before;
    return (lockstep_text){0};
}

// [[name "="] expression {"," [name "="] expression} [","]]
bool jast_parse_arguments(jast_parser *self, jast_bindings *arguments) {
    size_t base = self->pending.length;
    for (bool separated = true, named = false; !jast_at(self, JAST_TOKEN_CLOSE_PAREN);) {
        if (!separated) return jast_fail(self, "Expected a comma before next function argument, got %t");
        jast_token first = self->lexer.token;
        jast_binding argument = {.name = accept_argument_name(self), .range = first.range};
        if (!parse_value(self, &argument)) return false;
        if (named && !argument.name.length)
            return jast_fail_at(self, &first, "Positional argument after a named argument is not allowed",
                                NULL);
        named = argument.name.length;
        ls_buffer_append(&self->pending, &argument, sizeof argument);
        separated = jast_accept(self, JAST_TOKEN_COMMA);
    }
    return close_bindings(self, base, arguments);
}

// Parses the value of a binding or field, as the body of `function` if there is one.
static bool parse_body(jast_parser *self, jast_node *function, jast_binding *binding) {
    if (!parse_value(self, binding)) return false;
    if (!function) return true;
    function->sugared = true;
    function->range = binding->range;
    function->function.body = binding->value;
    binding->value = function;
    return true;
}

// name [parameters] "=" expression
static bool parse_local(jast_parser *self, jast_scope *scope, jast_binding *local) {
    jast_token name = self->lexer.token;
    if (!parse_name(self, local, "") || !jast_declare(self, scope, JAST_VARIABLES, local->name, &name))
        return false;
    jast_node *function = NULL;
    if (jast_at(self, JAST_TOKEN_OPEN_PAREN) && !(function = jast_parse_parameters(self, "function")))
        return false;
    if (!jast_at_sign(self, JAST_SIGN_ASSIGN)) return jast_fail(self, "Expected operator = but got %t");
    jast_take(self);
    return parse_body(self, function, local);
}

// local {"," local} ";"
bool jast_parse_locals(jast_parser *self, jast_bindings *locals) {
    size_t base = self->pending.length;
    jast_scope scope = {.base = self->names.length};
    do {
        jast_binding local = {0};
        if (!parse_local(self, &scope, &local)) return false;
        ls_buffer_append(&self->pending, &local, sizeof local);
    } while (jast_accept(self, JAST_TOKEN_COMMA));
    self->names.length = scope.base;
    if (!jast_accept(self, JAST_TOKEN_SEMICOLON)) return jast_fail(self, "Expected , or ; but got %t");
    return close_bindings(self, base, locals);
}

// "for" name "in" expression {"for" name "in" expression | "if" expression}, up to `closer`
__attribute__((noinline)) static bool parse_clauses(jast_parser *self, jast_token_kind closer,
                                                    jast_bindings *clauses) {
    size_t base = self->pending.length;
    while (!jast_at(self, closer)) {
        bool is_for = jast_at(self, JAST_TOKEN_FOR);
        if (!is_for && !jast_at(self, JAST_TOKEN_IF))
            return jast_fail_at(self, &self->lexer.token,
                                "Expected for, if or \"%s\" after for clause, got: %t",
                                closer == JAST_TOKEN_CLOSE_BRACE ? "}" : "]");
        uint32_t begin = jast_take(self).begin;
        jast_clause clause = {0};
        if (is_for && (!parse_name(self, &clause, "") || !jast_expect(self, JAST_TOKEN_IN))) return false;
        if (!parse_value(self, &clause)) return false;
        clause.range.begin = begin;
        ls_buffer_append(&self->pending, &clause, sizeof clause);
    }
    if (!close_bindings(self, base, clauses)) return false;
    // Everything in the comprehension now lies that much deeper.
    self->deepest += clauses->count;
    return self->deepest <= self->max_depth || ls_meter_stop(self->arena->meter, LOCKSTEP_STOP_DEPTH);
}

// Starts measuring the depth of an array or object, and returns what close_collection needs.
static size_t open_collection(jast_parser *self) {
    size_t deepest = self->deepest;
    self->deepest = self->depth;
    return deepest;
}

static jast_node *close_collection(jast_parser *self, jast_node *node, size_t deepest) {
    if (self->deepest < deepest) self->deepest = deepest;
    node->range.end = jast_take(self).end;
    return node;
}

// "[" [expression {"," expression} [","]] "]" | "[" expression [","] clauses "]"
jast_node *jast_parse_array(jast_parser *self) {
    jast_node *array = jast_new_node(self, JAST_ARRAY, JAST_SIZE_WITH(array), jast_take(self));
    if (!array) return NULL;
    size_t base = self->pending.length, deepest = open_collection(self);
    for (bool separated = true, first = true; !jast_at(self, JAST_TOKEN_CLOSE_BRACKET); first = false) {
        if (!separated) {
            jast_fail(self, "Expected a comma before next array element");
            return NULL;
        }
        jast_node *item = jast_parse_expression(self);
        if (!item) return NULL;
        ls_buffer_append(&self->pending, &item, sizeof(jast_node *));
        separated = jast_accept(self, JAST_TOKEN_COMMA);
        if (first && jast_at(self, JAST_TOKEN_FOR)) {
            array->kind = JAST_ARRAY_FOR;
            if (!parse_clauses(self, JAST_TOKEN_CLOSE_BRACKET, &array->array.clauses)) return NULL;
        }
    }
    array->array.items = jast_close_list(self, base, sizeof(jast_node *), &array->array.count);
    return array->array.items ? close_collection(self, array, deepest) : NULL;
}

// name | string | "[" expression "]"
static bool parse_field_name(jast_parser *self, jast_member *field) {
    if (jast_at(self, JAST_TOKEN_NAME)) {
        field->name = jast_spelling(self, jast_take(self));
        return true;
    }
    if (jast_at(self, JAST_TOKEN_STRING)) {
        field->kind = JAST_MEMBER_QUOTED;
        if (!(field->key = jast_parse_string(self))) return false;
        field->name = field->key->text;
        return true;
    }
    if (!jast_accept(self, JAST_TOKEN_OPEN_BRACKET))
        return jast_fail(self, "Unexpected: %t while parsing field definition");
    field->kind = JAST_MEMBER_COMPUTED;
    return (field->key = jast_parse_expression(self)) && jast_expect(self, JAST_TOKEN_CLOSE_BRACKET);
}

// field-name [parameters] ["+"] (":" | "::" | ":::") expression
static bool parse_field(jast_parser *self, jast_scope *scope, jast_member *field) {
    jast_token first = self->lexer.token;
    if (!parse_field_name(self, field)) return false;
    jast_node *method = NULL;
    if (jast_at(self, JAST_TOKEN_OPEN_PAREN) && !(method = jast_parse_parameters(self, "method")))
        return false;

    if (!jast_at(self, JAST_TOKEN_OPERATOR)) return jast_fail_expecting(self, JAST_TOKEN_OPERATOR, "");
    int sign = self->lexer.token.detail;
    if (sign < JAST_SIGN_COLON || sign > JAST_SIGN_PLUS_THREE_COLONS)
        return jast_fail(self, "Expected one of :, ::, :::, +:, +::, +:::, got: %d");
    jast_take(self);
    field->plus = sign >= JAST_SIGN_PLUS_COLON;
    field->visibility = sign - (field->plus ? JAST_SIGN_PLUS_COLON : JAST_SIGN_COLON);
    if (field->plus && method)
        return jast_fail_at(self, &first, "Cannot use +: syntax sugar in a method: %d", NULL);

    if (field->kind != JAST_MEMBER_COMPUTED) {
        bool has_escapes = field->key && first.detail <= JAST_SINGLE_QUOTED && !first.plain;
        lockstep_text name = has_escapes ? jast_token_text(self, &first) : field->name;
        if (!jast_declare(self, scope, JAST_FIELDS, name, &first)) return false;
    }

    jast_binding binding = {.range = first.range};
    if (!parse_body(self, method, &binding)) return false;
    field->value = binding.value;
    field->range = binding.range;
    return true;
}

// field | "local" local | "assert" expression [":" expression]
static bool parse_member(jast_parser *self, jast_scope *scope, jast_member *member) {
    if (jast_accept(self, JAST_TOKEN_LOCAL)) {
        jast_binding local = {0};
        if (!parse_local(self, scope, &local)) return false;
        *member = (jast_member){
            .kind = JAST_MEMBER_LOCAL, .name = local.name, .value = local.value, .range = local.range};
        return true;
    }
    if (!jast_at(self, JAST_TOKEN_ASSERT)) return parse_field(self, scope, member);
    member->kind = JAST_MEMBER_ASSERT;
    member->range = jast_take(self);
    if (!(member->key = jast_parse_expression(self))) return false;
    if (jast_at_sign(self, JAST_SIGN_COLON)) {
        jast_take(self);
        if (!(member->value = jast_parse_expression(self))) return false;
    }
    member->range.end = (member->value ? member->value : member->key)->range.end;
    return true;
}

static bool check_comprehension(jast_parser *self, const jast_node *object) {
    const jast_member *field = NULL;
    size_t fields = 0;
    for (size_t i = 0; i < object->object.count; i++) {
        const jast_member *member = &object->object.members[i];
        if (member->kind == JAST_MEMBER_ASSERT)
            return jast_fail(self, "Object comprehension cannot have asserts");
        if (member->kind == JAST_MEMBER_LOCAL) continue;
        field = member;
        fields++;
    }
    if (fields != 1) return jast_fail(self, "Object comprehension can only have one field");
    if (field->visibility != JAST_INHERIT)
        return jast_fail(self, "Object comprehensions cannot have hidden fields");
    return field->kind == JAST_MEMBER_COMPUTED ||
           jast_fail(self, "Object comprehensions can only have [e] fields");
}

// "{" [member {"," member} [","]] [clauses] "}"
jast_node *jast_parse_object(jast_parser *self) {
    jast_node *object = jast_new_node(self, JAST_OBJECT, JAST_SIZE_WITH(object), jast_take(self));
    if (!object) return NULL;
    size_t base = self->pending.length, deepest = open_collection(self);
    jast_scope scope = {.base = self->names.length};
    for (bool separated = true; !jast_at(self, JAST_TOKEN_CLOSE_BRACE) && !jast_at(self, JAST_TOKEN_FOR);) {
        if (!separated) {
            jast_fail(self, "Expected a comma before next field");
            return NULL;
        }
        jast_member member = {0};
        if (!parse_member(self, &scope, &member)) return NULL;
        ls_buffer_append(&self->pending, &member, sizeof member);
        separated = jast_accept(self, JAST_TOKEN_COMMA);
    }
    self->names.length = scope.base;
    object->object.members = jast_close_list(self, base, sizeof(jast_member), &object->object.count);
    if (!object->object.members) return NULL;
    if (jast_at(self, JAST_TOKEN_FOR)) {
        object->kind = JAST_OBJECT_FOR;
        if (!check_comprehension(self, object) ||
            !parse_clauses(self, JAST_TOKEN_CLOSE_BRACE, &object->object.clauses))
            return NULL;
    }
    return close_collection(self, object, deepest);
}
