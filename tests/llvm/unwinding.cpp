// Exceptions, destructors, references, templates and lambdas.
struct Guard {
  int &count;
  ~Guard() { ++count; }
};

int risky(int);

template <class T> T larger(T a, T b) { return a < b ? b : a; }

int retry(int n) {
  int tries = 0, result = -1, ends = 0, late;
  while (tries < n) {
    try {
      Guard guard{ends};
      tries++;
      late = risky(tries);
      result = risky(result);
    } catch (int code) {
      result = larger(result, code);
    } catch (...) {
      if (result > 3) throw;
    }
  }
  int &alias = result;
  auto add = [tries](int x) { return x + tries; };
  return add(alias) + ends + late;
}
