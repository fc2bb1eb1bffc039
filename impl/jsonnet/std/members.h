// The functions of std, by the file that holds them. members.c has their parameters.
#ifndef LOCKSTEP_JSONNET_STD_MEMBERS_H
#define LOCKSTEP_JSONNET_STD_MEMBERS_H

#include "jsonnet/runtime/runtime.h"

typedef jn_value jstd_function(jn_vm *vm, const jn_argument *arguments);

// arrays.c
jstd_function jstd_all, jstd_any, jstd_contains, jstd_count, jstd_deep_join, jstd_filter, jstd_filter_map,
    jstd_find, jstd_flat_map, jstd_flat_map_array, jstd_flatten_arrays, jstd_flatten_deep_array, jstd_foldl,
    jstd_foldr, jstd_join, jstd_lines, jstd_make_array, jstd_map, jstd_map_with_index, jstd_range,
    jstd_remove, jstd_remove_at, jstd_repeat, jstd_reverse, jstd_slice;

// encodings.c
jstd_function jstd_base64, jstd_base64_decode, jstd_base64_decode_bytes, jstd_decode_utf8, jstd_encode_utf8,
    jstd_escape_string_bash, jstd_escape_string_dollars, jstd_escape_string_json, jstd_escape_string_python,
    jstd_escape_string_xml, jstd_md5, jstd_sha1, jstd_sha256, jstd_sha3, jstd_sha512;

// format.c
jstd_function jstd_format;

// manifest_ini.c
jstd_function jstd_manifest_ini;

// manifest_json.c
jstd_function jstd_manifest_json, jstd_manifest_json_ex, jstd_manifest_json_minified;

// manifest_python.c
jstd_function jstd_manifest_python, jstd_manifest_python_vars;

// manifest_toml.c
jstd_function jstd_manifest_toml, jstd_manifest_toml_ex;

// manifest_xml.c
jstd_function jstd_manifest_xml_jsonml;

// manifest_yaml.c
jstd_function jstd_manifest_yaml_doc, jstd_manifest_yaml_stream;

// numbers.c
jstd_function jstd_abs, jstd_acos, jstd_asin, jstd_atan, jstd_atan2, jstd_avg, jstd_ceil, jstd_clamp,
    jstd_cos, jstd_deg2rad, jstd_exp, jstd_exponent, jstd_floor, jstd_hypot, jstd_is_decimal, jstd_is_even,
    jstd_is_integer, jstd_is_odd, jstd_log, jstd_log10, jstd_log2, jstd_mantissa, jstd_max, jstd_min,
    jstd_mod, jstd_modulo, jstd_pow, jstd_rad2deg, jstd_round, jstd_sign, jstd_sin, jstd_sqrt, jstd_sum,
    jstd_tan;

// objects.c
jstd_function jstd_get, jstd_map_with_key, jstd_merge_patch, jstd_object_fields, jstd_object_fields_all,
    jstd_object_fields_ex, jstd_object_flat_merge, jstd_object_has, jstd_object_has_all, jstd_object_has_ex,
    jstd_object_keys_values, jstd_object_keys_values_all, jstd_object_remove_key, jstd_object_values,
    jstd_object_values_all, jstd_prune;

// parse_integer.c
jstd_function jstd_parse_hex, jstd_parse_int, jstd_parse_octal;

// parse_json.c
jstd_function jstd_parse_json;

// parse_yaml.c
jstd_function jstd_parse_yaml;

// sets.c
jstd_function jstd_max_array, jstd_min_array, jstd_set, jstd_set_diff, jstd_set_inter, jstd_set_member,
    jstd_set_union, jstd_sort, jstd_uniq;

// strings.c
jstd_function jstd_ascii_lower, jstd_ascii_upper, jstd_char, jstd_codepoint, jstd_ends_with,
    jstd_equals_ignore_case, jstd_find_substr, jstd_is_empty, jstd_lstrip_chars, jstd_member,
    jstd_resolve_path, jstd_rstrip_chars, jstd_split, jstd_split_limit, jstd_split_limit_r, jstd_starts_with,
    jstd_str_replace, jstd_string_chars, jstd_strip_chars, jstd_substr, jstd_trim;

// values.c
jstd_function jstd_array_greater, jstd_array_greater_or_equal, jstd_array_less, jstd_array_less_or_equal,
    jstd_assert_equal, jstd_compare, jstd_compare_array, jstd_equals, jstd_ext_var, jstd_id, jstd_is_array,
    jstd_is_boolean, jstd_is_function, jstd_is_null, jstd_is_number, jstd_is_object, jstd_is_string,
    jstd_length, jstd_native, jstd_primitive_equals, jstd_to_string, jstd_trace, jstd_type, jstd_xnor,
    jstd_xor;

#endif
