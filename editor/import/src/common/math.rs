//! Small arithmetic on points. Points are `f64`, so imported coordinates lose no digits.

/// A position, an offset or a size.
pub type Point = [f64; 2];

/// The point whose x is `value(0)` and whose y is `value(1)`.
pub fn per_axis(value: impl FnMut(usize) -> f64) -> Point {
    std::array::from_fn(value)
}

pub fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn subtract(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn rotate([x, y]: Point, degrees: f64) -> Point {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    [x * cosine - y * sine, x * sine + y * cosine]
}
