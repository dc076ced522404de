//! Localizes the host's errors, and defines the error for a message that the page sends.

use crate::locale::{Language, keys, split_at_placeholder};
use hitl_protocol::{ErrorDetail, Failure, limits::MAX_UPLINK_BYTES};
use serde_json::Value;
use std::borrow::Cow;

/// `(kind, template)` pairs.
type Templates<'a> = &'a [(&'a str, &'a str)];

/// The contents of `locale/errors/zh/*.json`.
static CHINESE_TEMPLATES: Templates = include!(concat!(env!("OUT_DIR"), "/error_templates.rs"));
const CHINESE_LIST_SEPARATOR: &str = "、";

/// The reason why a message to the host did not succeed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UplinkError {
    #[error("the socket is not connected")]
    NotConnected,
    #[error("the message exceeds the maximum of {MAX_UPLINK_BYTES} bytes")]
    TooLarge,
    #[error(transparent)]
    Host(#[from] Failure),
}

impl UplinkError {
    /// Returns the text that the page displays for this error.
    pub fn localize(&self, language: Language) -> Cow<'_, str> {
        match self {
            Self::NotConnected => language.get_text(keys::PANEL_NOT_CONNECTED).into(),
            Self::TooLarge => language.get_text(keys::PANEL_TOO_LARGE).into(),
            Self::Host(failure) => {
                language.localize_error(&failure.message, failure.detail.as_ref())
            }
        }
    }
}

impl Language {
    /// Returns a host error in this language, rendered from the template for the `kind` in `detail`.
    ///
    /// Returns the English `message` if any template or value is missing, so that the result is
    /// never incomplete. That can happen when the page and the host are different releases.
    pub fn localize_error<'a>(
        self,
        message: &'a str,
        detail: Option<&ErrorDetail>,
    ) -> Cow<'a, str> {
        let templates = match self {
            Self::English => return message.into(),
            Self::Chinese => CHINESE_TEMPLATES,
        };
        localize_with_templates(templates, message, detail)
    }
}

fn localize_with_templates<'a>(
    templates: Templates,
    message: &'a str,
    detail: Option<&ErrorDetail>,
) -> Cow<'a, str> {
    let mut output = String::new();
    match detail.and_then(|detail| write_error(&mut output, templates, &detail.0)) {
        Some(()) => output.into(),
        None => message.into(),
    }
}

/// Appends the template for the `kind` of `error`, with its fields substituted. Returns `None` if
/// there is no such template or a field cannot be rendered.
fn write_error(output: &mut String, templates: Templates, error: &Value) -> Option<()> {
    let kind = error.get("kind")?.as_str()?;
    let mut rest = templates.iter().find(|(other_kind, _)| *other_kind == kind)?.1;
    while let Some((literal, name, remainder)) = split_at_placeholder(rest) {
        output.push_str(literal);
        if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            write_value(output, templates, error.get(name)?)?;
            rest = remainder;
        } else {
            // The brace is literal text, such as a JSON example or a glob.
            output.push('{');
            rest = &rest[literal.len() + 1..];
        }
    }
    output.push_str(rest);
    Some(())
}

fn write_value(output: &mut String, templates: Templates, value: &Value) -> Option<()> {
    match value {
        Value::Null => return None,
        Value::Bool(flag) => output.push_str(if *flag { "true" } else { "false" }),
        Value::Number(number) => output.push_str(&number.to_string()),
        Value::String(text) => output.push_str(text),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    output.push_str(CHINESE_LIST_SEPARATOR);
                }
                write_value(output, templates, item)?;
            }
        }
        Value::Object(_) => write_error(output, templates, value)?,
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use hitl_protocol::ErrorCode;
    use serde_json::json;

    const MESSAGE: &str = "English message";
    const TEMPLATES: Templates = &[
        ("closed", "已关闭"),
        ("tooLarge", "{path} 有 {byteCount} 字节"),
        ("invalidRule", "规则 {index}：{source}"),
        ("invalidValue", "值：{value}"),
        ("example", r#"应为 {} 或 {"id": {id}}"#),
    ];

    fn localize_detail(detail: &Value) -> Cow<'static, str> {
        localize_with_templates(TEMPLATES, MESSAGE, ErrorDetail::from_error(detail).as_ref())
    }

    #[test]
    fn fields_are_substituted_into_the_template() {
        let closed_detail = json!({ "kind": "closed" });
        for (detail, expected) in [
            (json!({ "kind": "closed", "unused": 1 }), "已关闭"),
            (json!({ "kind": "tooLarge", "path": "a", "byteCount": 9 }), "a 有 9 字节"),
            (
                json!({ "kind": "invalidRule", "index": 2, "source": closed_detail }),
                "规则 2：已关闭",
            ),
            (json!({ "kind": "invalidValue", "value": ["a", -1.5, true] }), "值：a、-1.5、true"),
            (
                json!({ "kind": "invalidValue", "value": [closed_detail, closed_detail] }),
                "值：已关闭、已关闭",
            ),
            (json!({ "kind": "invalidValue", "value": "{kind}" }), "值：{kind}"),
            (json!({ "kind": "example", "id": 7 }), r#"应为 {} 或 {"id": 7}"#),
        ] {
            assert_eq!(localize_detail(&detail), expected);
        }
    }

    #[test]
    fn a_detail_that_cannot_be_rendered_completely_falls_back_to_the_message() {
        for detail in [
            json!("closed"),
            json!({}),
            json!({ "kind": 1 }),
            json!({ "kind": "unknown" }),
            json!({ "kind": "tooLarge", "path": "a" }),
            json!({ "kind": "invalidValue", "value": null }),
            json!({ "kind": "invalidValue", "value": { "line": 1 } }),
            json!({ "kind": "invalidRule", "index": 2, "source": { "kind": "unknown" } }),
        ] {
            assert_eq!(localize_detail(&detail), MESSAGE, "{detail}");
        }
        assert_eq!(Language::Chinese.localize_error(MESSAGE, None), MESSAGE);
    }

    #[test]
    fn every_embedded_template_is_used_only_in_chinese() {
        for (kind, template) in CHINESE_TEMPLATES {
            let mut detail = json!({ "kind": kind });
            for (name, _) in template.split('{').skip(1).filter_map(|part| part.split_once('}')) {
                assert_ne!(name, "kind", "the template for `{kind}` would display its own tag");
                detail[name] = "value".into();
            }
            let detail = ErrorDetail::from_error(&detail);
            let failure = Failure { detail, ..Failure::new(ErrorCode::BadPayload, MESSAGE) };
            let error = UplinkError::from(failure);
            assert_eq!(error.localize(Language::English), MESSAGE, "{kind}");
            assert_ne!(error.localize(Language::Chinese), MESSAGE, "{kind}");
        }
    }

    #[test]
    fn errors_that_originate_in_the_page_are_localized() {
        for error in [UplinkError::NotConnected, UplinkError::TooLarge] {
            assert_ne!(error.localize(Language::English), error.localize(Language::Chinese));
        }
    }
}
