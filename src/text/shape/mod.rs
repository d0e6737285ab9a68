//! What a text is by its form alone.

pub mod card;
pub mod date;
pub mod generated;
pub mod identifier;
pub mod secret;
pub mod value;
pub mod volatile;
