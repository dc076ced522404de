//! Builds the integration tests of `hitl-agents` as one binary.
#![cfg(test)]

mod malformed_input;
mod protected_paths;
mod reader;
mod review;
mod support;
