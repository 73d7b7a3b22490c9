/* kspec devices */
#include "workbench/commands/commands.h"

#include <stdio.h>

static void describe(Arena *arena, size_t index, const kspec_device_info *device,
                     const char *mark) {
    const struct {
        const char *name;
        int present;
    } features[] = {{"f64", device->has_f64},
                    {"images", device->has_images},
                    {"64-bit atomics", device->has_64_bit_atomics},
                    {"exact division", device->rounds_division_correctly},
                    {"host memory", device->shares_host_memory}};
    Strings lists[2] = {0};
    for (int i = 0; i < COUNT_OF(features); i++) {
        Strings *list = &lists[features[i].present != 0];
        APPEND(arena, *list, features[i].name);
    }
    printf("%s%zu: %s%s\n", index ? "\n" : "", index, device->name, mark);
    if (!device->is_usable) {
        printf("   unusable  `kspec devices --device %zu` says why\n", index);
        return;
    }
    printf("   kind      %s, with %llu compute units\n",
           device->is_gpu   ? "GPU"
           : device->is_cpu ? "CPU"
                            : "accelerator",
           (unsigned long long)device->compute_units);
    printf("   driver    %s, %s\n", device->platform, device->driver);
    printf("   memory    %s, in buffers of up to %s\n",
           bytes_text(arena, (double)device->global_memory),
           bytes_text(arena, (double)device->largest_buffer));
    printf("   groups    up to %llu work-items, with %s of local memory\n",
           (unsigned long long)device->group_limit,
           bytes_text(arena, (double)device->local_memory));
    if (lists[1].count) printf("   has       %s\n", join(arena, lists[1], ", "));
    if (lists[0].count) printf("   lacks     %s\n", join(arena, lists[0], ", "));
}

bool list_devices(Workbench *workbench) {
    size_t count = 0, found = 0;
    if (!succeeded(workbench, kspec_list_devices(NULL, 0, &count))) return false;
    kspec_device_info *devices = NEW_ARRAY(workbench->arena, kspec_device_info, count);
    if (!succeeded(workbench, kspec_list_devices(devices, count, &found))) return false;
    kspec_status status = kspec_open(&workbench->context, workbench->options.device);
    for (size_t i = 0; i < count && i < found; i++) {
        bool is_chosen =
            !status && kspec_context_device(workbench->context)->device == devices[i].device;
        describe(workbench->arena, i, &devices[i],
                 !is_chosen                  ? ""
                 : workbench->options.device ? " (chosen)"
                                             : " (default)");
    }
    return succeeded(workbench, status);
}
