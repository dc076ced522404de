//! Defines the inputs of the jobs and requests for HTTP and the socket.

use crate::setup_problem::SetupProblem;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RequestHead {
    pub method: String,
    pub url: String,
    /// Alternating names and values.
    pub headers: Vec<String>,
    #[tsify(optional)]
    pub peer_address: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct ResponseHead<'a> {
    pub status: u16,
    /// Alternating names and values.
    pub headers: Vec<&'a str>,
}

#[derive(Deserialize, Tsify)]
pub struct SocketUpgrade {
    pub head: RequestHead,
    /// The problems that JavaScript found. The page shows them after those of the configuration.
    pub problems: Vec<SetupProblem>,
}
