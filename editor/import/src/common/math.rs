//! Small arithmetic on points and durations. Points are `f64`, so imported coordinates lose no digits.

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

/// The greatest common divisor of all `numbers`, or 0 if there are none.
pub fn greatest_common_divisor(numbers: &[u32]) -> u32 {
    fn of_pair(a: u32, b: u32) -> u32 {
        if b == 0 { a } else { of_pair(b, a % b) }
    }
    numbers.iter().copied().fold(0, of_pair)
}
