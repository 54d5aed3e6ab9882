/* stb's codecs write and read a picture as JPEG and as PNG. */
#ifndef __clang_analyzer__ /* their code is not ours to lint */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

enum {
  SIDE = 192,
  CHANNELS = 3,
  BYTES = SIDE * SIDE * CHANNELS,
};

struct file {
  int size;
  unsigned char bytes[2 * BYTES];
};

static void append(void *context, void *bytes, int size) {
  struct file *file = context;
  memcpy(file->bytes + file->size, bytes, (size_t)size);
  file->size += size;
}

static long read_back(struct file *file) {
  int width, height, channels;
  unsigned char *pixels =
      stbi_load_from_memory(file->bytes, file->size, &width, &height, &channels, CHANNELS);
  long sum = file->size + pixels[BYTES / 2];
  stbi_image_free(pixels);
  file->size = 0;
  return sum;
}

long workload(int size) {
  unsigned char picture[BYTES];
  struct file file = {0};
  unsigned noise = 1;
  long sum = 0;
  for (int round = 0; round < size; round++) {
    for (int at = 0; at < BYTES; at++) {
      noise = noise * 1664525 + 1013904223;
      picture[at] = (unsigned char)(at / CHANNELS % SIDE + at / (SIDE * CHANNELS) + (noise >> 29));
    }
    stbi_write_jpg_to_func(append, &file, SIDE, SIDE, CHANNELS, picture, 90);
    sum += read_back(&file);
    stbi_write_png_to_func(append, &file, SIDE, SIDE, CHANNELS, picture, 0);
    sum += read_back(&file);
  }
  return sum;
}
