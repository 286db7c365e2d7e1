#include "base/memory.h"
#include "model/modifiers.h"
#include "support/support.h"

Test(modifiers_file, version_1_opens_whole_and_is_written_back_unchanged)
{
    const char *sample = source_path("tests/samples/modifiers-v1.txt");
    mapopt_modifiers *modifiers;
    mapopt_error error;
    assert_ok(mapopt_modifiers_read(sample, &modifiers, &error), error);
    const mapopt_modifiers expected = {
        175, 0.05, {1.25, 0.9, 1, 1.01, 0.8, 1.1, 0, 2, 1.5, 0.75, 1.3}};
    cr_assert_arr_eq(modifiers, &expected, sizeof expected);
    const char *copy = scratch_path("copy.txt");
    assert_ok(mapopt_modifiers_write(modifiers, copy, &error), error);
    cr_assert_str_eq(file_text(copy), file_text(sample));
    mapopt_modifiers_destroy(modifiers);
}

Test(modifiers_file, a_bad_file_is_refused_with_its_line_and_cause)
{
    static const char *const cases[][2] = {
        {"cooling 1\n", "m.txt:1: the file must start with 'mapopt-modifiers 1'"},
        {"mapopt-modifiers 2\n", "version 2 needs a newer mapopt"},
        {"mapopt-modifiers 1\n\nColing 1\n", "m.txt:3: unknown name 'Coling'"},
        {"mapopt-modifiers 1\nCOOLING = 2.5\n", "m.txt:2: cooling must be from 0 to 2, not 2.5"},
        {"mapopt-modifiers 1\ncooling 0,5\n", "with a decimal point, not '0,5'"},
        {"mapopt-modifiers 1\ncooling 1\ncooling 1\n", "m.txt:3: cooling is given twice"},
        {"mapopt-modifiers 1\nproposals 1\n", "the file ends without accepts"},
    };
    for (size_t i = 0; i < MO_COUNT(cases); i++) {
        mapopt_modifiers *modifiers;
        mapopt_error error;
        cr_assert_eq(mapopt_modifiers_read(scratch_file("m.txt", cases[i][0]), &modifiers, &error),
                     MAPOPT_ERROR_INPUT);
        assert_contains(error.message, cases[i][1]);
    }
}
