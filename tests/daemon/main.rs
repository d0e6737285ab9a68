//! Tests of the built binary, with a real store, a real Redis and scripted models on loopback.

mod access;
mod command_line;
mod configuration;
mod durability;
mod fleet;
mod harness;
mod lifecycle;
mod load;
mod mcp;
mod models;
mod protocol;
mod providers;
mod stores;
mod upgrades;
