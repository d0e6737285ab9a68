//! Makes a page from markup, from a browser's digest, or from another tool's bounded read.

mod builder;
pub mod digest;
mod html;
mod parser;
mod partial;
