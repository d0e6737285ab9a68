//! What assistive technology is told of an element: its role, its name and its state.

mod name;
pub mod role;
pub mod state;
mod style;
pub mod usable;
