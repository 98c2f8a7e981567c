// Loops, enums, slices and drops, for rustc to turn into LLVM IR.
pub enum Shape {
    Dot,
    Square(u32),
    Named(String),
}

pub fn area(shapes: Vec<Shape>, scale: &[u32]) -> u32 {
    let mut total = 0;
    for (index, shape) in shapes.into_iter().enumerate() {
        total += match shape {
            Shape::Dot => continue,
            Shape::Square(side) => side * side * scale[index],
            Shape::Named(name) => name.len() as u32,
        };
    }
    total
}
