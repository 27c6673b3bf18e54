#include <vector>

namespace math::dense {

constexpr int kMaxRank = 4;
using Row = std::vector<double>;

enum class Order : char { RowMajor, ColumnMajor };

// A dense matrix.
template <typename T, int N = 2>
class Matrix : public Shape {
public:
    explicit Matrix(int rows) : rows_(rows) {}
    ~Matrix();
    T &at(int row, int column);
    const T &at(int index) const { return cells_[index]; }
    Matrix operator+(const Matrix &other) const;
    operator bool() const { return rows_ > 0; }
    virtual void draw() const = 0;

    template <typename F>
    auto map(F convert) const -> Matrix<decltype(convert(T{})), N> {
        return {};
    }

    struct Cursor {
        int row = 0;
        void advance() { ++row; }
    };

private:
    int rows_;
    std::vector<T> cells_;
};

template <typename T, int N>
T &Matrix<T, N>::at(int row, int column) {
    return cells_[row * N + column];
}

template <typename T>
concept Numeric = std::is_arithmetic_v<T>;

namespace {
int clamp(int value) { return value; }
}

}  // namespace math::dense

extern "C" {
int matrix_version(void) { return 1; }
}
