//! The kind of a request, with the data that only that kind has.

use crate::{CommandReport, PlanInfo};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::borrow::Cow;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum RequestBody {
    /// A call that is shown as its arguments.
    #[default]
    Call,
    Command(CommandReport),
    /// A call that changes files. Each file is a field with `file` set.
    Edit,
    Plan(PlanInfo),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RequestKind {
    Call,
    Command,
    Edit,
    Plan,
}

impl RequestBody {
    pub fn get_kind(&self) -> RequestKind {
        match self {
            Self::Call => RequestKind::Call,
            Self::Command(_) => RequestKind::Command,
            Self::Edit => RequestKind::Edit,
            Self::Plan(_) => RequestKind::Plan,
        }
    }

    pub fn as_command(&self) -> Option<&CommandReport> {
        if let Self::Command(command) = self { Some(command) } else { None }
    }

    pub fn as_plan(&self) -> Option<&PlanInfo> {
        if let Self::Plan(plan) = self { Some(plan) } else { None }
    }
}

// The optional properties that represent a `RequestBody` on the wire and in the store.
#[derive(Serialize, Deserialize, JsonSchema)]
struct WireBody<Command, Plan> {
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<Command>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Option<Plan>,
}

type OwnedWireBody = WireBody<CommandReport, PlanInfo>;

impl Serialize for RequestBody {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        WireBody { command: self.as_command(), plan: self.as_plan() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for RequestBody {
    /// Never returns `Edit`, which the deserializer of `Request` detects from the fields.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match OwnedWireBody::deserialize(deserializer)? {
            WireBody { plan: Some(plan), .. } => Self::Plan(plan),
            WireBody { command: Some(command), .. } => Self::Command(command),
            WireBody { .. } => Self::Call,
        })
    }
}

impl JsonSchema for RequestBody {
    fn schema_name() -> Cow<'static, str> {
        "RequestBody".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        OwnedWireBody::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Request, RequestKind};
    use serde_json::{Value, json};

    #[test]
    fn each_kind_keeps_its_wire_format() {
        let file_field =
            json!({ "param": "f", "render": "diff", "file": { "operation": "create" } });
        let command = json!({ "param": "command", "commands": [], "writes": [] });
        let plan = json!({ "param": "plan", "path": "/p.md", "title": "P", "version": 1 });
        for (fields, command, plan, expected_kind) in [
            (json!([]), Value::Null, Value::Null, RequestKind::Call),
            (json!([file_field]), Value::Null, Value::Null, RequestKind::Edit),
            (json!([]), command, Value::Null, RequestKind::Command),
            (json!([]), Value::Null, plan, RequestKind::Plan),
        ] {
            let input = json!({ "id": "1", "toolName": "t", "fields": fields, "command": command, "plan": plan });
            let request: Request = serde_json::from_value(input).unwrap();
            assert_eq!(request.body.get_kind(), expected_kind);
            let output = serde_json::to_value(&request).unwrap();
            for (name, expected) in [("command", command), ("plan", plan), ("body", Value::Null)] {
                assert_eq!(output.get(name), Some(&expected).filter(|value| !value.is_null()));
            }
        }
    }
}
