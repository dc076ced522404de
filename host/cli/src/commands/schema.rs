//! `hitl schema`: prints the JSON Schema of the configuration or of the protocol.

use hitl_gate::config::Config;
use hitl_protocol::{Call, Failure, Frame, Request, SocketMessage, Uplink, WireVerdict};
use schemars::{JsonSchema, schema_for};
use std::io::{self, Write};

/// Print the JSON Schema of the configuration file or of the HTTP and WebSocket protocol
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hitl schema config > hitl.schema.json")]
pub struct Args {
    subject: SchemaSubject,
}

#[derive(Clone, clap::ValueEnum)]
enum SchemaSubject {
    Config,
    Protocol,
}

/// Each property describes one kind of message.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
#[expect(dead_code, reason = "the type is used only to derive its schema")]
struct Protocol {
    /// The body of `POST /calls`.
    call: Call,
    verdict: WireVerdict,
    failure: Failure,
    /// A frame of `GET /events`.
    event: Frame<Request>,
    /// The body of `POST /decide`.
    uplink: Uplink,
    socket_frame: Frame,
    socket_message: SocketMessage,
}

pub fn print_schema(args: &Args) -> io::Result<()> {
    let schema = match args.subject {
        SchemaSubject::Config => schema_for!(Config),
        SchemaSubject::Protocol => schema_for!(Protocol),
    };
    writeln!(io::stdout(), "{:#}", schema.as_value())
}
