#include "support/oracle.h"
#include "support/survey.h"

#include "scene/scene_formula.h"

#include <stdlib.h>

#define SAMPLES 16

static void each_home_view_has_a_picture_and_agrees_with_the_oracle(void **state)
{
    for (int i = TUNED_FORMULA_COUNT; i < formula_count; i++) {
        Scene scene = test_scene("size=64x40 iterations=24");
        scene_go_to_formula(&scene, i);
        OracleSamples *samples = oracle_sample(&scene, SAMPLES);
        Survey got = survey(*state, PRECISION_SINGLE, &scene, (SurveyDesc){.slice_ms = 50});
        Verdict verdict = oracle_judge(samples, got.counts);
        if (verdict.wrong > 0 || verdict.judged < SAMPLES / 2 || !(verdict.spread >= 1))
            fail_msg("%s: %d wrong of %d, spread %g", formulas[i].name, verdict.wrong,
                     verdict.judged, verdict.spread);
        survey_release(&got);
        free(samples);
        scene_release(&scene);
    }
}

int run_device_tests(Device *device)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(each_home_view_has_a_picture_and_agrees_with_the_oracle, device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
