// What the reference's linter believes about std. It is not the truth: some members are missing, and some
// parameters and results are wrong. Each belief shows in its reports.
#include "jsonnet/lint/types.h"

enum { MOST_PARAMETERS = 4 };

// The functions that have each type of result, every one followed by a space. ? marks an optional parameter.
static const char *const signatures[] = {
    [JLINT_ANY] =
        "extVar(x) foldl(func,arr,init) foldr(func,arr,init) get(o,f,default?,inc_hidden?) join(sep,arr) "
        "mergePatch(target,patch) mod(a,b) parseJson(str) parseYaml(str) trace(str,rest) ",
    [JLINT_A_BOOLEAN] =
        "assertEqual(a,b) contains(arr,elem) endsWith(a,b) equalsIgnoreCase(str1,str2) isArray(v) "
        "isBoolean(v) isDecimal(x) isEmpty(str) isEven(x) isFunction(v) isInteger(x) isNumber(v) "
        "isObject(v) isOdd(x) isString(v) member(arr,x) objectHas(o,f) objectHasAll(o,f) "
        "objectHasEx(obj,fname,hidden) primitiveEquals(x,y) setMember(x,arr,keyF?) startsWith(a,b) "
        "xnor(x,y) xor(x,y) ",
    [JLINT_A_NUMBER] =
        "abs(n) acos(x) asin(x) atan(x) avg(arr) base64DecodeBytes(str) ceil(x) codepoint(str) cos(x) "
        "count(arr,x) exp(x) exponent(x) floor(x) length(x) log(x) mantissa(x) max(a,b) min(a,b) "
        "modulo(x,y) parseHex(str) parseInt(str) parseOctal(str) pow(x,n) round(x) sign(n) sin(x) sqrt(x) "
        "sum(arr) tan(x) ",
    [JLINT_A_STRING] =
        "asciiLower(str) asciiUpper(str) base64(input) base64Decode(str) char(n) decodeUTF8(arr) "
        "escapeStringBash(str_) escapeStringDollars(str_) escapeStringJson(str_) escapeStringPython(str) "
        "format(str,vals) lstripChars(str,chars) manifestIni(ini) manifestJson(value) "
        "manifestJsonMinified(value) manifestPython(v) "
        "manifestPythonVars(conf) manifestTomlEx(value,indent) manifestXmlJsonml(value) "
        "manifestYamlDoc(value,indent_array_in_object?,quote_keys?) md5(s) rstripChars(str,chars) sha1(s) "
        "sha256(s) sha3(s) sha512(s) strReplace(str,from,to) stringChars(str) stripChars(str,chars) "
        "substr(str,from,len) toString(a) trim(str) type(x) ",
    [JLINT_AN_ARRAY] =
        "$flatMapArray(func,arr) filter(func,arr) filterMap(filter_func,map_func,arr) flatMap(func,arr) "
        "flattenArrays(arrs) lines(arr) makeArray(sz,func) "
        "manifestYamlStream(value,indent_array_in_object?,c_document_end?,quote_keys?) map(func,arr) "
        "mapWithIndex(func,arr) maxArray(arr,keyF?,onEmpty?) minArray(arr,keyF?,onEmpty?) objectFields(o) "
        "objectFieldsAll(o) objectFieldsEx(obj,hidden) objectKeysValues(o) objectKeysValuesAll(o) "
        "objectValues(o) objectValuesAll(o) remove(arr,elem) removeAt(arr,i) repeat(what,count) "
        "reverse(arrs) set(arr,keyF?) setDiff(a,b,keyF?) setInter(a,b,keyF?) setUnion(a,b,keyF?) "
        "slice(indexable,index,end,step) sort(arr,keyF?) split(str,c) splitLimit(str,c,maxsplits) "
        "splitLimitR(str,c,maxsplits) uniq(arr,keyF?) ",
    [JLINT_NUMBERS] = "encodeUTF8(str) find(value,arr) findSubstr(pat,str) range(from,to) ",
    [JLINT_BOOLEANS] = "all(arr) any(arr) ",
    [JLINT_AN_OBJECT] = "$objectFlatMerge(x) mapWithKey(func,obj) objectRemoveKey(obj,key) prune(a) ",
    [JLINT_A_FUNCTION] = "native(x) ",
};

// Those in which v0.21.0 and v0.22.0 differ.
static const char *const older_signatures[LS_COUNT(signatures)] = {
    [JLINT_A_STRING] = "manifestJsonEx(value,indent) ",
};
static const char *const newer_signatures[LS_COUNT(signatures)] = {
    [JLINT_A_BOOLEAN] = "isNull(x) ",
    [JLINT_A_NUMBER] = "clamp(x,min,max) ",
    [JLINT_A_STRING] = "manifestJsonEx(value,indent,newline?,key_val_sep?) ",
};

static jlint_name *read_name(jlint *linter, const char **at) {
    lockstep_text name = ls_text(*at, strcspn(*at, "(,?)"));
    *at += name.length;
    return jlint_intern(linter, name);
}

// Reads the signature at `*at`, and returns the function's name and cell as a part of std.
static jlint_part read_function(jlint_graph *self, const char **at, uint32_t result) {
    jlint_part part = {.selector = JLINT_FIRST_FIELD + read_name(self->linter, at)->number,
                       .cell = jlint_new_cell(self)};
    jlint_variable *parameters = jlint_allocate(self->linter, MOST_PARAMETERS, sizeof *parameters);
    uint32_t count = 0;
    for (; *(*at)++ != ')'; count++) {
        parameters[count].name = read_name(self->linter, at);
        parameters[count].optional = **at == '?';
        *at += parameters[count].optional;
    }
    jlint_set_function(self, part.cell, parameters, count, result);
    jlint_type *type = &self->types.items[self->cells.items[part.cell].type];
    if (!type->fewest_arguments) type->fewest_arguments = count; // only here is that number right
    return part;
}

void jlint_make_std(jlint_graph *self) {
    JLINT_LIST(jlint_part) members = {0};
    const char *const *lists[] = {signatures,
                                  self->linter->options.next ? newer_signatures : older_signatures};
    for (size_t list = 0; list < LS_COUNT(lists); list++)
        for (uint32_t result = 0; result < LS_COUNT(signatures); result++)
            for (const char *at = lists[list][result]; at && *at; at++)
                JLINT_PUSH(self->linter, members) = read_function(self, &at, result);
    jlint_set_value(self, JLINT_STD, (jlint_type){JLINT_IS_OBJECT, .field_set = JLINT_STD});
    jlint_add_part(self, JLINT_STD, jlint_field_selector(self->linter, LS_TEXT("thisFile")), JLINT_A_STRING);
    for (size_t i = 0; i < members.count; i++)
        jlint_add_part(self, JLINT_STD, members.items[i].selector, members.items[i].cell);
}
