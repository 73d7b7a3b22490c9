#include <kernspec.h>
#include <stdio.h>

int first(kspec_context *context);
int second(kspec_context *context);

int main(void) {
    kspec_context *context = NULL;
    if (kspec_open(&context, NULL)) return 1;
    printf("%d %d\n", first(context), second(context));
    kspec_close(context);
    return 0;
}
