namespace net {
struct Ring {
  int push(const char *text) {
    return *text;
  }
  int push(long number) {
    return static_cast<int>(number);
  }
  bool operator==(int other) const {
    return other != 0;
  }
  int operator[](int index) const {
    return index;
  }
};
template <typename T> T twice(T value) {
  return value + value;
}
} // namespace net

int main() {
  net::Ring ring;
  return ring.push("") + ring.push(0L) + (ring == 0) + ring[0] + net::twice(0) +
         net::twice<short>(0);
}
