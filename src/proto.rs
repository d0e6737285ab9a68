//! The protocol's messages, their JSON forms, and the generated gRPC clients and servers.

#![allow(clippy::all, reason = "generated code")]

include!(concat!(env!("OUT_DIR"), "/selectord.v1.rs"));
include!(concat!(env!("OUT_DIR"), "/selectord.v1.serde.rs"));

/// The encoded `FileDescriptorSet`, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
