#include "cli/command.h"

#include "cli/terminal.h"
#include "deep/typed_finder.h"
#include "engine/device_crew.h"
#include "formats/scene_toml.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool find(const Invocation *invocation, double depth, Minibrot *found, Error *err)
{
    FindDesc desc = {.depth = depth, .crew = crew_open(invocation->device)};
    bool ok = any_finder_minibrot(&invocation->scene, &desc, terminal_monitor(), found, err);
    crew_destroy(desc.crew);
    return ok;
}

static bool run(const Invocation *invocation, Error *err)
{
    static const double depths[] = {1, 0.5, 0.75};
    int depth = 0;
    Minibrot found;
    if (!invocation_choice(invocation, "depth", &depth, err) ||
        !find(invocation, depths[depth], &found, err))
        return false;
    terminal_clear();
    char *text = scene_to_toml(&found.scene);
    printf("# period %" PRIu64 "\n%s%s%s", found.period,
           found.bulb ? "# a bulb on a larger component\n" : "",
           found.proved_lowest ? "" : "# not proved to be the lowest period in view\n", text);
    free(text);
    scene_release(&found.scene);
    return true;
}

static const Option options[] = {
    {"depth", "full|half|three-quarters",
     "how far down to go: patterns double half way to the minibrot, and again at three quarters",
     0},
    {0},
};

const Command find_command = {
    .name = "find",
    .usage = "[FILE] [options]",
    .summary = "print the scene that frames the lowest-period minibrot in view",
    .description = "Finds the nucleus of lowest period in the view, and prints the scene that "
                   "frames its minibrot or bulb. Comments give the period, and say if it is a "
                   "bulb. The centre has 15 digits more than the zoom needs.\n"
                   "Exits with status 1 if there is none.",
    .options = options,
    .takes_scene = true,
    .takes_device = true,
    .run = run,
};
