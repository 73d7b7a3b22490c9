#include "workbench/commands/commands.h"

#define ASSUMED                                                                                    \
    "Arguments are those of `kspec run`, but no file is written. Inputs that are left out are\n"   \
    "random, and missing sizes and scalars get values that are then shown.\n"

static const Command commands[] = {
    {"devices", "", "list each device, its limits and features, and the default", "",
     "kspec devices", "", list_devices},
    {"run", "SPEC [OP] [NAME=VALUE]...", "run an op on files, and write or show its results",
     "An input    a picture, .npy or CSV file; numbers, as in v=1,2,3; zeros; or random\n"
     "An output   a .png, .npy, .csv or .svg file; with none it is shown in the terminal\n"
     "An inout    its input, and then again for the output: v=before.npy v=after.npy\n"
     "A scalar    a number, or one for each lane: gain=1.5 tint=255,200,120\n"
     "A size      a number, where no input fixes it: h=800 w=1200\n"
     "\n"
     "A generic op is named with its type, as in multiply_f32.\n",
     "kspec run histogram.kspec rgb pixels=photo.png counts=out.npy", "--global --local", run_op},
    {"verify", "SPEC [OP] [NAME=VALUE]...", "compare ops with their C reference",
     "Each op runs on random and edge-case data, at awkward sizes, on slices, in both kernel\n"
     "families and in several layouts. A failure shows the smallest case found, and exits\n"
     "with 1. NAME=VALUE holds a size or a scalar fixed. The reference is compiled by $CC,\n"
     "or else by cc. With --seconds it goes on to further cases, for that long on each op.\n",
     "kspec verify histogram.kspec rgb", "--seconds", verify_ops},
    {"bench", "SPEC [OP] [NAME=VALUE]...", "time each pass, against the device's bandwidth",
     ASSUMED "It launches the op for 1 second by default, and at most 1000 times.\n",
     "kspec bench filter.kspec sobel h=4096 w=4096", "--json --seconds --global --local", bench_op},
    {"tune", "SPEC [OP] [NAME=VALUE]...", "search for a faster layout",
     ASSUMED "It searches for at most 45 seconds by default, and checks each layout's results.\n",
     "kspec tune filter.kspec sobel h=4096 w=4096 --write", "--write --seconds", tune_op},
    {"explain", "SPEC [OP] [NAME=VALUE]...", "say how an op runs on this device, and why", ASSUMED,
     "kspec explain histogram.kspec deep bins=65536", "", explain_op},
};

static const char *const option_lines[][2] = {
    {"--json", "--json            print JSON, for scripts"},
    {"--write", "--write           put the best layout into the spec, changing nothing else"},
    {"--seconds", "--seconds N       how long to go on"},
    {"--global", "--global X[,Y,Z]  an extern op's global size, fastest axis first"},
    {"--local", "--local X[,Y,Z]   an extern op's local size"},
};

const Command *find_command(const char *name) {
    for (int i = 0; i < COUNT_OF(commands); i++)
        if (equal(commands[i].name, name)) return &commands[i];
    return NULL;
}

static const char *overview(Arena *arena) {
    Text text = {.arena = arena};
    append(&text, "usage: kspec COMMAND [SPEC [OP] [NAME=VALUE]...] [OPTION]...\n\n");
    for (int i = 0; i < COUNT_OF(commands); i++)
        append(&text, format(arena, "  %-9s %s\n", commands[i].name, commands[i].summary));
    append(&text, format(arena,
                         "\n`kspec COMMAND --help` says more, and `kspec --version` gives the "
                         "version.\n\nExample:\n  %s\n",
                         find_command("run")->example));
    return text.data;
}

const char *help_text(Arena *arena, const Command *command) {
    if (!command) return overview(arena);
    Text text = {.arena = arena};
    append(&text, format(arena, "usage: kspec %s %s%s[OPTION]...\n\n%c%s.\n\n%s%s", command->name,
                         command->operands, *command->operands ? " " : "",
                         *upper_case(arena, command->summary), command->summary + 1,
                         command->details, *command->details ? "\n" : ""));
    for (int i = 0; i < COUNT_OF(option_lines); i++)
        if (is_one_of(option_lines[i][0], command->options))
            append(&text, format(arena, "  %s\n", option_lines[i][1]));
    append(
        &text,
        format(
            arena,
            "  --device NAME     gpu, cpu, an index or part of a name; by default $KSPEC_DEVICE\n"
            "  -D NAME=VALUE     override a scalar constant of the spec\n\nExample:\n  %s\n",
            command->example));
    return text.data;
}
