/* Prints the instruction set, and the hash of each scene file after some steps. It uses only
 * shoal.h, so that it runs on every platform. pinned_assets.h is generated from pinned.py.
 *
 *     pinned_hashes STEPS THREADS SCENE... */
#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>

static void check(shoal_status status) {
  if (status == SHOAL_OK) return;
  (void)fprintf(stderr, "%s\n", shoal_last_error());
  exit(1);
}

#if __has_include("pinned_assets.h")
#include "pinned_assets.h"
#else /* for the linter */
void add_assets(shoal_assets* assets);
#endif

int main(int argc, char** argv) {
  static char text[1 << 16];
  shoal_assets* assets = NULL;
  shoal_options options = {0};
  if (argc < 4) return 2;
  check(shoal_assets_create(&assets));
  add_assets(assets);
  options.assets = assets;
  options.defer_warmup = 1; /* the pinned steps count from the start of any warm-up */
  options.threads = (int32_t)strtol(argv[2], NULL, 10);

  for (int k = 3; k < argc; ++k) {
    shoal_simulation* simulation = NULL;
    shoal_info info;
    FILE* file = fopen(argv[k], "rb");
    if (file == NULL) return 2;
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    (void)fclose(file);
    check(shoal_create(text, &options, &simulation));
    check(shoal_step(simulation, strtol(argv[1], NULL, 10)));
    check(shoal_get_info(simulation, &info));
    printf("%s %d %016llx\n", info.simd, (int)info.threads,
           (unsigned long long)shoal_state_hash(simulation));
    shoal_destroy(simulation);
  }
  shoal_assets_destroy(assets);
  return 0;
}
