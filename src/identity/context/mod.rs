//! What must stay the same around an element for it to be the same one: its row, its dialog, and the texts by it.

pub mod anchor;
pub mod dialog;
pub mod row;
