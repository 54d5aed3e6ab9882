// A wave on a grid, written as solvers often are: every value is reached through a one-line
// accessor, in loops that the plain build vectorizes.
#include <vector>

namespace grid {

class Field {
public:
  explicit Field(int side) : side_(side), values_(static_cast<unsigned>(side * side)) {}
  int side() const {
    return side_;
  }
  int cells() const {
    return side() * side();
  }
  int index(int row, int column) const {
    return row * side() + column;
  }
  float &at(int cell) {
    return values_[cell];
  }
  float at(int cell) const {
    return values_[cell];
  }
  float at(int row, int column) const {
    return at(index(row, column));
  }

private:
  int side_;
  std::vector<float> values_;
};

class Wave {
public:
  explicit Wave(int side) : height_(side), speed_(side), force_(side) {}
  Field &height() {
    return height_;
  }
  Field &speed() {
    return speed_;
  }
  Field &force() {
    return force_;
  }

private:
  Field height_, speed_, force_;
};

inline float curvature(const Field &field, int row, int column) {
  return field.at(row - 1, column) + field.at(row + 1, column) + field.at(row, column - 1) +
         field.at(row, column + 1) - 4 * field.at(row, column);
}

inline float limit(float value, float most) {
  return value < most ? value : most;
}

__attribute__((noinline)) void find_forces(Wave &wave) {
  for (int row = 1; row < wave.height().side() - 1; row++)
    for (int column = 1; column < wave.height().side() - 1; column++)
      wave.force().at(wave.force().index(row, column)) = curvature(wave.height(), row, column);
}

__attribute__((noinline)) void accelerate(Wave &wave, float step) {
  for (int cell = 0; cell < wave.speed().cells(); cell++)
    wave.speed().at(cell) = limit(wave.speed().at(cell) + step * wave.force().at(cell), 8);
}

__attribute__((noinline)) void move(Wave &wave, float step) {
  for (int cell = 0; cell < wave.height().cells(); cell++)
    wave.height().at(cell) += step * wave.speed().at(cell);
}

__attribute__((noinline)) int count_crests(const Field &height) {
  int crests = 0;
  for (int cell = 0; cell < height.cells(); cell++)
    crests += height.at(cell) > 5;
  return crests;
}

} // namespace grid

extern "C" long workload(int size) {
  grid::Wave wave(200);
  for (int cell = 0; cell < wave.height().cells(); cell++)
    wave.height().at(cell) = static_cast<float>(cell * 7919 % 11);
  long sum = 0;
  for (int step = 0; step < size; step++) {
    grid::find_forces(wave);
    grid::accelerate(wave, 0.1F);
    grid::move(wave, 0.1F);
    sum += grid::count_crests(wave.height());
  }
  return sum;
}
