//! Keeps what a user typed out of everything that leaves the page.

mod copies;
mod typed;
