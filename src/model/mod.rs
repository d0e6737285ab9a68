mod inquiry;

pub use inquiry::{Answer, ElementId, Finding, Inquiry, Proposal};
