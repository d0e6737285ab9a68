//! The daemon: gRPC, its JSON mirror and the inspector on one port. It holds no logic of resolution.

mod access;
pub mod address;
mod admission;
mod claim;
mod daemon;
mod decode;
mod exchange;
mod guard;
mod inspector;
mod listener;
mod routes;
mod rpc;
mod status;
mod telemetry;

pub use claim::{Claim, claim};
pub use daemon::{Frontage, serve};
pub use rpc::{Rpc, Visitor, visit_all};
pub use status::sent_error;
